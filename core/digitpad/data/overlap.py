"""Which digits a model has already learned from. A figure on those would flatter it."""

from collections.abc import Generator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.data.datasets import Dataset, Examples, load_mnist
from digitpad.model.card import MNIST_TEST_SET, Card, Learned
from digitpad.model.checksums import Checksums, frame_checksums, pack, unpack
from digitpad.store.personal import sample_checksums
from digitpad.store.samples import Sample


def among(examples: Examples, others: Examples) -> NDArray[np.bool_]:
    """For each of `examples`, whether the same frame is in `others`."""
    if not (examples and others):
        return np.zeros(len(examples), bool)
    return np.isin(frame_checksums(examples.frames), frame_checksums(others.frames))


def first_copies(examples: Examples) -> NDArray[np.intp]:
    """Where each distinct frame first comes, in order."""
    return np.sort(np.unique(frame_checksums(examples.frames), return_index=True)[1])


def without_test_digits(
    samples: Sequence[Sample], test: Examples
) -> Generator[Note, None, list[Sample]]:
    tested = among(Examples.of(samples), test)
    if tested.any():
        yield Note(
            tr(
                "Left out, for being in the test set: {count:,} of your samples.",
                count=tested.sum(),
            )
        )
    return [sample for sample, is_tested in zip(samples, tested, strict=True) if not is_tested]


def already_learned(card: Card, examples: Examples) -> NDArray[np.bool_] | None:
    """For each of `examples`, whether the model learned from it; None if the card does not say."""
    if examples.name == MNIST_TEST_SET and card.test_set == MNIST_TEST_SET:
        return np.zeros(len(examples), bool)  # no run learns from its own test set
    if card.learned is None:
        return None
    checksums = frame_checksums(examples.frames)
    learned = np.isin(checksums, unpack(card.learned.frames))
    return learned | np.isin(checksums, _mnist_checksums()) if card.learned.mnist else learned


def record(dataset: Dataset, samples: Sequence[Sample], parent: Card | None) -> Learned | None:
    """What a run will have learned from, with what its parent had."""
    before = parent.learned if parent else Learned(mnist=False)
    if before is None:
        return None
    own = frame_checksums(() if dataset.is_mnist else dataset.train.frames)
    return Learned(
        mnist=before.mnist or dataset.is_mnist,
        frames=pack(unpack(before.frames), own, frame_checksums(s.frame for s in samples)),
        samples=pack(unpack(before.samples), sample_checksums(samples)),
    )


@cache
def _mnist_checksums() -> Checksums:
    return frame_checksums(load_mnist().train.frames)
