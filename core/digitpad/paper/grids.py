"""The grids that a page's ruled lines make. They may lean, converge and bend a little."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.finder import View, patches
from digitpad.paper.vocabulary import DIGIT_HEIGHT, Maps

type Values = NDArray[np.float64]

# Lengths are in the digit heights of the view.
ON_A_LINE = -0.6  # the logit from which a cell of the maps is
DRAWN = 0.45  # the mean logit of a real table's lines is higher
SHORTEST = 0.9
SLACK = 0.5  # how far short of another a line may stop, and still meet it
SAME_LINE = 0.45  # pieces that are nearer side by side are one line
BENDS = 15  # a longer line is fitted with a curve
STACKED = 1.5  # of a row of boxes' height: the widest gap to the next row of the same table
MAX_LINES = 2000  # each way; more are a pattern, not a table


@dataclass(frozen=True, eq=False)
class Rule:
    """A line across a page, with y as a function of x. For one down the page, those are swapped."""

    along: Values
    aside: Values
    unit: float
    strength: float = 0.0  # the maps' mean logit along a piece
    guide: float | None = None  # a long neighbour's slope, since a short line's own is too rough

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.along.min()), float(self.along.max())

    @property
    def length(self) -> float:
        return self.span[1] - self.span[0]

    @cached_property
    def curve(self) -> Values:
        return np.polyfit(
            self.along - self.span[0], self.aside, 1 + (self.length > BENDS * self.unit)
        )

    @cached_property
    def slope(self) -> float:
        return float(np.diff(np.polyval(self.curve, (0, self.length)))[0] / self.length)

    def at(self, along: Values | float) -> Values:
        """Beyond its ends it runs straight on."""
        inside = np.clip(along, *self.span)
        return np.polyval(self.curve, inside - self.span[0]) + (along - inside) * (
            self.slope if self.guide is None else self.guide
        )


@dataclass(frozen=True, eq=False)
class Grid:
    across: list[Rule]  # from top to bottom
    down: list[Rule]  # from left to right

    @cached_property
    def bounds(self) -> Bounds:
        x = np.concatenate(
            [*(rule.along for rule in self.across), *(rule.aside for rule in self.down)]
        )
        y = np.concatenate(
            [*(rule.aside for rule in self.across), *(rule.along for rule in self.down)]
        )
        return Bounds(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    def cells(
        self, x: Values, y: Values
    ) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
        """Each point's row and column, and whether it is in the grid at all.

        Row 0 is above the first line, and column 0 left of it: a table's border may be missing.
        """
        rows, within_rows = _between(self.across, self.down, x, y)
        columns, within_columns = _between(self.down, self.across, y, x)
        return rows, columns, within_rows & within_columns

    def cell_bounds(self, row: int, column: int) -> Bounds:
        """Where a border is missing, the cell reaches as far as the grid."""
        around = np.s_[max(row - 1, 0) : row + 1, max(column - 1, 0) : column + 1]
        x, y = (places[around].tolist() for places in self.corners)
        return Bounds(
            (x[0][0] + x[-1][0]) / 2 if column else self.bounds.left,
            (y[0][0] + y[0][-1]) / 2 if row else self.bounds.top,
            (x[0][-1] + x[-1][-1]) / 2 if column < len(self.down) else self.bounds.right,
            (y[-1][0] + y[-1][-1]) / 2 if row < len(self.across) else self.bounds.bottom,
        )

    @cached_property
    def corners(self) -> tuple[Values, Values]:
        return _crossings(self.across, self.down)


def _crossings(across: list[Rule], down: list[Rule]) -> tuple[Values, Values]:
    """x and y [across, down] where the lines meet, or would if they were longer."""
    x = np.tile([rule.aside.mean() for rule in down], (len(across), 1))
    for _ in range(2):  # each line is nearly level or upright, so this settles at once
        y = np.array([rule.at(row) for rule, row in zip(across, x, strict=True)])
        x = np.array([rule.at(column) for rule, column in zip(down, y.T, strict=True)]).T
    return x, y


def _between(
    rules: list[Rule], crossing: list[Rule], along: Values, aside: Values
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    index = np.sum([rule.at(along) < aside for rule in rules], axis=0)
    start, end = np.median([rule.span for rule in crossing], axis=0)
    return index, ((index > 0) & (index < len(rules))) | ((start < aside) & (aside < end))


def find_grids(view: View) -> list[Grid]:
    """The largest first."""
    unit = DIGIT_HEIGHT / view.zoom
    across, down = find_rules(view)
    if not (across and down):
        return []
    places, levels = _crossings(across, down)
    (lefts, rights), (tops, bottoms) = (
        np.add([r.span for r in rules], (-SLACK * unit, SLACK * unit)).T for rules in (across, down)
    )
    meets = (
        (lefts[:, None] < places)
        & (places < rights[:, None])
        & (tops < levels)
        & (levels < bottoms)
    )
    grids = [
        Grid(
            _merged(list(compress(across, rows))),
            _merged(list(compress(down, columns))),
        )
        for rows, columns in _connected(meets)
        if _is_drawn([*compress(across, rows), *compress(down, columns)])
    ]
    return sorted(grids, key=lambda grid: -grid.bounds.width * grid.bounds.height)


def stacks(grids: list[Grid]) -> list[list[Grid]]:
    """Single rows of like boxes, one close under another, go together. The order is kept."""
    rows = [grid for grid in grids if len(grid.across) == 2 and len(grid.down) > 2]
    stack_of = {grid: [grid] for grid in grids}
    rows.sort(key=lambda grid: grid.bounds.y)
    for index, grid in enumerate(rows):
        if above := next((g for g in reversed(rows[:index]) if _continues(g, grid)), None):
            stack_of[grid] = stack_of[above]
            stack_of[grid].append(grid)
    return list({id(stack): stack for stack in stack_of.values()}.values())


def _continues(above: Grid, below: Grid) -> bool:
    if len(above.down) != len(below.down):
        return False
    (x, y), (x_below, y_below) = above.corners, below.corners
    shifts = x_below[0] - x[1] + above.across[1].slope * (y_below[0] - y[1])
    is_close = 0 < np.mean(y_below[0] - y[1]) < STACKED * np.mean(y[1] - y[0])
    return bool(is_close and np.abs(shifts).max() < SLACK * above.down[0].unit)


def _is_drawn(pieces: list[Rule]) -> bool:
    """Squared paper shows on the maps here and there, but only faintly."""
    weights = [len(piece.along) for piece in pieces]
    return bool(np.average([piece.strength for piece in pieces], weights=weights) > DRAWN)


def find_rules(view: View) -> tuple[list[Rule], list[Rule]]:
    """Each piece of line, across and down."""
    return _rules(view, 0, DIGIT_HEIGHT / view.zoom), _rules(view, 1, DIGIT_HEIGHT / view.zoom)


def _rules(view: View, axis: int, unit: float) -> list[Rule]:
    mask = (view.maps[Maps.RULES][axis] > ON_A_LINE).view(np.uint8)
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 1) if axis else (1, 3), np.uint8))
    rules = []
    for rows, columns in patches(np.asarray(mask)):
        along, aside = view.on_page(columns, rows)[:: -1 if axis else 1]
        if np.ptp(along) > SHORTEST * unit:
            rules.append(
                Rule(along, aside, unit, float(view.maps[Maps.RULES][axis, rows, columns].mean()))
            )
    return rules if len(rules) <= MAX_LINES else []


def _connected(meets: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
    """Each set of lines that hang together, as masks over those across and those down."""
    free = meets.any(axis=1)
    while free.any():
        rows = np.arange(len(meets)) == free.argmax()
        while ((grown := meets[:, meets[rows].any(axis=0)].any(axis=1)) != rows).any():
            rows = grown
        yield rows, meets[rows].any(axis=0)
        free &= ~rows


def _guided(rules: list[Rule]) -> list[Rule]:
    longest = max(rule.length for rule in rules)
    guides = [rule for rule in rules if rule.length > 0.6 * longest]
    return [
        replace(rule, guide=min(guides, key=lambda g: abs(g.aside[0] - rule.aside[0])).slope)
        for rule in rules
    ]


def _merged(pieces: list[Rule]) -> list[Rule]:
    """Join the pieces of a broken line, and the two sides of a double one."""
    middle, unit = float(np.mean([piece.span for piece in pieces])), pieces[0].unit
    placed = sorted(
        ((float(piece.at(middle)), piece) for piece in _guided(pieces)), key=lambda pair: pair[0]
    )
    groups: list[list[Rule]] = []
    last = -np.inf
    for place, piece in placed:
        if place - last > SAME_LINE * unit:
            groups.append([])
        groups[-1].append(piece)
        last = place
    return _guided(
        [
            Rule(
                np.concatenate([p.along for p in group]),
                np.concatenate([p.aside for p in group]),
                unit,
            )
            for group in groups
        ]
    )
