"""Work through a stream of drawings and pages in order, a bounded batch at a time."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Drawing
from digitpad.ink.inputs import Input, single_glyphs
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.lone import is_blank, lone_glyph
from digitpad.ink.numbers import Splitter, check_stroke_count
from digitpad.ink.pictures import Page
from digitpad.paper.pages import read_page
from digitpad.paper.reading import Reading

MAX_INPUTS = 256  # in a batch; more are no quicker
MAX_POINTS = 100_000  # in a batch, so that long drawings take no more memory than short ones
MAX_SECONDS = 0.25  # for a batch, so that results appear as they come
MAX_READERS = 4  # pages that are read at once; more would wait for the one thread that opens them


class Found(NamedTuple):
    """Characters that the MLP alone will read."""

    source: str
    glyphs: list[Glyph]


type Result = Found | Reading | Failure


def batches(
    inputs: Iterable[Input | Failure], scorer: Scorer, *, single: bool
) -> Iterator[list[Result]]:
    """One result for each input, in order."""
    batch: list[Drawing | Result] = []
    points, started = 0, time.monotonic()
    for item in _with_pages_read((_prepare(item, scorer, single) for item in inputs), scorer):
        batch.append(item)
        points += sum(map(len, item.strokes)) if isinstance(item, Drawing) else 0
        is_due = isinstance(item, Reading) or time.monotonic() - started > MAX_SECONDS
        if len(batch) == MAX_INPUTS or points > MAX_POINTS or is_due:
            yield _finish(batch, scorer, single)
            batch, points, started = [], 0, time.monotonic()
    yield _finish(batch, scorer, single)


def _prepare(item: Input | Failure, scorer: Scorer, single: bool) -> Input | Result:
    """A lone digit is framed at once, to free its pixels. Drawings wait to be framed together."""
    try:
        with input_errors(item.source):
            if isinstance(item, Drawing) and not single:
                check_stroke_count(item.strokes)
            if not isinstance(item, Page):
                return item
            if single:
                return Found(item.source, _as_lists(single_glyphs([item]))[0])
            if not item.rotation and (glyph := lone_glyph(item, scorer)):
                return Found(item.source, [glyph])
            return Found(item.source, []) if is_blank(item) else item
    except InputError as error:
        return error.failure


def _with_pages_read(items: Iterable[Input | Result], scorer: Scorer) -> Iterator[Drawing | Result]:
    """Pages are read side by side, on as many cores as there are, while the next is opened."""
    readers = min(os.process_cpu_count() or 1, MAX_READERS)
    waiting: deque[Drawing | Result | Future[Reading | Failure]] = deque()

    def take() -> Drawing | Result:
        item = waiting.popleft()
        return item.result() if isinstance(item, Future) else item

    with ThreadPoolExecutor(readers, "digitpad-page") as pool:
        for item in items:
            waiting.append(pool.submit(_read, item, scorer) if isinstance(item, Page) else item)
            while waiting and (
                len(waiting) > readers + 1
                or not isinstance(waiting[0], Future)
                or waiting[0].done()
            ):
                yield take()
        while waiting:
            yield take()


def _read(page: Page, scorer: Scorer) -> Reading | Failure:
    try:
        with input_errors(page.source):
            return read_page(page, scorer)
    except InputError as error:
        return error.failure


def _finish(batch: list[Drawing | Result], scorer: Scorer, single: bool) -> list[Result]:
    drawings = [item for item in batch if isinstance(item, Drawing)]
    glyphs = iter(
        _as_lists(single_glyphs(drawings))
        if single
        else Splitter(scorer).split([drawing.strokes for drawing in drawings])
    )
    return [Found(i.source, next(glyphs)) if isinstance(i, Drawing) else i for i in batch]


def _as_lists(glyphs: list[Glyph | None]) -> list[list[Glyph]]:
    return [[glyph] if glyph else [] for glyph in glyphs]
