"""Cut a stream of drawings and pages into glyphs, a bounded batch at a time."""

import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from digitpad.base.errors import DigitpadError
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Drawing, Failure
from digitpad.ink.inputs import Input, failure
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.numbers import Splitter, check_stroke_count, whole_glyphs

if TYPE_CHECKING:
    from digitpad.ink.pictures import Page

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
            batch.append(item if isinstance(item, Failure) else _prepare(item, scorer, single))
        except DigitpadError as error:
            batch.append(failure(item.source, error))
        points += sum(map(len, item.strokes)) if isinstance(item, Drawing) else 0
        is_late = time.monotonic() - started > MAX_SECONDS
        if len(batch) == MAX_INPUTS or points > MAX_POINTS or is_late:
            yield _finish(batch, scorer, single)
            batch, points, started = [], 0, time.monotonic()
    yield _finish(batch, scorer, single)


def _prepare(item: Drawing | Page, scorer: Scorer, single: bool) -> Drawing | Found:
    """A page is cut up at once, which frees its pixels. Drawings wait to be framed together."""
    if isinstance(item, Drawing):
        if item.frame is not None and not item.strokes:
            return Found(item.source, [Glyph(item.frame, (0, 0, SIZE, SIZE))])
        if not single:
            check_stroke_count(item.strokes)
        return item
    from digitpad.ink.heuristics.glyphs import page_glyphs, single_glyph

    if single:
        glyph = single_glyph(item)
        return Found(item.source, [glyph] if glyph else [])
    return Found(item.source, page_glyphs(item, scorer))


def _finish(
    batch: list[Drawing | Found | Failure], scorer: Scorer, single: bool
) -> list[Found | Failure]:
    drawings = [item.strokes for item in batch if isinstance(item, Drawing)]
    glyphs = iter(whole_glyphs(drawings) if single else Splitter(scorer).split(drawings))
    return [Found(i.source, next(glyphs)) if isinstance(i, Drawing) else i for i in batch]
