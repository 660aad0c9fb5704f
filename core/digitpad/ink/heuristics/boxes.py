"""Recognize the marks that only surround writing: a form's boxes, a table, a frame or a ring."""

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.heuristics.hand import PRESSED
from digitpad.ink.heuristics.lines import Line
from digitpad.ink.heuristics.marks import Mark
from digitpad.ink.heuristics.morphology import Raster, runs, square

ROOMY = 10  # pen widths: a narrower shape has no room for writing
HAIRLINE = 40  # and a wider one is too finely drawn to be a digit
WALL = 0.93  # of a box's side is ink


def walls(mark: Mark, marks: list[Mark]) -> list[Line]:
    """The lines of a box or a table, or none. Digits that touch them are part of the mark."""
    if not _is_roomy(mark):
        return []
    corners = _corners(mark)
    if corners is None:
        return []
    unit = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    sides = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1).round().astype(int)
    to_mark = cv2.getPerspectiveTransform(unit * (sides - 1).astype(np.float32), corners)
    flat = cv2.warpPerspective(mark.solid, to_mark, sides, flags=cv2.WARP_INVERSE_MAP)
    places = [_wall_places(flat, mark.pen), _wall_places(cv2.transpose(flat), mark.pen)]
    for found, side in zip(places, sides[::-1], strict=True):
        if len(found) < 2 or max(found[0], side - found[-1]) > 2 * mark.pen + 3:
            return []
    # An angular 0 or 8 has walls too, but they are few and thick, with nothing between them.
    is_printed = len(places[1]) > 2 or sides.min() > HAIRLINE * mark.pen
    if not (is_printed or sides[0] > 1.3 * sides[1] or _tallest_within(mark, marks)):
        return []
    lines = []
    for is_upright, found in zip((False, True), places, strict=True):
        for place in found:
            ends = np.array([[0, place], [sides[int(is_upright)] - 1, place]])
            turn = -1 if is_upright else 1
            ends = cv2.perspectiveTransform(ends[None, :, ::turn], to_mark)[0] + mark.bounds[:2]
            (start, first), (end, last) = ends[:, ::turn]
            middle = np.linspace(first, last, max(round(end - start), 8))
            lines.append(Line(is_upright, round(start), middle, mark.pen, mark.strength))
    return lines


def _is_roomy(mark: Mark) -> bool:
    return min(mark.bounds.width, mark.bounds.height) > ROOMY * mark.pen


def _corners(mark: Mark) -> NDArray[np.float32] | None:
    """[4, 2], clockwise from the top left, if the mark's outline is four-sided and about level."""
    if cv2.contourArea(mark.outer) < max(2 * mark.area, 0.3 * mark.solid.size):
        return None
    # Opening its filled outline cuts off the digits that stick out of a box.
    filled = np.zeros_like(mark.solid)
    cv2.drawContours(filled, [mark.outer], 0, 1, cv2.FILLED)
    side = 2 * round(2 * mark.pen) + 1
    body = cv2.morphologyEx(filled, cv2.MORPH_OPEN, square(side), borderValue=0)
    outlines, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    points = np.concatenate(outlines)[:, 0]
    outward = points @ np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
    corners = points[outward.argmax(axis=0)].astype(np.float32)
    is_whole = cv2.contourArea(corners) > 0.85 * cv2.countNonZero(filled)
    return corners if is_whole and len(np.unique(corners, axis=0)) == 4 else None


def _wall_places(flat: Raster, pen: float) -> list[float]:
    """The middle of each run of rows that are ink from end to end."""
    is_wall = cv2.dilate(flat, np.ones((2 * round(pen / 2) + 3, 1))).mean(axis=1) > WALL
    return (runs(is_wall).mean(axis=1) - 0.5).tolist()


def is_ring(mark: Mark, marks: list[Mark]) -> bool:
    """Whether the mark is a loop around other marks, however roughly it is drawn."""
    if not _is_roomy(mark):
        return False
    outer, tallest = mark.bounds, _tallest_within(mark, marks)
    least = 0 if outer.height > HAIRLINE * mark.pen else 0.15
    if not least < tallest / outer.height < 0.9:
        return False
    # Nearly all its ink runs around its own outline, which is not so for an open digit.
    rim, hull = np.zeros_like(mark.solid), cv2.convexHull(mark.outer)
    cv2.polylines(rim, [hull], True, 1, round(2 * mark.pen + 0.08 * min(outer.width, outer.height)))
    on_rim = int(np.count_nonzero(rim & mark.solid))
    return on_rim > 0.9 * mark.area and on_rim / mark.pen > 0.75 * cv2.arcLength(hull, True)


def _tallest_within(mark: Mark, marks: list[Mark]) -> float:
    outer, hull = mark.bounds, cv2.convexHull(mark.outer)

    def is_within(inner: Mark) -> bool:
        xs, ys = inner.bounds[::2], inner.bounds[1::2]
        corners = ((x - outer.left, y - outer.top) for x in xs for y in ys)
        return all(cv2.pointPolygonTest(hull, corner, False) > 0 for corner in corners)

    near = (m for m in marks if outer.left < m.bounds.left < outer.right and m.is_stroke)
    inked = (m for m in near if m.strength > PRESSED * mark.strength)
    return max((m.bounds.height for m in inked if is_within(m)), default=0)
