"""Small tools for working on pixels."""

import math
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Raster = NDArray[Any]  # [height, width] or [height, width, 3], as OpenCV takes and gives it


@cache
def square(side: int) -> Raster:
    return np.ones((side, side), np.uint8)


@cache
def disc(radius: int) -> Raster:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (np.hypot(x, y) < radius + 0.5).astype(np.uint8)


def grey(image: Raster) -> Raster:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def runs(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The start and the end [n, 2] of each run of true values."""
    padded = np.concatenate([[False], flags, [False]])
    return np.nonzero(padded[1:] != padded[:-1])[0].reshape(-1, 2)


def shrink_factor(image: Raster, long_side: int) -> int:
    return math.ceil(max(image.shape[:2]) / long_side)


def shrink(image: Raster, long_side: int) -> Raster:
    """Average down by a whole factor, to at most `long_side` pixels."""
    factor = shrink_factor(image, long_side)
    if factor == 1:
        return image
    height, width = (max(side // factor, 1) for side in image.shape[:2])
    whole = image[: height * factor, : width * factor]  # OpenCV is far quicker without a remainder
    return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
