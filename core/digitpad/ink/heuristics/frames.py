"""Bring a mark to the size, place and stroke width that the network knows."""

import cv2
import numpy as np

from digitpad.ink.framing import BOX, CENTRE, SIZE, Frames
from digitpad.ink.heuristics.marks import Mark
from digitpad.ink.heuristics.morphology import Raster, disc

FINE = 4  # lines are widened on a grid this many times finer than the frame's
# In the frame's pixels. Bolder lines are left alone; more widening would fill small loops.
THINNEST, WIDENED = 1.8, 2.1


def frame_mark(mark: Mark) -> Frames:
    size = mark.bounds.size
    pen = mark.pen * BOX / size
    ink = mark.ink
    if pen < THINNEST:
        zoom = FINE * (BOX - WIDENED + pen) / size
        ink = _resized(ink, zoom)
        if pen * FINE < 2:  # averaging has greyed so thin a line
            ink = cv2.convertScaleAbs(ink, alpha=2 / (pen * FINE))
        radius = round(FINE * (WIDENED - pen) / 2)
        ink = cv2.dilate(
            cv2.copyMakeBorder(ink, radius, radius, radius, radius, cv2.BORDER_CONSTANT),
            disc(radius),
        )
    return _centred(_resized(ink, BOX / max(ink.shape)))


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
