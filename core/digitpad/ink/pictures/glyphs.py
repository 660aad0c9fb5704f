"""The whole way from a page to its glyphs."""

import numpy as np

from digitpad.errors import DigitpadError
from digitpad.ink.glyph import Glyph
from digitpad.ink.layout.grouping import Scorer, choose, propose
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.layout.rows import find_rows
from digitpad.ink.layout.spacing import separators
from digitpad.ink.pictures.clutter import handwriting
from digitpad.ink.pictures.contrast import ink_strength
from digitpad.ink.pictures.frames import frame_mark
from digitpad.ink.pictures.marks import Mark, find_marks, merge
from digitpad.ink.pictures.pages import Page
from digitpad.ink.strokes import Box


def single_glyph(page: Page) -> Glyph | None:
    """All the page's handwriting as one character, or None if it has none. No model is needed."""
    marks, shape = _handwriting(page)
    if not marks:
        return None
    mark = merge(marks)
    return Glyph(frame_mark(mark), _box(mark.bounds, shape, page))


def page_glyphs(page: Page, scorer: Scorer) -> list[Glyph]:
    """The page's characters in reading order."""
    marks, shape = _handwriting(page)
    glyphs: list[Glyph] = []
    for row in find_rows(marks):
        candidates = propose(row)
        frames = {c: frame_mark(merge(c.pieces)) for c in candidates}
        chosen = choose(candidates, scorer(np.stack(list(frames.values()))).max(axis=1).tolist())
        before = separators([c.bounds for c in chosen], row.height, first_row=not glyphs)
        glyphs += [
            Glyph(frames[c], _box(c.bounds, shape, page), (), separator, c.is_small)
            for c, separator in zip(chosen, before, strict=True)
        ]
    return glyphs


def _handwriting(page: Page) -> tuple[list[Mark], tuple[int, ...]]:
    strength = ink_strength(page.pixels)
    try:
        return handwriting(find_marks(strength), strength.shape), strength.shape
    except DigitpadError as error:
        raise DigitpadError(f"{page.source}: {error}") from error


def _box(bounds: Bounds, shape: tuple[int, ...], page: Page) -> Box:
    """From the pixels that were searched to the picture's own."""
    across, down = page.size[0] / shape[1], page.size[1] / shape[0]
    left, top = round(bounds.left * across), round(bounds.top * down)
    return left, top, round(bounds.right * across) - left, round(bounds.bottom * down) - top
