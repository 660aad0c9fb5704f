"""Everything that a run needs before its first step, and the model that it has made so far."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import torch

from digitpad.base.language import tr, tr_later
from digitpad.base.progress import PREPARING, Note
from digitpad.data.datasets import Dataset, Examples
from digitpad.data.overlap import record, without_test_digits
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample
from digitpad.training.batches import Batches
from digitpad.training.device import describe_device, fastest_precision
from digitpad.training.events import Event
from digitpad.training.gauge import Gauge
from digitpad.training.history import History
from digitpad.training.initial import initial_network
from digitpad.training.network import MLP
from digitpad.training.pool import mix_pool
from digitpad.training.presets import describe
from digitpad.training.projection import Projection


@dataclass(frozen=True, eq=False)
class Run:
    """A run under way. Look at it only between its events, on the thread that drives it."""

    network: MLP
    history: History
    precision: torch.dtype
    held_back: Examples | None  # to calibrate the softmax on at the end
    card: Card  # as far as it is known before the first step

    @torch.no_grad()
    def model(self) -> Model:
        """A copy of the network as it is now, as plain layers on normalized pixels."""
        layers = [(layer.weight.detach(), layer.bias.detach()) for layer in self.network.linears]
        if isinstance(self.network.prepare, Projection):
            layers[0] = self.network.prepare.fold(*layers[0])
        weights = [weight.to("cpu", copy=True).numpy() for weight, _ in layers]
        biases = [bias.to("cpu", copy=True).numpy() for _, bias in layers]
        return Model(self.card, weights, biases)


def prepare(
    recipe: Recipe,
    dataset: Dataset,
    device: torch.device,
    samples: Sequence[Sample],
    parent: Model | None,
    name: str,
) -> Generator[Event, None, tuple[Run, Batches]]:
    started = time.perf_counter()
    generator = torch.Generator().manual_seed(recipe.seed)
    dataset = yield from _first(recipe.train_size, dataset)
    samples = yield from without_test_digits(samples, dataset.test)
    # What the run learns from: the data, the user's samples and generated handwriting.
    pool, held_back = yield from mix_pool(recipe, dataset.train, samples, parent)
    batches = Batches(pool, recipe, generator, device)
    yield PREPARING
    network = initial_network(recipe, batches, generator, parent)
    fastest = fastest_precision(device)
    precision = torch.float32 if recipe.is_classic else fastest
    gauge = Gauge(network, recipe, pool.examples, dataset.test, fastest)
    # Adapting a model starts from a good one and must be quick, so it draws no curves.
    history = History(recipe, gauge, len(batches), started, curves=not parent)
    card = Card(
        name=name or describe(recipe),
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        recipe=recipe,
        accuracy=0.0,
        test_set=dataset.test.name,
        temperature=1.0,
        seconds=0.0,
        device=describe_device(device),
        samples=len(samples),
        learned=record(dataset, samples, parent.card if parent else None),
        mix=pool.mix,
        batches_per_epoch=len(batches),
        class_names=dataset.train.class_names,
    )
    return Run(network, history, precision, held_back, _inherit(card, parent)), batches


def _first(count: int | None, dataset: Dataset) -> Generator[Note, None, Dataset]:
    size = len(dataset.train)
    if count and count > size:
        message = tr_later("The data has only {size:,} training examples, not {count:,}.")
        yield Note(tr(message, size=size, count=count), is_warning=True)
    if not count or count >= size:
        return dataset
    # The card must not say that all of MNIST was learned.
    return replace(dataset, train=dataset.train.take(slice(count)), is_mnist=False)


def _inherit(card: Card, parent: Model | None) -> Card:
    if not parent:
        return card
    return replace(
        card,
        parent=parent.fingerprint,
        temperature=parent.card.temperature,
        class_names=parent.card.class_names,
        mean=parent.card.mean,
        std=parent.card.std,
    )
