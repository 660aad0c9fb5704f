"""What a wide gap between two digits means depends on more of the page than the finder sees."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.finder import Character, View
from digitpad.paper.grids import Rule, find_rules
from digitpad.paper.vocabulary import BLANK, DIGIT_HEIGHT, Kind

type Pair = tuple[Character, Character]
type Logits = NDArray[np.float64]  # for each pair, that its digits are of one number

# Lengths are in digit heights.
WIDE = 0.2  # a narrower gap has no room for a wall
SAME_COLUMN = 0.45  # how far gaps that stand above one another may stray
SUREST = 5.0  # a logit: no gap has a greater say about its likes
BOX, BOX_SHAPE = 4.0, 1.6  # the widest box for one digit; and as a share of its own height
EVEN, STANDS_OUT = 0.25, 2.0  # of a row's usual step, less a digit: the narrowest; a space
SPACED = 0.8  # a logit: evenly spaced digits may be one number or many, so they are never sure
UNSETTLED = -2.0  # a logit: digits in cells that may be boxes are never surely apart
BARE = 0.25  # of a digit's ink: a gap with nothing darker is empty


class Wall(Enum):
    """What stands between two digits, and the logit that it adds to their being of one number."""

    NONE = 0.0
    OF_BOXES = 3.0
    UNCLEAR = 0.1  # each has a cell to itself, which is wide for a box
    OF_HEADED_COLUMNS = -1.0
    OF_FULL_CELLS = -3.0


def gap_between(a: Character, b: Character) -> float:
    return (b.bounds.left - a.bounds.right) / max(a.height, b.height)


def in_context(view: View, pairs: list[Pair], logits: Logits, is_whole_page: bool) -> Logits:
    is_clear = np.array([min(a.presence, b.presence) > 0.5 for a, b in pairs])
    wide = np.flatnonzero(is_clear & [gap_between(*pair) > WIDE for pair in pairs])
    logits = logits.copy()
    if len(wide):
        across, down = find_rules(view)
        walls = [_wall_between(view, *pairs[index], across, down) for index in wide]
        logits[wide] = _by_column([pairs[index] for index in wide], logits[wide], walls)
    words = np.isin(view.kinds, (Kind.WRITTEN_WORDS, Kind.PRINTED_WORDS)).sum()
    if is_whole_page and words < 0.1 * np.count_nonzero(view.kinds):
        spaced = _evenly_spaced(view, pairs, np.flatnonzero(is_clear).tolist())
        logits[spaced] = np.maximum(logits[spaced], SPACED)
    return logits


def _wall_between(
    view: View, a: Character, b: Character, across: list[Rule], down: list[Rule]
) -> Wall:
    y, x, unit = (a.y + b.y) / 2, (a.x + b.x) / 2, DIGIT_HEIGHT / view.zoom
    near = (
        r
        for r in down
        if r.span[0] < y < r.span[1] and abs(r.aside[0] - x) < 0.2 * r.length + 9 * unit
    )
    walls = sorted(((float(rule.at(y)), rule) for rule in near), key=lambda wall: wall[0])
    first, last = np.searchsorted([place for place, _ in walls], (a.x, b.x)).tolist()
    if not 0 < first < last < len(walls):
        return Wall.NONE
    (left, outer), (middle, wall), (right, other) = walls[first - 1], walls[first], walls[last]
    widest = max(middle - left, right - walls[last - 1][0])
    lines = (
        r
        for r in across
        if r.span[0] < x < r.span[1] and abs(r.aside[0] - y) < 0.2 * r.length + 4 * unit
    )
    rises = [float(rule.at(x)) - y for rule in lines]
    height = min((r for r in rises if r > 0), default=0) - max(
        (r for r in rises if r < 0), default=0
    )
    digits = sum(
        left < c.x < right and abs(c.y - y) < height / 2 and c.presence > 0.5
        for c in view.characters
    )
    if digits > 3:
        return Wall.OF_FULL_CELLS
    if digits > 2:
        return Wall.NONE
    if wall.length > max(outer.length, other.length) + height / 2:
        return Wall.OF_HEADED_COLUMNS  # it runs on up through them, where its neighbours stop
    # Columns have headings, or a puzzle's printed digits, beside their wall. Boxes do not.
    levels = np.arange(*wall.span, view.cell)
    places = wall.at(levels)[:, None] + np.arange(-0.7 * widest, 0.7 * widest, view.cell)
    rows, columns = (
        ((levels[:, None] - view.top) / view.cell).astype(int),
        ((places - view.left) / view.cell).astype(int),
    )
    beside = view.kinds[rows, columns.clip(0, view.kinds.shape[1] - 1)]
    is_labelled = all(
        (side > Kind.WRITTEN_NUMBER).sum() > 3 for side in np.array_split(beside, 2, axis=1)
    )
    if is_labelled and wall.length > 1.5 * height:
        return Wall.OF_HEADED_COLUMNS
    return Wall.UNCLEAR if widest > min(BOX * unit, BOX_SHAPE * height) else Wall.OF_BOXES


def _by_column(pairs: list[Pair], logits: Logits, walls: list[Wall]) -> Logits:
    """A gap means the same all the way down its table."""
    lefts, rights, y, heights = np.array([(a.x, b.x, a.y, a.height) for a, b in pairs]).T
    says = np.array([wall.value for wall in walls])
    logits = logits + says
    pooled = logits.copy()
    for index, height in enumerate(heights):
        strays = np.maximum(np.abs(lefts - lefts[index]), np.abs(rights - rights[index])) / height
        likes = strays < SAME_COLUMN + 0.03 * np.abs(y - y[index]) / height
        if likes.sum() > 1:
            pooled[index] = 0.3 * logits[index] + 0.9 * logits[likes].clip(-SUREST, SUREST).mean()
        if says[likes].mean() > 0:
            pooled[index] = max(pooled[index], UNSETTLED)
    return pooled


def _evenly_spaced(view: View, pairs: list[Pair], clear: list[int]) -> list[int]:
    """The gaps of each row that is nothing but digits, where no gap means more than another."""
    starting = {pairs[index][0]: index for index in clear}
    spaced = []
    for character in starting.keys() - {pairs[index][1] for index in clear}:
        row = []
        while character in starting:
            row.append(starting[character])
            character = pairs[row[-1]][1]
        if len(row) > 2 and np.mean([_is_bare(view, *pairs[index]) for index in row]) > 0.85:
            height = np.median([pairs[index][0].height for index in row])
            gaps = np.array([pairs[index][1].x - pairs[index][0].x for index in row]) / height - 0.4
            if gaps.min() > EVEN * (usual := np.median(gaps)):
                spaced += [i for i, gap in zip(row, gaps, strict=True) if gap < STANDS_OUT * usual]
    return spaced


def _is_bare(view: View, a: Character, b: Character) -> bool:
    """Whether nothing stands between two digits: no sign, no operator and no line."""

    def ink(bounds: Bounds) -> float:
        pixels = view.pixels[view.within(bounds, stride=1)].sum(axis=2, dtype=int)
        return int(np.abs(pixels - 3 * BLANK).max(initial=0))

    spare = 0.2 * a.height
    between = Bounds.around((a, b))._replace(
        left=a.bounds.right + spare, right=b.bounds.left - spare
    )
    return between.width <= 0 or ink(between) < BARE * ink(a.bounds)
