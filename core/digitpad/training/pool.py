"""Mixes what a run learns from: the data, synthetic handwriting, non-digits and the user's own."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil

import numpy as np
from numpy.typing import NDArray

from digitpad.base.progress import PREPARING
from digitpad.data.datasets import Examples, join
from digitpad.data.overlap import among
from digitpad.data.synthetic import rewrite, scribble, synthesize
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.card import Mix
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample
from digitpad.training.events import Event
from digitpad.training.slips import likely_slips
from digitpad.training.symbols import mix_symbols

HELD_BACK = 1500  # of the data's digits, and as many synthetic ones, kept for calibration
HELD_BACK_SHARE = 0.1  # at most, of a small set
# The user's samples are repeated until they are this share of the data, but no single one weighs
# more than the second figure, so that a wrong label stays a small harm.
SAMPLES_SHARE, ONE_SAMPLE_SHARE = 0.04, 0.0007
ADAPTING_SHARE, ONE_ADAPTING_SHARE = 1.1, 0.04
SLIP_WEIGHT = 0.05  # at full weight, one slip makes the model doubt half of a class
SHORT_EPOCH = 25_000  # frames
FEWEST_REWRITES = 8  # with fewer copies each, there are samples enough to vary by themselves
COPY_CHUNK = 50_000  # frames copied between two chances to stop


@dataclass(frozen=True, eq=False)
class Pool:
    frames: Frames  # [n, 28, 28]
    labels: NDArray[np.int64]  # [n]
    real: int  # this many come first; the rest are generated
    mix: Mix  # what they are; the data's examples lead, each once, before any repeat

    @property
    def examples(self) -> Examples:
        """The training set: the data's own examples that are learned from."""
        return Examples(self.frames, self.labels).take(slice(self.mix.examples))


def mix_pool(
    recipe: Recipe, data: Examples, samples: Sequence[Sample], parent: Model | None
) -> Generator[Event, None, tuple[Pool, Examples | None]]:
    """The examples to train on, and those held back to calibrate on, if the recipe does."""
    if recipe.is_classic:
        return Pool(data.frames, data.labels, len(data), Mix(len(data))), None
    if data.class_names and (recipe.synthetic or not parent):  # teaching has its own mix
        mixed, mix, held_back = yield from mix_symbols(recipe, data, samples)
        return Pool(mixed.frames, mixed.labels, len(mixed) - mix.non_digits, mix), held_back
    rng = np.random.default_rng(recipe.seed)
    order, held_back = rng.permutation(len(data)), None
    if recipe.learns_probabilities and not parent:
        count = min(HELD_BACK, int(len(data) * HELD_BACK_SHARE))
        unseen = data.take(order[:count])
        unseen = unseen.take(~among(unseen, Examples.of(samples)))
        held_back = join([unseen, *synthesize(min(HELD_BACK, recipe.synthetic), 0, rng)])
        order = order[count:]
    # A small data set is repeated, or an epoch would be too few steps to learn from.
    distinct, repeats = len(order), max(1, min(recipe.synthetic, SHORT_EPOCH) // len(order))
    order = np.tile(order, repeats)
    copies = _copies(samples, len(order), parent)
    non_digits = recipe.non_digits if recipe.learns_non_digits else 0
    parts = chain(
        (data.take(order[at : at + COPY_CHUNK]) for at in range(0, len(order), COPY_CHUNK)),
        _own_handwriting(samples, copies, rng),
        scribble(non_digits, recipe.classes, rng)
        if data.class_names
        else synthesize(recipe.synthetic, non_digits, rng),
    )

    # Filled in place: joining the parts at the end would need twice the memory.
    real = len(order) + sum(copies)
    size = real + recipe.synthetic + non_digits
    mix = Mix(distinct, len(data) - distinct, repeats, len(samples), recipe.synthetic, non_digits)
    pool = Pool(np.empty((size, SIZE, SIZE), np.uint8), np.empty(size, np.int64), real, mix)
    start = 0
    for part in parts:
        span = slice(start, start := start + len(part))
        pool.frames[span], pool.labels[span] = part.frames, part.labels
        yield PREPARING
    return pool, held_back


def _copies(samples: Sequence[Sample], data_size: int, parent: Model | None) -> list[int]:
    """How many times each sample joins the pool."""
    if not samples:
        return []
    share, one_share = (
        (ADAPTING_SHARE, ONE_ADAPTING_SHARE) if parent else (SAMPLES_SHARE, ONE_SAMPLE_SHARE)
    )
    vouched = len(samples) / (len(samples) + 1)  # a lone sample has none to vouch for it
    copies = max(1, round(data_size * min(share / len(samples), one_share * vouched)))
    slips = likely_slips(parent, samples) if parent else [False] * len(samples)
    return [ceil(copies * SLIP_WEIGHT) if is_slip else copies for is_slip in slips]


def _own_handwriting(
    samples: Sequence[Sample], copies: Sequence[int], rng: np.random.Generator
) -> Iterator[Examples]:
    """Each sample itself, then its other copies, which are varied where it has strokes to vary."""
    yield Examples.of(samples)
    for sample, count in zip(samples, copies, strict=True):
        if count >= FEWEST_REWRITES and (strokes := sample.strokes):
            yield rewrite(strokes, sample.label, count - 1, rng)
        elif count > 1:
            yield Examples.of([sample] * (count - 1))
