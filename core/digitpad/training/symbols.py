"""What a run learns from when its classes are the user's own: no digits, and often few drawings."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from digitpad.base.progress import PREPARING, Progress
from digitpad.data.datasets import Examples, join
from digitpad.data.overlap import among
from digitpad.data.synthetic import rewrite, scribble
from digitpad.model.card import Mix
from digitpad.model.recipe import Recipe
from digitpad.store.samples import Sample

# A small set is filled up to this many times the recipe's synthetic digits. More helps only a large
# number of classes, which may each have the third figure.
VARIED, MAX_FILLED, PER_CLASS = 1.5, 30_000, 400
FREEDOM = 1.0  # of the variations; more reads other people's letters no better
FEWEST_REWRITES = 4  # with fewer copies each, there are drawings enough to vary by themselves
SCRIBBLES, MAX_SCRIBBLES = 0.6, 6000  # times the recipe's non-digits
CALIBRATING, EACH = 500, 50  # some are held back to calibrate from so many in all, and of each
HELD_BACK, HELD_BACK_SHARE = 1500, 0.1


def for_classes(recipe: Recipe, data: Examples) -> Recipe:
    """The recipe with an output for each of the data's classes."""
    return replace(recipe, classes=data.classes)


def mix_symbols(
    recipe: Recipe, data: Examples, samples: Sequence[Sample]
) -> Generator[Progress, None, tuple[Examples, Mix, Examples | None]]:
    """The data, its copies and variations, and last the scribbles; and what to calibrate on."""
    rng = np.random.default_rng(recipe.seed)
    own = Examples.of(samples, class_names=data.class_names)
    count = min(HELD_BACK, int(len(data) * HELD_BACK_SHARE))
    count *= recipe.learns_probabilities and len(data) >= max(CALIBRATING, EACH * data.classes)
    order = rng.permutation(len(data))
    held_back, data = data.take(order[:count]), data.take(order[count:])
    held_back = held_back.take(~among(held_back, own))
    drawn = join([data, own.take(~among(own, data))])
    scribbles = min(int(recipe.non_digits * SCRIBBLES), MAX_SCRIBBLES) * recipe.learns_non_digits
    total = min(int(recipe.synthetic * VARIED), MAX_FILLED)
    total = total and max(total, PER_CLASS * recipe.classes)
    parts = [replace(drawn, strokes=None)]
    for part in chain(
        _filled_up(drawn, total, rng),
        scribble(scribbles, recipe.classes, rng),
    ):
        parts.append(replace(part, strokes=None))
        yield PREPARING
    pool = join(parts)
    varied = len(pool) - len(drawn) - scribbles
    return (
        pool,
        Mix(len(data), count, 1, len(drawn) - len(data), varied, scribbles),
        held_back or None,
    )


def _filled_up(drawn: Examples, total: int, rng: np.random.Generator) -> Iterator[Examples]:
    """Every class up to its equal share of `total`, by writing its drawings again."""
    for label in np.flatnonzero(drawn.counts):
        examples = drawn.take(drawn.labels == label)
        copies = total // drawn.classes // len(examples) - 1
        if copies < FEWEST_REWRITES:
            yield examples.take(np.tile(np.arange(len(examples)), max(copies, 0)))
            continue
        for place, sample in enumerate(examples.samples()):
            if strokes := sample.strokes:
                yield rewrite(strokes, sample.label, copies, rng, FREEDOM)
            else:
                yield examples.take(np.full(copies, place))
