"""Adapting a model to some samples, in a way that keeps it from forgetting the rest."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np
import torch

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.data.datasets import Dataset, Examples, load_mnist
from digitpad.data.overlap import already_learned, among
from digitpad.model import forward
from digitpad.model.card import PERSONAL_NAME, Card
from digitpad.model.class_names import brief
from digitpad.model.forward import Floats
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.model.set_names import LESS_LEARNED, shown_set
from digitpad.model.verdicts import SURE
from digitpad.store.samples import Sample
from digitpad.training.device import memory_errors, training_device
from digitpad.training.events import Event
from digitpad.training.loop import train
from digitpad.training.network import MLP
from digitpad.training.recalling import recall
from digitpad.training.scoring import logits_of
from digitpad.training.slips import likely_slips

# What is replayed beside the samples, so that the model neither forgets nor loses its doubt.
REPLAYED_MNIST, REPLAYED_SYNTHETIC, REPLAYED_NON_DIGITS = 6000, 3000, 1500
RECALLED = 6000  # for other classes than digits
CANDIDATES = 25_000  # of MNIST's digits; those that the parent is least sure of are replayed
BATCH_SIZE, RATE, MOMENTUM, AUGMENTATION = 250, 0.002, 0.8, 0.7
SHORTER_WAYS = (0.4, 0.55, 0.7, 0.85)  # shares of the change to the weights


def adapt(
    parent: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Model]:
    """A new model that has also learned `samples`. Nothing is saved."""
    recipe, chosen = _recipe(parent.card), (yield from training_device(device))
    with memory_errors():
        if parent.card.reads_digits:
            mnist = load_mnist()
            test = _unlearned(mnist.test, parent, samples)
            dataset = replace(mnist, train=_replayed(mnist.train, parent, chosen), test=test)
        else:
            recalled = recall(parent, RECALLED, chosen)
            dataset = Dataset(recalled, recalled.take(slice(1)))
        model = yield from train(recipe, dataset, chosen, samples=samples, parent=parent)
    if parent.card.reads_digits:
        return model.with_card(name=tr(PERSONAL_NAME))
    model = _least_changed(parent, model, samples)
    # What it was tested on is not at hand, so it has no score.
    name = f"{tr(PERSONAL_NAME)}: {brief(parent.card.class_names)}"
    return model.with_card(name=name, accuracy=0.0, test_set="", epochs=())


def _least_changed(parent: Model, taught: Model, samples: list[Sample]) -> Model:
    """The first model on the way from `parent` to `taught` that knows the samples about as well.

    Recalled pictures protect the other classes less well than real data, and most of what is
    forgotten is lost on the last part of the way, when the samples are already learned.
    A likely slip counts for little, so it is no reason to go further.
    """
    examples, is_slip = Examples.of(samples), likely_slips(parent, samples)

    def beliefs(model: Model) -> Floats:
        logits = forward.logits(model, examples.frames) / model.card.temperature
        return forward.softmax(logits)[np.arange(len(examples)), examples.labels]

    enough = SURE * beliefs(taught)
    for share in SHORTER_WAYS:
        weights = _between(parent.weights, taught.weights, share)
        biases = _between(parent.biases, taught.biases, share)
        model = replace(taught, weights=weights, biases=biases)
        if (is_slip | (beliefs(model) >= enough)).all():
            return model
    return taught


def _between(old: list[Floats], new: list[Floats], share: float) -> list[Floats]:
    return [a + np.float32(share) * (b - a) for a, b in zip(old, new, strict=True)]


def _unlearned(test: Examples, parent: Model, samples: list[Sample]) -> Examples:
    """The test set, less any of its digits that the user has had the model learn."""
    learned = among(test, Examples.of(samples))
    if (before := already_learned(parent.card, test)) is not None:
        learned |= before
    if learned.all():
        raise DigitpadError(
            tr("learning all of {data} would leave nothing to test on", data=shown_set(test.name))
        )
    if not learned.any():
        return test
    name = LESS_LEARNED.format(data=test.name, count=f"{learned.sum():,}")
    return replace(test.take(~learned), name=name)


def _replayed(digits: Examples, parent: Model, device: torch.device) -> Examples:
    """The digits nearest the parent's borders, which are the first that it would forget."""
    logits = logits_of(MLP.of(parent).to(device), digits.frames[:CANDIDATES])
    confidences = (logits / parent.card.temperature).softmax(dim=1).amax(dim=1).numpy()
    return digits.take(confidences.argsort()[:REPLAYED_MNIST])


def _recipe(card: Card) -> Recipe:
    """One short, gentle epoch, on the kinds of example that the parent learned from."""
    parents = card.recipe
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
        synthetic=REPLAYED_SYNTHETIC if parents.synthetic and card.reads_digits else 0,
        non_digits=REPLAYED_NON_DIGITS if parents.non_digits else 0,
    )
