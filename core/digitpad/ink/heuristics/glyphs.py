"""The whole way from a page to its glyphs."""

import math

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.ink.framing import Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.heuristics.clutter import Writing, find_writing
from digitpad.ink.heuristics.contrast import sheets
from digitpad.ink.heuristics.cuts import cut_apart, may_be_several
from digitpad.ink.heuristics.frames import frame_mark
from digitpad.ink.heuristics.hand import Hand
from digitpad.ink.heuristics.marks import Mark, merge
from digitpad.ink.heuristics.morphology import Raster, shrink
from digitpad.ink.layout.grouping import Candidate, Scorer, choose, propose
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.layout.rows import Row
from digitpad.ink.layout.spacing import separators
from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box

WORKING_PIXELS = 3_200_000  # the rules' lengths are set for pictures up to this size
TINY = 40  # pixels: a picture with a shorter side is all digit
MAX_CUT = 150  # marks on a page that are tried as touching digits, which bounds the time
CONVINCING = 2.5  # writing so clear spares a look for ink of the other shade
STRAY = 0.3  # digit heights: a mark farther than this from a lone digit is not part of it


def single_glyph(page: Page) -> Glyph | None:
    """All the page's handwriting as one character, or None if it has none. No model is needed."""
    rows, shape, _ = _writing(page, None)
    marks = [mark for row in rows for mark in row.pieces]
    if not marks:
        return None
    largest = max(marks, key=lambda mark: mark.area)
    near = STRAY * largest.bounds.size
    mark = merge(
        [
            mark
            for mark in marks
            if mark.area > 0.25 * largest.area
            or (mark.area > 0.03 * largest.area and mark.distance(largest) < near)
        ]
    )
    return Glyph(frame_mark(mark), _box(mark.bounds, shape, page))


def page_glyphs(page: Page, scorer: Scorer) -> list[Glyph]:
    """The page's characters in reading order."""
    rows, shape, _ = _writing(page, scorer)
    glyphs: list[Glyph] = []
    cuts_left = MAX_CUT
    for row in rows:
        characters: list[tuple[Mark, Frames, bool]] = []
        largest = max(row.pieces, key=lambda piece: piece.area)
        hand = Hand(row.height, largest.pen, largest.strength)
        for candidate, mark, frame, confidence in _grouped(row, scorer):
            if candidate.is_small:
                if candidate.sign and hand.made(mark):
                    characters.append((mark, frame, True))
            elif not any(piece.is_stroke for piece in candidate.pieces):
                continue  # specks above one another
            elif cuts_left and may_be_several(mark, confidence, row.height):
                cuts_left -= 1
                parts = cut_apart(mark, confidence, row.height, scorer)
                characters += [(part, frame_mark(part), False) for part in parts]
            else:
                characters.append((mark, frame, False))
        if not characters:
            continue
        places = [mark.bounds for mark, _, _ in characters]
        before = separators(places, row.height, first_row=not glyphs)
        glyphs += [
            Glyph(frame, _box(mark.bounds, shape, page), (), separator, is_stray=is_sign)
            for (mark, frame, is_sign), separator in zip(characters, before, strict=True)
        ]
    return glyphs


def _grouped(row: Row[Mark], scorer: Scorer) -> list[tuple[Candidate[Mark], Mark, Frames, float]]:
    """The best grouping of a row: each group as one mark, with its frame and top probability."""
    candidates = propose(row)
    marks = [merge(candidate.pieces) for candidate in candidates]
    frames = np.stack([frame_mark(mark) for mark in marks])
    confidences = scorer(frames).max(axis=1).tolist()
    found = dict(zip(candidates, zip(marks, frames, confidences, strict=True), strict=True))
    return [(candidate, *found[candidate]) for candidate in choose(candidates, confidences)]


def _writing(page: Page, scorer: Scorer | None) -> Writing:
    """The clearer of the dark and the light writing."""
    found = []
    for sheet in sheets(_reduced(page.pixels)):
        try:
            found.append(find_writing(sheet, scorer, is_tiny=min(page.size) < TINY))
        except DigitpadError:
            if not found:  # otherwise it is only the gaps between the ink that are too many
                raise
        if found[0].clarity > CONVINCING:
            break
    return max(found, key=lambda writing: writing.clarity)


def _reduced(pixels: Raster) -> Raster:
    factor = math.ceil(math.sqrt(pixels.shape[0] * pixels.shape[1] / WORKING_PIXELS))
    return shrink(pixels, math.ceil(max(pixels.shape[:2]) / factor))


def _box(bounds: Bounds, shape: tuple[int, ...], page: Page) -> Box:
    """From the pixels that were searched to the picture's own."""
    return page.own_box(bounds.box, shape)
