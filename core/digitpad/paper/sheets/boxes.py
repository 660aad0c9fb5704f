"""The geometry of boxes (x, y, width, height) on a page."""

from collections.abc import Iterable

from digitpad.ink.pointing import Point, middle
from digitpad.ink.strokes import Box

type Size = tuple[float, float]


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def holds(box: Box | None, point: Point) -> bool:
    return box is not None and 0 <= point[0] - box[0] <= box[2] and 0 <= point[1] - box[1] <= box[3]


def lies_in(inner: Box | None, outer: Box | None) -> bool:
    """By its middle, since writing strays over lines."""
    return inner is not None and holds(outer, middle(inner))


def is_level(one: Box, other: Box) -> bool:
    """Whether the two stand on one line."""
    return abs(middle(one)[1] - middle(other)[1]) < max(one[3], other[3]) / 2


def grown(box: Box, across: float, down: float) -> Box:
    return box[0] - across, box[1] - down, box[2] + 2 * across, box[3] + 2 * down


def scaled(box: Box, scale: float) -> Box:
    return box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale


def corners_within(box: Box, size: Size) -> tuple[int, int, int, int]:
    """Its left, top, right and bottom in whole pixels of a picture, and at least one pixel."""
    width, height = map(int, size)
    left, top = min(max(round(box[0]), 0), width - 1), min(max(round(box[1]), 0), height - 1)
    right, bottom = min(round(box[0] + box[2]), width), min(round(box[1] + box[3]), height)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def turned_size(size: Size, degrees: int) -> Size:
    return (size[1], size[0]) if degrees % 180 else size


def turned(box: Box, size: Size, degrees: int) -> Box:
    """Where the box lies once its page, of this size, is turned clockwise."""
    for _ in range(degrees % 360 // 90):
        x, y, width, height = box
        box, size = (size[1] - y - height, x, height, width), (size[1], size[0])
    return float(box[0]), float(box[1]), float(box[2]), float(box[3])
