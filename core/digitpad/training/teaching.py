"""Adapting a model to the user's handwriting."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.data.datasets import Dataset, load_mnist
from digitpad.explain.evaluation import evaluate
from digitpad.model.card import Recipe
from digitpad.model.modelfile import Model
from digitpad.recognizer import Recognizer
from digitpad.store.library import Entry, Library
from digitpad.store.samples import Sample, as_examples
from digitpad.training.device import choose_device, memory_errors
from digitpad.training.events import Event, Finished
from digitpad.training.loop import train
from digitpad.training.runs import saved_samples

NAME = "My handwriting"
FOLDS = 3  # the guided minute asks for each digit three times
# What is replayed beside the samples, so that the model neither forgets nor loses its doubt.
REPLAYED_MNIST, REPLAYED_SYNTHETIC, REPLAYED_NON_DIGITS = 6000, 3000, 1500
CANDIDATES = 25_000  # of MNIST's digits; those that the parent is least sure of are replayed
BATCH_SIZE, RATE, MOMENTUM, AUGMENTATION = 250, 0.002, 0.8, 0.7


@dataclass(frozen=True)
class Trial:
    """How many drawings, each kept out of the adaptation that read it, were read right."""

    count: int
    right_before: int
    right_after: int


def adapt(
    parent: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Model]:
    """A new model that has also learned `samples`. Nothing is saved."""
    recipe, replayed = _recipe(parent.card.recipe), _replayed(Recognizer(parent, device))
    with memory_errors():
        model = yield from train(
            recipe, replayed, choose_device(device), samples=samples, parent=parent
        )
    return replace(model, card=replace(model.card, name=NAME))


def teach(model_id: str, device: str = "auto") -> Generator[Event]:
    """Bring a model's personal model up to date with the saved samples, and make it active.

    Each parent has one personal model, always made afresh from the parent, so that a relabelled or
    deleted sample leaves no trace. With no samples left, the parent becomes active again.
    """
    library = Library()
    library.check_writable()
    parent = _origin(library.load(model_id))
    samples = yield from saved_samples()
    model = (yield from adapt(parent, samples, device)) if samples else parent
    entries = library.entries()
    personal = next((e for e in entries if e.card and e.card.parent == parent.fingerprint), None)
    if samples:
        kept = (
            library.overwrite(personal.id, model) if personal else library.add(model, personal=True)
        )
    else:
        kept = _entry_of(parent.fingerprint, prefer=model_id) or library.add(parent)
        library.choose(kept.id)
        if personal:
            library.delete(personal.id)
    yield Finished(library.load(kept.id), kept.id)


def try_out(
    model: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Trial]:
    """Measure what adapting gains, by cross-validation. Nothing is saved.

    A personal model may have seen these samples, so "before" is its parent.
    """
    if len(samples) < 2:
        raise DigitpadError("at least two samples are needed: one to learn and one to test on")
    parent, examples = _origin(model), as_examples(samples)
    # Dealt out in the order of their labels, so that every fold gets its share of each digit.
    fold = np.argsort(np.argsort(examples.labels, kind="stable")) % FOLDS
    right_after = 0
    for held_out in (fold == number for number in np.unique(fold)):
        learned = [sample for sample, held in zip(samples, held_out, strict=True) if not held]
        adapted = yield from adapt(parent, learned, device)
        right_after += int(
            evaluate(Recognizer(adapted, device), examples.take(held_out)).right.sum()
        )
    right_before = evaluate(Recognizer(parent, device), examples).right.sum()
    return Trial(len(samples), int(right_before), int(right_after))


def _replayed(parent: Recognizer) -> Dataset:
    """The digits nearest the parent's borders, which are the first that it would forget."""
    mnist = load_mnist()
    confidences = evaluate(parent, mnist.train.take(slice(CANDIDATES))).confidences
    return Dataset(mnist.train.take(np.argsort(confidences)[:REPLAYED_MNIST]), mnist.test)


def _recipe(parents: Recipe) -> Recipe:
    """One short, gentle epoch, on the kinds of example that the parent learned from."""
    return replace(
        parents,
        preset="adapted",
        optimizer="lars",
        epochs=1,
        batch_size=BATCH_SIZE,
        lr=RATE,
        momentum=MOMENTUM,
        augmentation=min(parents.augmentation, AUGMENTATION),
        synthetic=REPLAYED_SYNTHETIC if parents.synthetic else 0,
        non_digits=REPLAYED_NON_DIGITS if parents.non_digits else 0,
    )


def _origin(model: Model) -> Model:
    """A personal model's parent, if the library still has it, and any other model itself."""
    entry = _entry_of(model.card.parent) if model.card.parent else None
    return Library().load(entry.id) if entry else model


def _entry_of(fingerprint: str, prefer: str = "") -> Entry | None:
    matches = [entry for entry in Library().entries() if entry.fingerprint == fingerprint]
    return min(matches, key=lambda entry: entry.id != prefer, default=None)
