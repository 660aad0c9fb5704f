"""The training loop: the one that every preset, the window, the commands and teaching share."""

import time
from collections.abc import Generator, Sequence
from datetime import datetime

import torch

from digitpad.base.progress import PREPARING
from digitpad.data.datasets import Dataset
from digitpad.model.card import Card, Recipe
from digitpad.model.modelfile import Model
from digitpad.store.samples import Sample
from digitpad.training.batches import Batches
from digitpad.training.device import describe_device, fastest_precision
from digitpad.training.events import Event
from digitpad.training.history import History
from digitpad.training.learner import Learner, classic_learner, fast_learner
from digitpad.training.losses import LOSS_TERMS
from digitpad.training.network import MLP
from digitpad.training.optimizers import Optimizer, learning_rate
from digitpad.training.pool import mix_pool
from digitpad.training.presets import describe
from digitpad.training.scoring import accuracy, fit_temperature

SAMPLE = 3000  # frames that a new network's start is fitted to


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
    pool, held_back = yield from mix_pool(recipe, dataset.train, samples, adapting=bool(parent))
    batches = Batches(pool, recipe, generator, device)
    yield PREPARING

    if parent:
        learner = Learner(MLP.of(parent, device))
    elif recipe.is_classic:
        learner = classic_learner(recipe, generator, device)
    else:
        learner = fast_learner(recipe, batches.sample(SAMPLE), generator)
    parameters = [parameter.requires_grad_() for parameter in learner.parameters]
    precision = torch.float32 if recipe.is_classic else fastest_precision(device)
    optimizer = Optimizer(parameters, recipe, precision)
    loss_terms = LOSS_TERMS[recipe.loss]
    history = History(recipe, len(batches), started)

    for _ in range(recipe.epochs):
        for frames, targets in batches:
            with torch.autocast(device.type, torch.bfloat16, precision is torch.bfloat16):
                logits = learner(frames)
            loss = loss_terms(logits.float(), targets).sum() / len(frames)
            gradients = torch.autograd.grad(loss, parameters)
            optimizer.step(gradients, learning_rate(recipe, history.progress))
            yield from history.after_batch(loss)
        yield history.after_epoch(accuracy(learner, dataset.test))

    network = learner.folded()
    if not all(tensor.isfinite().all() for tensor in (*network.weights, *network.biases)):
        raise history.diverged()
    yield from history.diagnosis(gradients[: len(network.weights)])
    inherited = parent.card.temperature if parent else 1.0
    card = Card(
        name=describe(recipe),
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        recipe=recipe,
        accuracy=history.epochs[-1].accuracy,
        test_set=dataset.test.name,
        temperature=fit_temperature(learner, held_back) if held_back else inherited,
        seconds=history.seconds,
        device=describe_device(device),
        reports=tuple(history.reports),
        epochs=tuple(history.epochs),
        samples=len(samples),
        parent=parent.fingerprint if parent else None,
    )
    weights = [weight.cpu().numpy() for weight in network.weights]
    return Model(card, weights, [bias.cpu().numpy() for bias in network.biases])
