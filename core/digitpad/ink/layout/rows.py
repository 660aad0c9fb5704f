"""Sort pieces of ink into rows of writing, which may slope."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.layout.pieces import Bounds, Piece, typical

# Lengths are in digit heights.
TALL = 0.5  # shorter pieces (bars, dots) follow a row but cannot lead one
SAME_ROW = 0.4  # the share of the shorter neighbour's height that both must cover
STEEPEST = 0.9  # rise over run; a steeper neighbour is in another row
SLOPE_LINKS = 3  # fewer neighbours in line than this may be chance
SLOPE_AGREEMENT = 0.25  # how far most links may lie from their median slope
DRIFT_COST = 3.0  # a step up or down counts as this many steps along the row
REACH_ACROSS, REACH_DOWN = 2.0, 0.45  # how far from its row a short piece may lie
COMMA_HEIGHT, COMMA_WIDTH = 0.75, 0.35  # the largest comma
COMMA_START, COMMA_REACH = 0.25, 0.6  # how far from a digit's lower right corner it starts
LONE_PIECES = 5  # a digit is seldom written in more
LONE_GAP = 0.12  # of the whole: stacked pieces nearer than this are halves of one digit
CAP_GAP = 0.35  # the same for the floating cap of a 5


@dataclass(frozen=True)
class Row[P: Piece]:
    pieces: list[P]  # from left to right
    height: float  # of a typical digit
    slope: float = 0.0


def find_rows[P: Piece](pieces: Sequence[P]) -> list[Row[P]]:
    """The rows from top to bottom. Every piece is in exactly one."""
    rows: list[Row[P]] = []
    remaining = list(pieces)
    while remaining:
        if _is_one_row(remaining):
            rows.append(_row(remaining, 0.0))
            break
        found, remaining = _tallest_rows(remaining)
        rows += found
    slope = rows[0].slope if rows else 0.0
    return sorted(rows, key=lambda row: median(p.bounds.y - slope * p.bounds.x for p in row.pieces))


def _is_one_row(pieces: Sequence[Piece]) -> bool:
    """The common cases, which need no search: a level number, or one digit in parts."""
    whole = Bounds.around(pieces)
    heights = [piece.bounds.height for piece in pieces]
    if typical(heights) >= 0.7 * whole.height:
        return True
    if len(pieces) > LONE_PIECES or whole.width > 1.5 * whole.height:
        return False
    reached, *rest = sorted(pieces, key=lambda piece: piece.bounds.top)
    bottom = reached.bounds.bottom
    for piece in rest:
        is_cap = bottom - whole.top < TALL * piece.bounds.height
        if piece.bounds.top - bottom > (CAP_GAP if is_cap else LONE_GAP) * whole.height:
            return False
        bottom = max(bottom, piece.bounds.bottom)
    halves = [piece.bounds for piece in pieces if piece.bounds.height > 0.3 * whole.height]
    return len(halves) < 3 or all(a.gaps(b)[0] < 0 for a in halves for b in halves)


def _tallest_rows[P: Piece](pieces: list[P]) -> tuple[list[Row[P]], list[P]]:
    """The rows that the taller pieces lead, and the pieces that lie near none of them."""
    left, top, right, bottom = np.array([piece.bounds for piece in pieces]).T
    x, y, heights = (left + right) / 2, (top + bottom) / 2, bottom - top
    height = typical(heights.tolist())
    tall = np.flatnonzero(heights >= TALL * height)
    tall = tall[[not _hangs_like_a_comma(pieces[index], pieces, height) for index in tall]]
    slope = _slope(x[tall], y[tall], height)
    y = y - slope * x
    row_of = np.full(len(pieces), -1)
    row_of[tall] = _chain(x[tall], y[tall], heights[tall])

    for short in np.flatnonzero(row_of < 0):
        across = np.maximum(left[tall] - right[short], left[short] - right[tall]).clip(0)
        down = (np.abs(y[tall] - y[short]) - heights[tall] / 2).clip(0)
        nearest = np.argmin(across + DRIFT_COST * down)
        above_or_below = down[nearest] - heights[short] / 2
        if across[nearest] <= REACH_ACROSS * height and above_or_below <= REACH_DOWN * height:
            row_of[short] = row_of[tall[nearest]]

    members: dict[int, list[P]] = {}
    for piece, row in zip(pieces, row_of.tolist(), strict=True):
        members.setdefault(row, []).append(piece)
    strays = members.pop(-1, [])
    return [_row(row, slope) for row in members.values()], strays


def _hangs_like_a_comma(piece: Piece, pieces: Sequence[Piece], height: float) -> bool:
    """A long comma is as tall as a small 1, but starts at the foot of a taller neighbour."""
    own = piece.bounds
    if own.height > COMMA_HEIGHT * height or own.width > COMMA_WIDTH * height:
        return False
    return any(
        other.height > COMMA_HEIGHT * height
        and abs(own.top - other.bottom) < COMMA_START * other.height
        and abs(own.x - other.right) < COMMA_REACH * height
        and own.right > other.right
        for other in (neighbour.bounds for neighbour in pieces)
    )


def _slope(x: NDArray[np.float64], y: NDArray[np.float64], height: float) -> float:
    """The direction in which pieces usually find their next neighbour."""
    slopes = []
    for here in range(0, len(x), 1 + len(x) // 64):
        run, rise = x - x[here], y - y[here]
        ahead = np.flatnonzero((run > 0.3 * height) & (np.abs(rise) < STEEPEST * run))
        if len(ahead):
            nearest = ahead[np.argmin(np.hypot(run[ahead], rise[ahead]))]
            slopes.append(float(rise[nearest] / run[nearest]))
    if len(slopes) < SLOPE_LINKS - 1:
        return 0.0
    slope = median(slopes)
    scatter = median(abs(other - slope) for other in slopes)
    return slope if scatter < min(SLOPE_AGREEMENT, abs(slope)) else 0.0


def _chain(
    x: NDArray[np.float64], y: NDArray[np.float64], heights: NDArray[np.float64]
) -> NDArray[np.intp]:
    """A row number for each piece, from linking it to its best neighbour on either side."""
    row_of = np.arange(len(x))
    for here in range(len(x)):
        run, drift = x - x[here], np.abs(y - y[here])
        shared = (heights + heights[here]) / 2 - drift
        level = shared >= SAME_ROW * np.minimum(heights, heights[here])
        level[here] = False
        cost = np.abs(run) + DRIFT_COST * drift
        for side in (np.flatnonzero(level & (run >= 0)), np.flatnonzero(level & (run < 0))):
            if len(side):
                row_of[row_of == row_of[side[cost[side].argmin()]]] = row_of[here]
    return row_of


def _row[P: Piece](pieces: list[P], slope: float) -> Row[P]:
    """Pieces above one another count as one when the digits' height is measured."""
    pieces = sorted(pieces, key=lambda piece: piece.bounds.x)
    columns = [[pieces[0]]]
    for piece in pieces[1:]:
        last, bounds = columns[-1][-1].bounds, piece.bounds
        if -last.gaps(bounds)[0] >= 0.5 * min(last.width, bounds.width):
            columns[-1].append(piece)
        else:
            columns.append([piece])
    height = typical([Bounds.around(column).height for column in columns])
    # A row of dashes or dots has no height of its own.
    return Row(pieces, max(height, 0.2 * typical([p.bounds.width for p in pieces])) or 1.0, slope)
