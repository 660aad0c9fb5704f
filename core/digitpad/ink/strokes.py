"""Drawings as lists of strokes, and the checks that every outside drawing passes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr

Stroke = NDArray[np.float64]  # [points, 2]: x rightward and y downward, in any units
Strokes = Sequence[Stroke]
Box = tuple[float, float, float, float]  # x, y, width, height

# Far beyond any tablet's range, and small enough that a drawing's detail survives in a float.
MAX_COORDINATE = 1e9
MAX_POINTS = 200_000
MAX_AXES = 4  # xs, ys, times and pressures
USUAL_VALUES = 6  # in a point: x, y, time, pressure and two tilts
PIXEL_ROW = 16  # a "point" with so many values is a row of a picture


class Form(Enum):
    """How a stroke's numbers are listed."""

    POINTS = auto()  # [[x, y], [x, y], ...]
    AXES = auto()  # [xs, ys] or [xs, ys, times]


def as_strokes(drawing: Iterable[Any], usual: Form | None = None) -> list[Stroke]:
    """Check strokes in either form. Further values (time, pressure) are dropped.

    `usual` is the form of the drawings that came with this one, and decides if it fits both.
    """
    with _shape_errors():
        listed = [stroke for stroke in drawing if len(stroke)]
        form = form_of(listed) or usual
        if form is None and len(listed) and len(listed[0][0]) > 2:
            raise DigitpadError(
                tr(
                    "a drawing must be a list of strokes of [x, y] points; these are so short "
                    "that they could also be [xs, ys], so give each point as [x, y] alone"
                )
            )
        strokes = [_from_axes(s) if form is Form.AXES else _from_points(s) for s in listed]
    strokes = [stroke for stroke in strokes if len(stroke)]
    if strokes:
        points = np.concatenate(strokes)
        if len(points) > MAX_POINTS:
            raise DigitpadError(
                tr(
                    "the drawing has {count:,} points; the limit is {limit:,}",
                    count=len(points),
                    limit=MAX_POINTS,
                )
            )
        if not np.abs(points).max() <= MAX_COORDINATE:  # NaN fails this comparison too
            raise DigitpadError(
                tr("a coordinate is NaN or beyond ±{limit:,.0f}", limit=MAX_COORDINATE)
            )
    return strokes


def form_of(drawing: Sequence[Any]) -> Form | None:
    """The one form that the strokes' shapes and values allow, or None if both fit."""
    with _shape_errors():
        strokes = [stroke for stroke in drawing if len(stroke)]
        if not strokes:
            return None
        axes, *other_counts = {len(stroke) for stroke in strokes}
        if other_counts or not 2 <= axes <= MAX_AXES:
            return Form.POINTS
        lengths = {len(row) for stroke in strokes for row in stroke}
        if max(lengths) > USUAL_VALUES:
            return Form.AXES
        if any(len(row) != len(stroke[0]) for stroke in strokes for row in stroke):
            return Form.POINTS
        if len(lengths) > 1:
            return Form.AXES
    try:
        return None if _may_be_axes(np.array(strokes, np.float64)) else Form.POINTS
    except TypeError, ValueError, OverflowError:  # only a point's further values may be text
        return Form.POINTS


def _may_be_axes(strokes: NDArray[np.float64]) -> bool:
    """For a few short lists of equal length: [strokes, lists, values]."""
    places, times, further = strokes[:, :2], strokes[:, 2:], strokes[..., 2:]
    are_pressures = further.size and (further > 0).all() and (further <= 1).all()
    return bool(
        strokes.shape[1] < MAX_AXES
        and (np.abs(places) <= MAX_COORDINATE).all()  # a clock's time is beyond that
        and (np.diff(times) >= 0).all()
        and not (are_pressures and np.ptp(strokes[..., :2]) > 2)
    )


@contextmanager
def _shape_errors() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, IndexError, KeyError, OverflowError) as error:
        raise DigitpadError(tr("a drawing must be a list of strokes of [x, y] points")) from error


def _from_points(points: Any) -> Stroke:
    if len(points[0]) >= PIXEL_ROW:
        raise DigitpadError(
            tr(
                "a drawing must be a list of strokes of [x, y] points, "
                "and a point here has {count:,} values; pass a picture as an array",
                count=len(points[0]),
            )
        )
    return _checked(
        points[:, :2] if isinstance(points, np.ndarray) else [point[:2] for point in points]
    )


def _from_axes(axes: Any) -> Stroke:
    return _checked(np.transpose([axes[0], axes[1]]))


def _checked(points: Any) -> Stroke:
    stroke = np.array(points, np.float64, order="C")
    if stroke.ndim != 2 or stroke.shape[1] != 2:
        raise ValueError("not a list of points")
    return stroke


def bounding_box(strokes: Strokes) -> Box:
    points = np.concatenate(strokes)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right - left, bottom - top
