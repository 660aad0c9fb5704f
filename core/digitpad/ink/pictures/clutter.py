"""Tell handwriting from everything else that marks a picture."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from cv2.typing import MatLike

from digitpad.ink.layout.pieces import Bounds, typical
from digitpad.ink.layout.rows import Row, find_rows
from digitpad.ink.pictures.contrast import square
from digitpad.ink.pictures.marks import Mark, find_marks
from digitpad.ink.pictures.rules import Line, erase_lines, find_lines

LOWEST = 9  # pixels: a lower mark has too few to be a digit
STROKE = 2.6  # a stroke is this many times longer than wide; a stubbier mark is a dot or a blot
SLENDER = 30  # and a printed line this many
FAINT = 0.4  # of the writing's strength: weaker marks are smudges, or show through the page
FAINT_LINE = 0.65  # the same for long straight lines
BUSY = 0.4  # of a mark's strength: if its surroundings reach this, it is texture or a shadow
RULE_LENGTH = 2.2  # digit heights; no digit has so long a straight stroke
SMALL_ROW = 0.3  # of the writing's height: a lower row is dirt, unless it has several marks
APART = 3.0  # digit heights: marks farther apart in a row are judged separately
STRIP = 0.15  # of the picture: the widest toolbar or border along its edge


@dataclass(frozen=True)
class Hand:
    """What the main writing in a picture is like."""

    height: float
    pen: float
    strength: float


def find_writing(strength: MatLike, *, is_tiny: bool) -> list[Row[Mark]]:
    """The rows of handwriting. A tiny picture has no room for rules or borders."""
    marks = _sharp_marks(strength) if is_tiny else _marks_without_rules(_without_strips(strength))
    marks = [mark for mark in marks if not _is_frame(mark, marks, strength.shape)]
    hand = _hand(marks, strength.shape)
    if hand is None:
        return []
    marks = [
        mark
        for mark in marks
        if mark.strength > FAINT * hand.strength
        and mark.area > 0.3 * hand.pen**2
        and not _is_edge(mark, hand, strength.shape)
    ]
    rows = find_rows(marks)
    runs = [run for row in rows for run in _runs(row)]
    kept = [mark for run in runs if _is_writing(run, hand, strength.shape) for mark in run]
    return rows if len(kept) == len(marks) else find_rows(kept)


def _without_strips(strength: MatLike) -> MatLike:
    """Blank the solid bands along the edges that screenshots and scanners leave."""
    cleaned = strength.copy()
    for side in (cleaned, cleaned[::-1], cleaned.T, cleaned.T[::-1]):
        edge = side[: int(STRIP * len(side)), :: 1 + side.shape[1] // 64]
        is_solid = (edge > 0.25 * max(edge.max(initial=0), 100)).mean(axis=1) > 0.97
        if is_solid[:3].any() and not is_solid[-1] and side.shape[1] > 200:
            side[: 3 + np.argmin(is_solid[2:])] = 0
    return cleaned


def _marks_without_rules(strength: MatLike) -> list[Mark]:
    """Erase every straight line to see the writing, then spare the lines that belong to it."""
    lines = find_lines(strength)
    level = sum(not line.is_upright for line in lines)
    lines = [line for line in lines if line.crosses_picture or _may_be_rule(line, level)]
    if not lines:
        return _sharp_marks(strength)
    marks = _sharp_marks(erase_lines(strength, lines))
    hand = _hand(marks, strength.shape)
    rules = [line for line in lines if _is_rule(line, hand, len(lines))]
    return marks if rules == lines else _sharp_marks(erase_lines(strength, rules))


def _may_be_rule(line: Line, level_lines: int) -> bool:
    """A lone upright line is a 1; a printed one comes with the rest of its frame or grid."""
    return line.length > SLENDER * line.thickness and (level_lines >= 2 or not line.is_upright)


def _is_rule(line: Line, hand: Hand | None, count: int) -> bool:
    if hand is None:
        is_hairline = line.length > SLENDER * line.thickness
        return count > 5 or (line.crosses_picture and (is_hairline or count > 2))
    if line.strength < FAINT_LINE * hand.strength:
        return line.length > 1.1 * hand.height
    if line.crosses_picture and line.length > SLENDER * line.thickness:
        return line.length > 1.3 * hand.height
    return line.length > RULE_LENGTH * hand.height and line.length > 10 * line.thickness


def _sharp_marks(strength: MatLike) -> list[Mark]:
    return [
        mark
        for mark in find_marks(strength)
        if _stands_alone(mark, strength) and not _is_backdrop(mark, strength.shape)
    ]


def _stands_alone(mark: Mark, strength: MatLike) -> bool:
    """Ink has clean paper right beside it, unlike a shadow's middle or the grain of a desk."""
    left, top, right, bottom = map(int, mark.bounds)
    near = min(round(0.5 * mark.pen) + 2, 12)
    x, y = max(left - 2 * near, 0), max(top - 2 * near, 0)
    around = strength[y : bottom + 2 * near, x : right + 2 * near]
    own = np.zeros_like(around)
    own[top - y : bottom - y, left - x : right - x] = mark.solid
    inner = cv2.dilate(own, square(2 * near + 1))
    beside = around[cv2.dilate(inner, square(2 * near + 1)) > inner]
    return np.count_nonzero(beside > BUSY * mark.strength) <= 0.35 * len(beside)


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


def _is_stroke(mark: Mark) -> bool:
    return mark.bounds.height >= LOWEST and mark.bounds.size >= STROKE * mark.pen


def _touches_border(bounds: Bounds, shape: tuple[int, ...], within: float = 0.004) -> bool:
    margin = 1 + within * max(shape)
    return min(bounds.left, bounds.top, shape[1] - bounds.right, shape[0] - bounds.bottom) <= margin


def _hand(marks: list[Mark], shape: tuple[int, ...]) -> Hand | None:
    """Medians in which the strong, tall marks count most, and those at the border least."""
    strokes = [m for m in marks if _is_stroke(m) and m.bounds.height > 0.1 * m.bounds.width]
    if not strokes:
        return None
    weights = []
    for mark in strokes:
        is_cut_off = _touches_border(mark.bounds, shape)
        fills = mark.bounds.height > 0.5 * shape[0] and mark.bounds.width > 0.1 * shape[1]
        weight = mark.strength**2 * min(mark.bounds.height, 6 * mark.bounds.width)
        weights.append(weight * (0.1 if is_cut_off and not fills else 1))
    features = np.array([(mark.bounds.height, mark.pen, mark.strength) for mark in strokes])
    order = features.argsort(axis=0)
    shares = np.array(weights)[order].cumsum(axis=0)
    middles = order[(shares >= shares[-1] / 2).argmax(axis=0), range(3)]
    return Hand(*features[middles, range(3)].tolist())


def _is_frame(mark: Mark, marks: list[Mark], shape: tuple[int, ...]) -> bool:
    """A box or a ring around the writing, however roughly it is drawn."""
    outer = mark.bounds
    if min(outer.width, outer.height) < 12 * mark.pen:
        return False
    hull = cv2.convexHull(max(mark.contours, key=len))
    if min(outer.width, outer.height) > 40 * mark.pen and outer.size > 0.6 * max(shape):
        if cv2.contourArea(hull) > 0.93 * np.prod(cv2.minAreaRect(hull)[1]):
            return True

    def is_within(inner: Bounds) -> bool:
        corners = [(x - outer.left, y - outer.top) for x in inner[::2] for y in inner[1::2]]
        return all(cv2.pointPolygonTest(hull, corner, False) > 0 for corner in corners)

    tallest = max(
        (
            m.bounds.height
            for m in marks
            if m is not mark
            and _is_stroke(m)
            and max(outer.gaps(m.bounds)) < 0
            and is_within(m.bounds)
        ),
        default=0,
    )
    if tallest < 0.15 * outer.height or tallest > 0.9 * outer.height:
        return (
            tallest > 0
            and tallest < 0.15 * outer.height
            and mark.area / mark.pen < 1.3 * cv2.arcLength(hull, True)
            and outer.height > 40 * mark.pen
        )
    # Nearly all its ink runs around its own outline, which is not so for an open digit.
    rim = np.zeros_like(mark.solid)
    cv2.polylines(rim, [hull], True, 1, round(2 * mark.pen + 0.08 * min(outer.width, outer.height)))
    on_rim = cv2.countNonZero(rim & mark.solid)
    return on_rim > 0.9 * mark.area and on_rim / mark.pen > 0.75 * cv2.arcLength(hull, True)


def _is_edge(mark: Mark, hand: Hand, shape: tuple[int, ...]) -> bool:
    """An underline, or something out of scale that comes in from outside the picture."""
    bounds = mark.bounds
    if bounds.width > 1.5 * hand.height and bounds.height < min(
        0.15 * bounds.width, 0.5 * hand.height
    ):
        return True
    is_unlike = bounds.height > 2 * hand.height or not 0.4 < mark.pen / hand.pen < 2.5
    return is_unlike and _touches_border(bounds, shape)


def _runs(row: Row[Mark]) -> list[list[Mark]]:
    """A row's marks, parted where they lie far apart."""
    runs = [[row.pieces[0]]]
    for before, mark in pairwise(row.pieces):
        if before.bounds.gaps(mark.bounds)[0] > APART * row.height:
            runs.append([])
        runs[-1].append(mark)
    return runs


def _is_writing(run: list[Mark], hand: Hand, shape: tuple[int, ...]) -> bool:
    strokes = [mark for mark in run if _is_stroke(mark)]
    height = typical([mark.bounds.height for mark in strokes])
    if not strokes or height < 0.008 * shape[0]:
        return False
    shaped = sum(not mark.is_straight for mark in strokes)
    if height < SMALL_ROW * hand.height and shaped < 2:
        return False
    is_crop = Bounds.around(run).height > 0.5 * shape[0]
    if all(_touches_border(mark.bounds, shape) for mark in strokes):
        return is_crop or (shaped > 0 and height > max(0.7 * hand.height, 0.2 * shape[0]))
    if not shaped:  # nothing but 1s: they must match the rest of the writing
        is_outside = all(_touches_border(mark.bounds, shape, 0.04) for mark in strokes)
        is_weak = max(mark.strength for mark in strokes) < FAINT_LINE * hand.strength
        return is_crop or not (is_outside or is_weak or height < 0.45 * hand.height)
    return True
