"""Adapting a model to some samples, in a way that keeps it from forgetting the rest."""

from collections.abc import Generator
from dataclasses import replace

import torch

from digitpad.base.errors import DigitpadError
from digitpad.data.datasets import Examples, load_mnist
from digitpad.data.overlap import already_learned, among
from digitpad.model.card import PERSONAL_NAME
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample
from digitpad.training.device import choose_device, memory_errors
from digitpad.training.events import Event
from digitpad.training.loop import train
from digitpad.training.network import MLP
from digitpad.training.scoring import logits_of

# What is replayed beside the samples, so that the model neither forgets nor loses its doubt.
REPLAYED_MNIST, REPLAYED_SYNTHETIC, REPLAYED_NON_DIGITS = 6000, 3000, 1500
CANDIDATES = 25_000  # of MNIST's digits; those that the parent is least sure of are replayed
BATCH_SIZE, RATE, MOMENTUM, AUGMENTATION = 250, 0.002, 0.8, 0.7


def adapt(
    parent: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Model]:
    """A new model that has also learned `samples`. Nothing is saved."""
    recipe, chosen = _recipe(parent.card.recipe), choose_device(device)
    mnist = load_mnist()
    test = _unlearned(mnist.test, parent, samples)
    with memory_errors():
        dataset = replace(mnist, train=_replayed(mnist.train, parent, chosen), test=test)
        model = yield from train(recipe, dataset, chosen, samples=samples, parent=parent)
    return model.with_card(name=PERSONAL_NAME)


def _unlearned(test: Examples, parent: Model, samples: list[Sample]) -> Examples:
    """The test set, less any of its digits that the user has had the model learn."""
    learned = among(test, Examples.of(samples))
    if (before := already_learned(parent.card, test)) is not None:
        learned |= before
    if learned.all():
        raise DigitpadError(f"learning all of {test.name} would leave nothing to test on")
    if not learned.any():
        return test
    return replace(test.take(~learned), name=f"{test.name}, less {learned.sum():,} that it learned")


def _replayed(digits: Examples, parent: Model, device: torch.device) -> Examples:
    """The digits nearest the parent's borders, which are the first that it would forget."""
    logits = logits_of(MLP.of(parent).to(device), digits.frames[:CANDIDATES])
    confidences = (logits / parent.card.temperature).softmax(dim=1).amax(dim=1).numpy()
    return digits.take(confidences.argsort()[:REPLAYED_MNIST])


def _recipe(parents: Recipe) -> Recipe:
    """One short, gentle epoch, on the kinds of example that the parent learned from."""
    return replace(
        parents,
        preset="adapted",
        optimizer="lars",
        train_size=None,
        weight_decay=0.0,
        dropout=0.0,
        epochs=1,
        batch_size=BATCH_SIZE,
        lr=RATE,
        momentum=MOMENTUM,
        augmentation=min(parents.augmentation, AUGMENTATION),
        synthetic=REPLAYED_SYNTHETIC if parents.synthetic else 0,
        non_digits=REPLAYED_NON_DIGITS if parents.non_digits else 0,
    )
