"""The training loop: the one that every preset, the window, the commands and teaching share."""

import time
from collections.abc import Generator, Sequence

import torch

from digitpad.base.progress import PREPARING
from digitpad.data.datasets import Dataset
from digitpad.data.overlap import without_test_digits
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample
from digitpad.training.batches import Batches
from digitpad.training.device import fastest_precision
from digitpad.training.events import Event
from digitpad.training.finishing import finish
from digitpad.training.history import History
from digitpad.training.initial import initial_network
from digitpad.training.losses import make_criterion
from digitpad.training.optimizers import learning_rate, make_optimizer
from digitpad.training.pool import mix_pool
from digitpad.training.scoring import accuracy


def train(
    recipe: Recipe,
    dataset: Dataset,
    device: torch.device,
    *,
    samples: Sequence[Sample] = (),
    parent: Model | None = None,
) -> Generator[Event, None, Model]:
    """Train a new network, or go on from `parent`, and return the model.

    There is an event after every batch. To stop a run, close the generator.
    """
    started = time.perf_counter()
    generator = torch.Generator().manual_seed(recipe.seed)
    samples = yield from without_test_digits(samples, dataset.test)
    # What the run learns from: the data, the user's samples and generated handwriting, in one
    # array. A few digits are held back, to calibrate the softmax on at the end.
    pool, held_back = yield from mix_pool(recipe, dataset.train, samples, parent)
    batches = Batches(pool, recipe, generator, device)
    yield PREPARING

    network = initial_network(recipe, batches, generator, parent).to(device)
    precision = torch.float32 if recipe.is_classic else fastest_precision(device)
    is_mixed = precision is not torch.float32
    criterion = make_criterion(recipe.loss)
    optimizer = make_optimizer(network.parameters(), recipe, precision)
    history = History(recipe, len(batches), started)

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
        yield history.after_epoch(accuracy(network, dataset.test))

    return (yield from finish(network, history, dataset, samples, held_back, parent))
