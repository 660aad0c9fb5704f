"""Tell handwriting from everything else that marks a picture."""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.heuristics.clarity import clarities
from digitpad.ink.heuristics.contrast import SMALL, Sheet
from digitpad.ink.heuristics.hand import FAINT, Hand, main_hand
from digitpad.ink.heuristics.marks import Mark, find_marks
from digitpad.ink.heuristics.rules import FAINT_LINE, unprinted_marks
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds, typical
from digitpad.ink.layout.rows import Row, find_rows

BROAD = 3.0  # of the writing's pen: a broader mark is a hole, a blot or a thing on the page
CLEAR, CLEAR_IN_CROP = 0.8, -2.2  # a picture with no clearer mark has no writing
ENOUGH = 1.0  # nor has one whose marks together exceed that by less
# What a mark's clarity gains by lying on the same paper as clear writing, or elsewhere.
SAME_PAPER, ELSEWHERE = 5.5, 3.0
EDGE = 0.15  # of the writing's strength: a higher step in the paper is the edge of something
LOW = 0.5  # digit heights: a lower mark may be a sign, or a loose part of a digit,
LOW_REACH = 1.2  # if it lies within so many of one
MANY_STRAYS, DUST = 20, 1.5  # among so many specks, a point has this many times their ink
SMALL_ROW = 0.3  # of the writing's height: a lower row is dirt, unless it has several marks
APART = 3.0  # digit heights: marks farther apart in a row are judged separately


class Writing(NamedTuple):
    rows: list[Row[Mark]]
    shape: tuple[int, ...]  # of the pixels that they were found in
    clarity: float  # their strokes' average


def find_writing(sheet: Sheet, scorer: Scorer | None, *, is_tiny: bool) -> Writing:
    """The rows of handwriting. A tiny picture has no room for rules or borders.

    The clearest marks show what the writer's hand is like, and the rest are judged against that.
    """
    strength, shape = sheet.strength, sheet.strength.shape
    marks, strength = (find_marks(strength), strength) if is_tiny else unprinted_marks(strength)
    marks = [mark for mark in marks if not _is_backdrop(mark, shape)]
    strokes = [mark for mark in marks if mark.is_stroke]
    clarity = clarities(strokes, replace(sheet, strength=strength), scorer)
    is_crop = shape[0] < 2 * SMALL and any(m.bounds.height > 0.6 * shape[0] for m in strokes)
    least = CLEAR_IN_CROP if is_crop else CLEAR
    clear = [mark for mark in strokes if clarity[mark] > least]
    hand = main_hand(clear, shape, [(clarity[mark] - least) ** 2 for mark in clear])
    if hand is None or sum(clarity[mark] - least for mark in clear) < ENOUGH:
        return Writing([], shape, -math.inf)
    marks = [mark for mark in marks if _is_by(hand, mark, shape)]
    margins = {m: clarity[m] - hand.unlikeness(m) - least for m in marks if m.is_stroke}
    marks = _with_the_sure_ones(marks, margins, sheet, hand)
    rows = find_rows(marks)
    runs = [run for row in rows for run in _runs(row)]
    kept = [mark for run in runs if _is_writing(run, hand, shape) for mark in run]
    rows = rows if len(kept) == len(marks) else find_rows(kept)
    found = [clarity[mark] for mark in kept if mark.is_stroke]
    return Writing(rows, shape, fmean(found) if found else -math.inf)


def _with_the_sure_ones(
    marks: list[Mark], margins: dict[Mark, float], sheet: Sheet, hand: Hand
) -> list[Mark]:
    """The strokes whose margin of clarity is positive, and the marks that keep them company."""
    sure = [mark for mark in marks if margins.get(mark, 0) > 0]
    doubtful = [mark for mark in marks if margins.get(mark, 0) <= 0]
    on_paper = _on_same_paper(doubtful, sure, sheet, hand)
    lows = {m for m in doubtful if m.bounds.height < LOW * hand.height or not m.is_stroke}
    digits = sure + [
        mark
        for mark in doubtful
        if mark not in lows and margins[mark] + (SAME_PAPER if mark in on_paper else ELSEWHERE) > 0
    ]
    within = [mark for mark in doubtful if mark.is_stroke and _is_between(mark, sure, hand)]
    chosen = {*digits, *within, *_beside(digits, lows & on_paper, hand)}
    return [mark for mark in marks if mark in chosen]


def _on_same_paper(marks: list[Mark], sure: list[Mark], sheet: Sheet, hand: Hand) -> set[Mark]:
    """The marks that no edge, such as the page's, parts from the sure ones."""
    if not marks:
        return set()
    is_level = (sheet.relief < EDGE * hand.strength).view(np.uint8)
    count, areas = cv2.connectedComponents(is_level, connectivity=4)
    zoom = np.divide(areas.shape, sheet.strength.shape)[::-1]

    def under(mark: Mark) -> NDArray[np.intp]:
        x, y = (mark.path() * zoom).astype(np.intp).T
        return areas[y, x]

    is_paper = np.zeros(count, bool)
    is_paper[[np.bincount(under(mark)).argmax() for mark in sure]] = True
    is_paper[0] = False  # the edges themselves
    return {mark for mark in marks if is_paper[under(mark)].mean() > 0.25}


def _is_between(mark: Mark, digits: list[Mark], hand: Hand) -> bool:
    """Within a number. To leave such a mark out would change the number without a word."""
    offsets = [
        (digit.bounds.x - mark.bounds.x) / hand.height
        for digit in digits
        if abs(digit.bounds.y - mark.bounds.y) < LOW * hand.height
    ]
    is_flanked = any(-APART < x < 0 for x in offsets) and any(0 < x < APART for x in offsets)
    return is_flanked and mark.bounds.height < 2 * hand.height


def _beside(digits: list[Mark], lows: set[Mark], hand: Hand) -> list[Mark]:
    """A dot or a bar counts only beside a digit; and unless it nearly touches, only if inked."""
    left, top, right, bottom = np.reshape([mark.bounds for mark in digits], (-1, 4)).T

    def is_beside(low: Mark) -> bool:
        across = np.maximum(left - low.bounds.right, low.bounds.left - right)
        down = np.maximum(top - low.bounds.bottom, low.bounds.top - bottom)
        reach = LOW_REACH * hand.height if hand.made(low) else hand.pen
        return bool((np.maximum(across, 3 * down) < reach).any())

    beside = set(filter(is_beside, lows))
    # On dotted or dusty paper, a dot must be heavier than those that lie about anyway.
    strays = [low.area * low.strength for low in lows - beside]
    dust = DUST * median(strays) if len(strays) > MANY_STRAYS else 0
    return [low for low in beside if low.is_stroke or low.area * low.strength > dust]


def _is_backdrop(mark: Mark, shape: tuple[int, ...]) -> bool:
    """An area of colour that fills a corner or a side, where a stroke would only graze it."""
    left, top, right, bottom = mark.bounds
    sides = [
        side
        for side, is_flush in (
            (mark.solid[0], top == 0),
            (mark.solid[-1], bottom == shape[0]),
            (mark.solid[:, 0], left == 0),
            (mark.solid[:, -1], right == shape[1]),
        )
        if is_flush
    ]
    flush = sum(map(np.count_nonzero, sides))
    outline = sum(map(len, mark.contours))
    return len(sides) > 1 and flush > 0.42 * outline and mark.pen > 0.12 * max(shape)


def _is_by(hand: Hand, mark: Mark, shape: tuple[int, ...]) -> bool:
    """Whether the same pen could have made the mark as part of a number."""
    bounds, breadth = mark.bounds, mark.pen / hand.pen
    if mark.strength < FAINT * hand.strength or mark.area < 0.3 * hand.pen**2:
        return False
    if breadth > BROAD and mark.area < 10 * mark.pen**2:
        return False
    is_flat = bounds.height < min(0.15 * bounds.width, 0.5 * hand.height)
    if is_flat and bounds.width > 1.5 * hand.height:  # an underline
        return False
    is_rim = bounds.width > max(6 * hand.height, 0.6 * mark.area / mark.pen)
    is_unlike = is_rim or bounds.height > 2 * hand.height or not 0.4 < breadth < 2.5
    return not (is_unlike and mark.touches_border(shape))


def _runs(row: Row[Mark]) -> list[list[Mark]]:
    """A row's marks, parted where they lie far apart."""
    runs = [[row.pieces[0]]]
    for before, mark in pairwise(row.pieces):
        if before.bounds.gaps(mark.bounds)[0] > APART * row.height:
            runs.append([])
        runs[-1].append(mark)
    return runs


def _is_writing(run: list[Mark], hand: Hand, shape: tuple[int, ...]) -> bool:
    strokes = [mark for mark in run if mark.is_stroke]
    height = typical([mark.bounds.height for mark in strokes])
    if not strokes or height < 0.008 * shape[0]:
        return False
    shaped = sum(not mark.is_straight for mark in strokes)
    if height < SMALL_ROW * hand.height and shaped < 2:
        return False
    is_crop = Bounds.around(run).height > 0.5 * shape[0]
    if all(mark.touches_border(shape) for mark in strokes):
        return is_crop or (shaped > 0 and height > max(0.7 * hand.height, 0.2 * shape[0]))
    if not shaped:  # nothing but 1s: they must match the rest of the writing
        is_outside = all(mark.touches_border(shape, 0.04) for mark in strokes)
        is_weak = max(mark.strength for mark in strokes) < FAINT_LINE * hand.strength
        return is_crop or not (is_outside or is_weak or height < 0.45 * hand.height)
    return True
