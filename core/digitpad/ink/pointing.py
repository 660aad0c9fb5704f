"""Which stroke, or which box, a pointer is on."""

from collections.abc import Sequence

import numpy as np

from digitpad.ink.strokes import Box, Stroke, Strokes

Point = tuple[float, float]


def stroke_at(strokes: Strokes, point: Point, reach: float) -> int | None:
    """The index of the nearest stroke that passes within `reach` of the point."""
    distances = [_distance(stroke, point) for stroke in strokes]
    return int(np.argmin(distances)) if distances and min(distances) <= reach else None


def box_at(boxes: Sequence[Box], point: Point, reach: float = np.inf) -> int | None:
    """The index of the nearest box within `reach`. Where boxes overlap, the middle decides."""
    if not boxes:
        return None
    corners, sizes = np.hsplit(np.array(boxes, float), 2)
    from_middle = np.abs(corners + sizes / 2 - point)
    from_edge = np.hypot(*np.maximum(from_middle - sizes / 2, 0).T)
    nearest = int(np.lexsort((np.hypot(*from_middle.T), from_edge))[0])
    return nearest if from_edge[nearest] <= reach else None


def middle(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def _distance(stroke: Stroke, point: Point) -> float:
    """To the lines between the points, which lie far apart where the pen moved fast."""
    moves = np.diff(stroke, axis=0, append=stroke[-1:])
    offsets = point - stroke
    along = (offsets * moves).sum(axis=1) / np.maximum((moves**2).sum(axis=1), 1e-12)
    return float(np.hypot(*(offsets - np.clip(along, 0, 1)[:, None] * moves).T).min())
