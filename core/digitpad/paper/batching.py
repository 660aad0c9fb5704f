"""Cut a stream of drawings and pages into glyphs, a bounded batch at a time."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.glyph import Glyph
from digitpad.ink.heuristics.glyphs import page_glyphs
from digitpad.ink.inkfile import Drawing
from digitpad.ink.inputs import Input, single_glyphs
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.lone import is_blank, lone_glyph
from digitpad.ink.numbers import Splitter, check_stroke_count

MAX_INPUTS = 256  # in a batch; more are no quicker
MAX_POINTS = 100_000  # in a batch, so that long drawings take no more memory than short ones
MAX_SECONDS = 0.25  # for a batch, so that the results of slow photos appear as they come


class Found(NamedTuple):
    source: str
    glyphs: list[Glyph]


def glyph_batches(
    inputs: Iterable[Input | Failure], scorer: Scorer, *, single: bool
) -> Iterator[list[Found | Failure]]:
    """One result for each input, in order."""
    batch: list[Drawing | Found | Failure] = []
    points, started = 0, time.monotonic()
    for item in inputs:
        try:
            with input_errors(item.source):
                batch.append(item if isinstance(item, Failure) else _prepare(item, scorer, single))
        except InputError as error:
            batch.append(error.failure)
        points += sum(map(len, item.strokes)) if isinstance(item, Drawing) else 0
        is_late = time.monotonic() - started > MAX_SECONDS
        if len(batch) == MAX_INPUTS or points > MAX_POINTS or is_late:
            yield _finish(batch, scorer, single)
            batch, points, started = [], 0, time.monotonic()
    yield _finish(batch, scorer, single)


def _prepare(item: Input, scorer: Scorer, single: bool) -> Drawing | Found:
    """A page is cut up at once, which frees its pixels. Drawings wait to be framed together."""
    if isinstance(item, Drawing):
        if not single:
            check_stroke_count(item.strokes)
        return item
    if single:
        return Found(item.source, _as_lists(single_glyphs([item]))[0])
    if glyph := lone_glyph(item, scorer):
        return Found(item.source, [glyph])
    if is_blank(item):
        return Found(item.source, [])
    return Found(item.source, page_glyphs(item, scorer))


def _finish(
    batch: list[Drawing | Found | Failure], scorer: Scorer, single: bool
) -> list[Found | Failure]:
    drawings = [item for item in batch if isinstance(item, Drawing)]
    glyphs = iter(
        _as_lists(single_glyphs(drawings))
        if single
        else Splitter(scorer).split([drawing.strokes for drawing in drawings])
    )
    return [Found(i.source, next(glyphs)) if isinstance(i, Drawing) else i for i in batch]


def _as_lists(glyphs: list[Glyph | None]) -> list[list[Glyph]]:
    return [[glyph] if glyph else [] for glyph in glyphs]
