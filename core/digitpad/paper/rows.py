"""Put a page's numbers and words in rows, which may slope."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad.ink.layout.pieces import Bounds

SAME_ROW = 0.62  # heights: how far above or below its neighbour a token may stand
STEEPEST = 0.25  # rise over run, of a row of several tokens


@dataclass(frozen=True, eq=False)
class Token:
    """A number or a run of words, on the upright page."""

    text: str
    bounds: Bounds
    height: float  # of its characters
    is_number: bool
    printed: bool
    digits: tuple[Bounds, ...] = ()
    whole: Token | None = None  # for one boxed digit, its number

    @property
    def is_written_number(self) -> bool:
        return self.is_number and not self.printed


def page_slope(tokens: Sequence[Token]) -> float:
    """The slope at which the most tokens line up with their neighbours."""
    if len(tokens) < 3:
        return 0.0
    x, y, heights = np.array([(e.bounds.x, e.bounds.y, e.height) for e in tokens]).T
    some = slice(None, None, 1 + len(x) // 150)
    run, rise, height = (
        x - x[some, None],
        y - y[some, None],
        np.minimum(heights, heights[some, None]),
    )
    near = (run > height) & (np.abs(rise) < STEEPEST * run + height)
    run, rise = run[near] / height[near], rise[near] / height[near]
    slopes = np.linspace(-STEEPEST, STEEPEST, 51)
    # Far columns of close rows line up at several slopes, so near pairs and level ones decide.
    fits = [
        (np.exp(-(((rise - slope * run) / 0.3) ** 2)) / (3 + run)).sum() * (1 - 3 * abs(slope))
        for slope in slopes
    ]
    return float(slopes[np.argmax(fits)]) if max(fits) > 0 else 0.0


def in_rows(tokens: Sequence[Token], slope: float) -> list[list[Token]]:
    """From top to bottom, each from left to right. A token follows the row that is most level."""
    rows: list[list[Token]] = []
    levels: list[float] = []

    def level(token: Token) -> float:
        return token.bounds.y - slope * token.bounds.x

    for token in sorted(tokens, key=lambda token: token.bounds.x):
        for index in np.argsort(np.abs(np.subtract(levels, level(token))))[:2].tolist():
            last = rows[index][-1]
            is_level = abs(levels[index] - level(token)) < SAME_ROW * max(token.height, last.height)
            if is_level and last.bounds.x < token.bounds.left:
                rows[index].append(token)
                levels[index] = (levels[index] + 2 * level(token)) / 3
                break
        else:
            rows.append([token])
            levels.append(level(token))
    return sorted(rows, key=lambda row: np.mean(list(map(level, row))))
