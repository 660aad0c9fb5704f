"""Measuring what adapting gains, on drawings that the models have not seen."""

from collections.abc import Generator

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.data.datasets import Examples
from digitpad.data.overlap import already_learned, first_copies
from digitpad.model.modelfile import Model
from digitpad.store.library import Library
from digitpad.store.personal import origin
from digitpad.store.samples import Sample
from digitpad.training.adapting import adapt
from digitpad.training.events import Event, Trial
from digitpad.training.network import MLP
from digitpad.training.scoring import count_right

FOLDS = 3  # the guided minute asks for each digit three times


class NoTrialError(DigitpadError):
    """These samples cannot give an honest figure."""


def try_out(
    model: Model,
    samples: list[Sample],
    device: str = "auto",
    *,
    library: Library,
    fresh: bool = False,
) -> Generator[Event, None, Trial]:
    """Cross-validate an adaptation. Nothing is saved. `fresh` samples have only just been drawn.

    A personal model may have seen these samples, so "before" is its parent.
    """
    parent = origin(library, model)
    samples = yield from _unseen(parent, samples, fresh)
    if len(samples) < 2:
        raise NoTrialError(
            tr("at least two new samples are needed: one to learn and one to test on")
        )
    examples = Examples.of(samples)
    # Dealt out in the order of their labels, so that every fold gets its share of each digit.
    fold = np.argsort(np.argsort(examples.labels, kind="stable")) % FOLDS
    right_after = 0
    for held_out in (fold == number for number in np.unique(fold)):
        learned = [sample for sample, held in zip(samples, held_out, strict=True) if not held]
        adapted = yield from adapt(parent, learned, device)
        right_after += count_right(MLP.of(adapted), examples.take(held_out))
    return Trial(len(samples), count_right(MLP.of(parent), examples), right_after)


def _unseen(
    parent: Model, samples: list[Sample], fresh: bool
) -> Generator[Event, None, list[Sample]]:
    """One copy of each sample that the parent has not learned from."""
    examples = Examples.of(samples)
    seen = np.zeros(len(samples), bool) if fresh else already_learned(parent.card, examples)
    if seen is None:
        raise NoTrialError(
            tr("the model does not record its digits, and may have learned from these")
        )
    if seen.any():
        yield Note(
            tr(
                "The model has learned from {count:,} of these, so they test nothing.",
                count=seen.sum(),
            )
        )
    return [samples[index] for index in first_copies(examples) if not seen[index]]
