"""The training loop: the one that every preset, the window, the commands and teaching share."""

from collections.abc import Generator, Sequence

import torch

from digitpad.data.datasets import Dataset
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample
from digitpad.training.events import Began, Event
from digitpad.training.finishing import finish
from digitpad.training.losses import make_criterion
from digitpad.training.optimizers import learning_rate, make_optimizer
from digitpad.training.preparing import prepare


def train(
    recipe: Recipe,
    dataset: Dataset,
    device: torch.device,
    *,
    samples: Sequence[Sample] = (),
    parent: Model | None = None,
    name: str = "",
) -> Generator[Event, None, Model]:
    """Train a new network, or go on from `parent`, and return the model.

    There is an event after every batch. To pause a run, do not ask for the next one; to stop it,
    close the generator.
    """
    run, batches = yield from prepare(recipe, dataset, device, samples, parent, name)
    network, history, is_mixed = run.network, run.history, run.precision is not torch.float32
    criterion = make_criterion(recipe.loss)
    optimizer = make_optimizer(network.parameters(), recipe, run.precision)
    yield Began(run)

    yield from history.before_first_batch()
    for _ in range(recipe.epochs):
        for frames, targets in batches:
            optimizer.lr = learning_rate(recipe, history.progress)

            optimizer.zero_grad()
            with torch.autocast(device.type, dtype=torch.bfloat16, enabled=is_mixed):
                logits = network(frames)
            loss = criterion(logits, targets)
            loss.backward()
            optimizer.step()

            yield from history.after_batch(loss)

    return (yield from finish(run))
