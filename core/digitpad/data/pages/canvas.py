"""A sheet of paper as it is being filled: its layers of ink, and the truth about each thing on it.

Things are laid out upright, in pixels. The canvas turns and tilts them as a camera would.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from digitpad.data.pages.shapes import MARGIN, STEPS, Shape
from digitpad.ink.ink_framing import Raster
from digitpad.paper.vocabulary import Kind

type Points = NDArray[np.float64]  # [n, 2]

SIDE = 256  # pixels: a dozen digit heights, which is about as far as the finder sees
FAR = 99.0  # pixels from any pen's path
SUBPIXEL = 4  # bits of a line's coordinates that OpenCV takes as a fraction


@dataclass
class Label:
    digit: int
    box: Points  # its top left and bottom right corners
    height: float  # of its row
    printed: bool
    before: str | None = None
    after: str | None = None
    next: Label | None = None

    @property
    def centre(self) -> Points:
        return self.box.mean(axis=0)


@dataclass(frozen=True)
class Span:
    """A number or a run of words, as the line through its middle."""

    kind: Kind
    line: Points
    height: float


@dataclass
class Pen:
    """The distance from each pixel to this pen's path, in numbers and in everything else."""

    width: float
    numbers: NDArray[np.float32] = field(default_factory=lambda: _filled(FAR))
    rest: NDArray[np.float32] = field(default_factory=lambda: _filled(FAR))


def _filled(value: float) -> NDArray[np.float32]:
    return np.full((SIDE, SIDE), value, np.float32)


class Canvas:
    def __init__(self, rng: Generator, tilt: float) -> None:
        """`tilt` is the spread of the angle, in radians, at which the page lies."""
        self.rng = rng
        self.pens: list[Pen] = []
        self.print, self.lines, self.squares, self.shading = np.zeros((4, SIDE, SIDE), np.uint8)
        self.digits: list[Label] = []
        self.spans: list[Span] = []
        self.rules: tuple[list[Points], list[Points]] = ([], [])  # across, down
        self.crops: list[Points] = []  # if there are any, the picture ends outside these boxes
        turn, shear = rng.normal(0, tilt), rng.normal(0, min(tilt, 0.15) / 3)
        self._linear = np.array([[1, turn], [shear - turn, 1]]) / np.hypot(1, turn)
        self._depth = rng.normal(0, min(tilt, 0.15) / SIDE / 2, 2)

    def seen(self, points: ArrayLike) -> Points:
        """Where points of the layout come to lie in the picture."""
        centred = np.asarray(points, np.float64) - SIDE / 2
        return centred @ self._linear / (1 + centred @ self._depth)[..., None] + SIDE / 2

    def pen(self, width: float) -> Pen:
        self.pens.append(Pen(width))
        return self.pens[-1]

    def write(self, layer: NDArray[np.float32], shape: Shape, corners: ArrayLike) -> Points:
        """Put a shape's top left, top right and bottom left at `corners`, and give its box."""
        inner = np.maximum(np.array(shape.pixels.shape[::-1]) - 2 * MARGIN, 1)
        matrix, box = self._fit(inner, MARGIN, corners)
        (a, b, _), (c, d, _) = matrix.tolist()
        zoom = abs(a * d - b * c) ** 0.5
        if found := _warped(shape.pixels, matrix, box, MARGIN * zoom, 255):
            region, pixels = found
            distance = np.where(
                pixels < (MARGIN - 1) * STEPS, pixels * np.float32(zoom / STEPS), FAR
            )
            np.minimum(layer[region], distance - 0.4 * zoom, out=layer[region])
            rows, columns = np.nonzero(pixels < 1.5 * STEPS)
            if len(rows) and box.min() > 0 and box.max() < SIDE:
                corner = (region[1].start, region[0].start)
                return (
                    np.array(
                        [[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]], float
                    )
                    + corner
                )
        return box

    def stroke(self, layer: NDArray[np.float32], points: ArrayLike) -> None:
        """A pen's straight moves through a few points."""
        path = self.seen(points)
        left, top = np.clip(path.min(axis=0) - MARGIN, 0, SIDE).astype(int).tolist()
        right, bottom = np.clip(path.max(axis=0) + MARGIN, 0, SIDE).astype(int).tolist()
        grid = np.arange(left, right) + 0.5 + 1j * (np.arange(top, bottom)[:, None] + 0.5)
        places, region = path @ (1, 1j), layer[top:bottom, left:right]
        for start, move in zip(places, np.diff(places) + 1e-6, strict=False):
            along = ((grid - start) / move).real.clip(0, 1)
            np.minimum(region, np.abs(grid - start - along * move), out=region)

    def stamp(self, layer: Raster, ink: Raster, corners: ArrayLike) -> None:
        """As `write`, for a picture of ink that is about as large as its place."""
        matrix, box = self._fit(np.array(ink.shape[::-1]), 0, corners)
        if found := _warped(ink, matrix, box, 1, 0):
            np.maximum(layer[found[0]], found[1], out=layer[found[0]])

    def line(self, layer: Raster, points: ArrayLike, width: int = 1, shade: int = 255) -> None:
        path = ((self.seen(points) - 0.5) * 2**SUBPIXEL).astype(np.int32)
        cv2.polylines(layer, [path], False, shade, width, cv2.LINE_AA, SUBPIXEL)

    def fill(self, layer: Raster, box: Sequence[float], shade: int = 255) -> None:
        left, top, right, bottom = box
        outline = self.seen([(left, top), (right, top), (right, bottom), (left, bottom)])
        cv2.fillConvexPoly(layer, outline.astype(np.int32), shade, cv2.LINE_AA)

    def _fit(
        self, size: NDArray[np.integer], margin: int, corners: ArrayLike
    ) -> tuple[Points, Points]:
        origin, right, down = self.seen(corners)
        linear = np.stack([right - origin, down - origin], axis=1) / size
        matrix = np.column_stack([linear, origin - linear.sum(axis=1) * (margin - 0.5) - 0.5])
        outline = np.array([origin, right, down, right + down - origin])
        return matrix, np.array([outline.min(axis=0), outline.max(axis=0)])


def _warped(
    pixels: Raster, matrix: Points, box: Points, reach: float, outside: int
) -> tuple[tuple[slice, slice], Raster] | None:
    """The part of the canvas that a picture covers, and the picture there."""
    (left, top), (right, bottom) = (
        (box + np.array([[-reach], [reach + 1]])).clip(0, SIDE).astype(int).tolist()
    )
    if left >= right or top >= bottom:
        return None
    moved = matrix - [[0, 0, left], [0, 0, top]]
    warped = cv2.warpAffine(pixels, moved, (right - left, bottom - top), borderValue=outside)
    return (slice(top, bottom), slice(left, right)), np.asarray(warped, np.uint8)
