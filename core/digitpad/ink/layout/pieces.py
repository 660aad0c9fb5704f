"""A piece is ink that stays together: one stroke, or one connected mark in a picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.strokes import Box

OUTLINE_POINTS = 48  # enough to measure a gap to within a pen's width


class Placed(Protocol):
    @property
    def bounds(self) -> Bounds: ...


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, pieces: Iterable[Placed]) -> Bounds:
        lefts, tops, rights, bottoms = zip(*[piece.bounds for piece in pieces], strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.right - self.left, self.bottom - self.top)

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def box(self) -> Box:
        return self.left, self.top, self.width, self.height

    def gaps(self, other: Bounds) -> tuple[float, float]:
        """The clear space across and down between two boxes; negative where they overlap."""
        return (
            max(self.left, other.left) - min(self.right, other.right),
            max(self.top, other.top) - min(self.bottom, other.bottom),
        )


@dataclass(eq=False)
class Piece:
    bounds: Bounds

    def path(self) -> NDArray[np.floating]:
        """A line [points, 2] that runs along the ink."""
        raise NotImplementedError

    @cached_property
    def outline(self) -> NDArray[np.complex128]:
        """Evenly spaced points of the path, as x + iy."""
        points = np.ascontiguousarray(self.path(), np.float64).view(np.complex128)[:, 0]
        travelled = np.zeros(len(points))
        np.cumsum(np.abs(points[1:] - points[:-1]), out=travelled[1:])
        return np.interp(_SHARES * travelled[-1], travelled, points)

    def distance(self, other: Piece) -> float:
        return float(np.abs(self.outline[:, None] - other.outline).min())


_SHARES = np.linspace(0, 1, OUTLINE_POINTS)


def typical(sizes: Sequence[float]) -> float:
    """The median with each size counted by its own length, so that many specks don't move it."""
    remaining = sum(sizes) / 2
    for size in sorted(sizes, reverse=True):
        remaining -= size
        if remaining <= 0:
            return size
    return 0.0
