"""Drawings as lists of strokes, and the checks that every outside drawing passes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError

Stroke = NDArray[np.float64]  # [points, 2]: x rightward and y downward, in any units
Strokes = Sequence[Stroke]
Box = tuple[float, float, float, float]  # x, y, width, height

# Far beyond any tablet's range, and small enough that a drawing's detail survives in a float.
MAX_COORDINATE = 1e9
MAX_POINTS = 200_000


def as_strokes(drawing: Iterable[Any]) -> list[Stroke]:
    """Check strokes of `[x, y]` points. Further values (time, pressure) are dropped."""
    try:
        strokes = [_as_stroke(stroke) for stroke in drawing if len(stroke)]
    except (TypeError, ValueError, IndexError, KeyError, OverflowError) as error:
        raise DigitpadError("a drawing must be a list of strokes of [x, y] points") from error
    if strokes:
        points = np.concatenate(strokes)
        if len(points) > MAX_POINTS:
            raise DigitpadError(
                f"the drawing has {len(points):,} points; the limit is {MAX_POINTS:,}"
            )
        if not np.abs(points).max() <= MAX_COORDINATE:  # NaN fails this comparison too
            raise DigitpadError(f"a coordinate is NaN or beyond ±{MAX_COORDINATE:,.0f}")
    return strokes


def _as_stroke(points: Any) -> Stroke:
    stroke = np.array(
        points[:, :2] if isinstance(points, np.ndarray) else [point[:2] for point in points],
        dtype=np.float64,
    )
    if stroke.ndim != 2 or stroke.shape[1] != 2:
        raise ValueError("not a list of points")
    return stroke


def bounding_box(strokes: Strokes) -> Box:
    points = np.concatenate(strokes)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right - left, bottom - top
