"""Part digits that touch, by trying cuts through them and asking the network about the parts."""

import math
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.heuristics.frames import frame_mark
from digitpad.ink.heuristics.marks import Mark
from digitpad.ink.heuristics.morphology import Raster
from digitpad.ink.layout.grouping import Scorer, doubt, shortness

# Scores are log-odds, as in grouping, and lengths are in digit heights.
NARROWEST_PAIR = 0.6  # two touching digits are wider than this
PLAINLY_ONE = 1.15  # a narrower mark that the network is sure of is left whole
CONFIDENT = 0.9
LEGIBLE = 0.9  # the least top probability of a part, so that a word is not cut into digits
LONGEST = 10.0  # a longer mark is a word or a drawing
WIDEST_DIGIT, FULL_WIDTH, WIDE_COST = 1.6, 0.8, 5.0
LOWEST_DIGIT = 0.45
CUT_COST = 0.1  # for any cut
INK_COST, FIRST_COST = 0.8, 0.55  # for each line that it goes through, and more for the first
LENGTHWISE = 0.1  # lines for each pen's width of the cut's way in ink
SHARED = 0.3  # pen widths on either side of a cut belong to both digits
SLIVER_COST = 0.4  # any upright stroke reads as a 1 once it is cut loose
SEAM_ROWS = 32  # cuts are planned on a copy of this height
SEAMS = 10  # tried for each unit of width
SLANTS = (0.0, 0.3, -0.15)  # of the straight cuts, leaning as handwriting does
SWERVE = 0.06  # the cost of a sideways step, against 1 for a pixel of ink
CRUMB = 0.08  # a smaller share of a part's ink, if loose, is the tip of its neighbour's stroke


def may_be_several(mark: Mark, confidence: float, height: float) -> bool:
    width = mark.bounds.width / height
    return (PLAINLY_ONE if confidence > CONFIDENT else NARROWEST_PAIR) < width < LONGEST


def cut_apart(mark: Mark, confidence: float, height: float, scorer: Scorer) -> list[Mark]:
    """The digits in a mark from left to right, or the mark itself if no cut reads better."""
    seams, costs = _seams(mark, height)
    columns = np.arange(mark.ink.shape[1])
    lefts = [columns < seam[:, None] + SHARED * mark.pen for seam in seams]
    rights = [columns >= seam[:, None] - SHARED * mark.pen for seam in seams]
    parts: dict[tuple[int, int], Mark] = {}
    for end in range(1, len(seams)):
        for start in range(end):
            breadth = np.mean(seams[end] - seams[start]) / height
            if 0.1 < breadth < WIDEST_DIGIT and (start, end) != (0, len(seams) - 1):
                part = _without_crumbs(mark.part(lefts[end] & rights[start]))
                if part and part.bounds.height > LOWEST_DIGIT * height:
                    parts[start, end] = part
    if not parts:
        return [mark]
    confidences = scorer(np.stack([frame_mark(part) for part in parts.values()])).max(axis=1)

    best: dict[int, tuple[float, list[Mark]]] = {0: (0.0, [])}
    best[len(seams) - 1] = (_score(mark, confidence, height), [mark])
    for ((start, end), part), top in zip(parts.items(), confidences.tolist(), strict=True):
        is_loose = max(costs[start], costs[end]) < CUT_COST + FIRST_COST
        if start in best and (top > LEGIBLE or is_loose):
            total = best[start][0] + _score(part, top, height) - costs[end]
            if end not in best or total > best[end][0]:
                best[end] = (total, [*best[start][1], part])
    chosen = best[len(seams) - 1][1]
    # An M, an N or a W falls into strokes that all read as 1s.
    is_letter = any(a.is_straight and b.is_straight for a, b in pairwise(chosen))
    return [mark] if is_letter else chosen


def _score(mark: Mark, confidence: float, height: float) -> float:
    too_wide = max(mark.bounds.width / height - FULL_WIDTH, 0)
    shape = shortness(mark.bounds.height / height) + WIDE_COST * too_wide
    return -doubt(confidence) - shape - (SLIVER_COST if mark.is_straight else 0)


def _seams(mark: Mark, height: float) -> tuple[list[NDArray[np.float64]], list[float]]:
    """Cuts from left to right, as an x for each row, and their costs. The ends are the borders."""
    rows, columns = mark.ink.shape
    zoom = SEAM_ROWS / rows
    size = (max(round(columns * zoom), 2), SEAM_ROWS)
    ink = cv2.resize(mark.solid.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    y, starts = np.arange(SEAM_ROWS), np.arange(size[0])[:, None]
    straight = [np.round(starts - slant * (y - SEAM_ROWS / 2)).astype(np.intp) for slant in SLANTS]
    paths = np.concatenate([*_winding_paths(ink), *straight]).clip(0, size[0] - 1)
    # Digits that lean on each other share a stretch of line, so a long cut in it counts little.
    under = ink[y, paths]
    crossings = np.diff(under, axis=1, prepend=0).clip(0).sum(axis=1)
    crossed = (1 - LENGTHWISE) * crossings + LENGTHWISE * under.sum(axis=1) / (mark.pen * zoom)
    left_of = np.cumsum(ink, axis=1)[y, paths]
    left = left_of.sum(axis=1)

    # The cheapest cuts are kept, but none that parts the ink much as a cheaper one does.
    stroke = mark.pen * height * zoom**2  # the ink of a plain 1
    is_open = (left > 0.5 * stroke) & (ink.sum() - left > 0.5 * stroke)
    kept: list[int] = []
    while is_open.any() and len(kept) < math.ceil(SEAMS * columns / height):
        cheapest = int(np.argmin(np.where(is_open, crossed, np.inf)))
        kept.append(cheapest)
        is_open &= np.abs(left_of - left_of[cheapest]).sum(axis=1) > 0.22 * stroke
    kept.sort(key=left.__getitem__)
    full_y = (np.arange(rows) + 0.5) * zoom - 0.5
    seams = [np.interp(full_y, y, paths[index] + 0.5) * columns / size[0] for index in kept]
    costs = [
        CUT_COST + INK_COST * lines + FIRST_COST * min(lines, 1) for lines in crossed[kept].tolist()
    ]
    return [np.zeros(rows), *seams, np.full(rows, float(columns))], [0.0, *costs, 0.0]


def _winding_paths(ink: Raster) -> list[NDArray[np.intp]]:
    """From top to bottom through the least ink, by way of each pixel of a few rows."""
    up, down = _cheapest_steps(ink), _cheapest_steps(ink[::-1])[::-1]
    found = []
    for row in (SEAM_ROWS // 4, SEAM_ROWS // 2, 3 * SEAM_ROWS // 4):
        paths = np.empty(ink.shape, np.intp)
        paths[row] = np.arange(ink.shape[1])
        for y in range(row, 0, -1):
            paths[y - 1] = up[y, paths[y]]
        for y in range(row, SEAM_ROWS - 1):
            paths[y + 1] = down[y, paths[y]]
        found.append(paths.T)
    return found


def _cheapest_steps(ink: Raster) -> NDArray[np.intp]:
    """For each pixel, the column in the row above on its cheapest way to the top."""
    columns = np.arange(ink.shape[1])
    options = (columns + np.array([[0], [-1], [1]])).clip(0, len(columns) - 1)
    swerve = np.array([[0], [SWERVE], [SWERVE]])
    steps, total = np.zeros(ink.shape, np.intp), ink[0]
    for y in range(1, len(ink)):
        costs = total[options] + swerve
        steps[y] = options[costs.argmin(axis=0), columns]
        total = costs.min(axis=0) + ink[y]
    return steps


def _without_crumbs(part: Mark | None) -> Mark | None:
    if part is None:
        return None
    count, labels, stats, _ = cv2.connectedComponentsWithStats(part.solid)
    is_kept = stats[:, cv2.CC_STAT_AREA] > CRUMB * part.area
    return part if count <= 2 else part.part(is_kept[labels.astype(np.intp)])
