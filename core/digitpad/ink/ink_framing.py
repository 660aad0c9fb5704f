"""Bring a picture of one digit's ink to MNIST's size, place and pen width."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import BOX, CENTRE, SIZE, Frames

Raster = NDArray[Any]  # [height, width], as OpenCV takes and gives it

FINE = 4  # lines are widened on a grid this many times finer than the frame's
# In the frame's pixels. Bolder lines are left alone; more widening would fill small loops.
THINNEST, WIDENED = 1.8, 2.1
# Of the strongest ink: where the paper's grain ends, a line's edge lies, and its middle begins.
GRAIN, EDGE, MIDDLE = 0.08, 0.42, 0.9
SOLID = 128  # that edge's level in a frame


def frame_ink(strengths: Raster) -> Frames:
    """One digit's ink, as bytes [height, width] that are bright on 0, as a frame [28, 28].

    The ink may be faint and have a margin. Without any, the frame is empty.
    """
    strongest = int(strengths.max(initial=0))
    if not strongest:
        return np.zeros((SIZE, SIZE), np.uint8)
    ink = cv2.LUT(strengths, _levels(strongest))
    solid = (ink >= SOLID).view(np.uint8)
    x, y, width, height = cv2.boundingRect(solid)
    ink, size = ink[y : y + height, x : x + width], max(width, height)
    pen = pen_width(solid) * BOX / size
    if pen < THINNEST:
        ink = _resized(ink, FINE * (BOX - WIDENED + pen) / size)
        if pen * FINE < 2:  # averaging has greyed so thin a line
            ink = cv2.convertScaleAbs(ink, alpha=2 / (pen * FINE))
        radius = round(FINE * (WIDENED - pen) / 2)
        padded = cv2.copyMakeBorder(ink, radius, radius, radius, radius, cv2.BORDER_CONSTANT)
        ink = cv2.dilate(padded, _disc(radius))
    return _centred(_resized(ink, BOX / max(ink.shape)))


def pen_width(solid: Raster) -> float:
    """Of the lines in a mask: a ribbon's area is its width times half its perimeter."""
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    perimeter = sum(cv2.arcLength(contour, closed=True) for contour in contours)
    # Steps make an outline a twentieth longer, and it runs through the outer pixels' middles.
    return 2 * cv2.countNonZero(solid) / (0.95 * perimeter + 3)


@cache
def _levels(strongest: int) -> Raster:
    shares = np.arange(256) / strongest
    return np.interp(shares, (GRAIN, EDGE, MIDDLE), (0, SOLID, 255)).astype(np.uint8)


@cache
def _disc(radius: int) -> Raster:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (np.hypot(x, y) < radius + 0.5).astype(np.uint8)


def _resized(ink: Raster, zoom: float) -> Raster:
    height, width = (max(round(side * zoom), 1) for side in ink.shape)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    return cv2.resize(ink, (width, height), interpolation=method)


def _centred(ink: Raster) -> Frames:
    """Move by whole pixels, as MNIST does, which keeps the lines sharp."""
    moments = cv2.moments(ink)
    height, width = ink.shape
    mass = moments["m00"] or 1
    left = min(max(round(CENTRE - moments["m10"] / mass), 0), SIZE - width)
    top = min(max(round(CENTRE - moments["m01"] / mass), 0), SIZE - height)
    frame = np.zeros((SIZE, SIZE), np.uint8)
    frame[top : top + height, left : left + width] = ink
    return frame
