"""A page at any scale and in any of its four turns."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.ink.ink_framing import Raster
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.strokes import Box

_TURNS = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


class Strip(NamedTuple):
    """A line of writing, which may slope: its middle, its length along the slope, its height."""

    x: float
    y: float
    length: float
    height: float
    slope: float = 0.0

    @property
    def bounds(self) -> Bounds:
        run = self.length / float(np.hypot(1, self.slope)) / 2
        rise = abs(self.slope) * run + self.height / 2
        return Bounds(self.x - run, self.y - rise, self.x + run, self.y + rise)


class Pyramid:
    """Places are in the pixels of the page at full size, after `turn` clockwise quarter turns."""

    def __init__(self, pixels: Raster, turn: int = 0) -> None:
        self.original, self.turn = pixels, turn
        self._levels = [np.asarray(cv2.rotate(pixels, _TURNS[turn - 1])) if turn else pixels]
        self.bounds = Bounds(0, 0, *self._levels[0].shape[1::-1])

    def turned(self, quarters: int) -> Pyramid:
        return Pyramid(self.original, (self.turn + quarters) % 4)

    def unturned(self, bounds: Bounds) -> Box:
        """The box in the page's pixels as they came."""
        _, _, width, height = self.bounds
        left, top, right, bottom = np.clip(bounds, 0, (width, height) * 2).tolist()
        right, bottom = max(left, right), max(top, bottom)
        for _ in range(self.turn):
            left, top, right, bottom = top, width - right, bottom, width - left
            width, height = height, width
        return Bounds(left, top, right, bottom).box

    def region(self, bounds: Bounds, zoom: float) -> Raster:
        """In RGB, `zoom` times as large."""
        pixels, scale = self._level(zoom)
        left, top, right, bottom = (round(side * scale) for side in bounds)
        part = pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
        size = (max(round(bounds.width * zoom), 1), max(round(bounds.height * zoom), 1))
        return _rgb(
            cv2.resize(
                part, size, interpolation=cv2.INTER_AREA if zoom < scale else cv2.INTER_CUBIC
            )
        )

    def strip(self, strip: Strip, width: int, height: int) -> Raster:
        """In RGB, set level and stretched to this size."""
        pixels, scale = self._level(height / strip.height)
        along = np.array([1, strip.slope]) / np.hypot(1, strip.slope)
        axes = np.column_stack(
            [along * strip.length / width, along[::-1] * (-1, 1) * strip.height / height]
        )
        origin = (strip.x, strip.y) - axes @ ((width - 1) / 2, (height - 1) / 2)
        matrix = np.column_stack([axes * scale, origin * scale - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return _rgb(
            cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderValue=self._paper)
        )

    @cached_property
    def _paper(self) -> list[float]:
        """The commonest colour, which fills what a crop has beyond the page."""
        step = max(self.original.shape) // 64 + 1
        return np.median(_rgb(self.original[::step, ::step]), axis=(0, 1)).tolist()

    def _level(self, zoom: float) -> tuple[Raster, float]:
        """The smallest halving that is no smaller than `zoom`, and its scale."""
        depth = 0
        while zoom <= 0.5 ** (depth + 1) and min(self._levels[depth].shape[:2]) > 1:
            if (depth := depth + 1) == len(self._levels):
                half = cv2.resize(
                    self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
                )
                self._levels.append(np.asarray(half))
        return self._levels[depth], 0.5**depth


def _rgb(pixels: np.ndarray) -> Raster:
    return np.asarray(pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB))
