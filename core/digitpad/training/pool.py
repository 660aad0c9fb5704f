"""Mixes what a run learns from: the data, synthetic handwriting, non-digits and the user's own."""

from collections.abc import Generator
from itertools import chain, repeat

import numpy as np

from digitpad.ink.framing import SIZE
from digitpad.network.card import Recipe
from digitpad.training.datasets import Examples, join
from digitpad.training.events import PREPARING, Event
from digitpad.training.synthetic import synthesize

HELD_BACK = 1500  # of the data's digits, and as many synthetic ones, kept for calibration
HELD_BACK_SHARE = 0.1  # at most, of a small set
# The user's samples are repeated until they are this share of the pool, but no single one weighs
# more than the second figure, so that a wrong label stays a small harm.
SAMPLES_SHARE, ONE_SAMPLE_SHARE = 0.03, 0.0005
ADAPTING_SHARE, ONE_ADAPTING_SHARE = 0.3, 0.008
COPY_CHUNK = 50_000  # frames copied between two chances to stop


def mix_pool(
    recipe: Recipe, data: Examples, samples: Examples | None, *, adapting: bool
) -> Generator[Event, None, tuple[Examples, Examples | None]]:
    """The examples to train on, and those held back to calibrate on, if the recipe does."""
    if recipe.is_classic:
        return data, None
    rng = np.random.default_rng(recipe.seed)
    order, held_back = rng.permutation(len(data)), None
    if recipe.learns_probabilities and not adapting:
        count = min(HELD_BACK, int(len(data) * HELD_BACK_SHARE))
        held_back = join(
            [data.take(order[:count]), *synthesize(min(HELD_BACK, recipe.synthetic), 0, rng)]
        )
        order = order[count:]
    # A small data set is repeated, or the synthetic handwriting would drown it.
    order = np.tile(order, max(1, recipe.synthetic // (2 * len(order))))
    non_digits = recipe.non_digits if recipe.learns_probabilities else 0
    size = len(order) + recipe.synthetic + non_digits
    parts = chain(
        (
            data.take(order[start : start + COPY_CHUNK])
            for start in range(0, len(order), COPY_CHUNK)
        ),
        synthesize(recipe.synthetic, non_digits, rng),
    )
    if samples:
        share, one_share = (
            (ADAPTING_SHARE, ONE_ADAPTING_SHARE) if adapting else (SAMPLES_SHARE, ONE_SAMPLE_SHARE)
        )
        repeats = max(1, round(size * min(share / len(samples), one_share)))
        parts, size = chain(parts, repeat(samples, repeats)), size + repeats * len(samples)

    # Filled in place: joining the parts at the end would need twice the memory.
    pool, start = Examples(np.empty((size, SIZE, SIZE), np.uint8), np.empty(size, np.int64)), 0
    for part in parts:
        span = slice(start, start := start + len(part))
        pool.frames[span], pool.labels[span] = part.frames, part.labels
        yield PREPARING
    return pool, held_back
