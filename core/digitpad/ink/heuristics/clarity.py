"""How much a mark looks like a digit on paper, and not like a part of some other thing.

Clarity is in log-odds: nearly all handwriting is above 0, and nearly all clutter below. The weights
come from a logistic regression on the marks of written pages and of other photos.
"""

import math

import cv2
import numpy as np

from digitpad.ink.heuristics.contrast import Sheet
from digitpad.ink.heuristics.frames import frame_mark
from digitpad.ink.heuristics.marks import Mark
from digitpad.ink.heuristics.morphology import Raster
from digitpad.ink.layout.grouping import Scorer

# Each measure's usual value in handwriting, and what a factor of e above that adds to clarity.
RELIEF = 0.015, -1.5  # edges in the paper under it, as a share of its strength
CROWDING = 0.07, -1.3  # other ink and grain around it, likewise
BUSTLE = 0.06, -0.9  # both of them in the whole picture
LENGTH = 11.0, 1.6  # its size in pen widths
BULGE = 1.37, -4.5  # its broadest place in pen widths
BREADTH = 1.0, -1.3  # its width in heights
HEIGHT = 0.18, 1.0  # as a share of the picture's
FILLED = 0.55, -12.0  # the share of its box that is ink; only more than this counts
DOUBT = 0.4, -1.2  # how far the network's top probability is from 1
USUAL = 1.7  # the clarity of a mark with all those values
WINDING = 2.0  # the line of a string of digits is this many times longer than the string
AT_BORDER = -1.8
SLIGHT = 0.01  # a share below this makes no more difference
HOPELESS = -7.0  # the network cannot redeem a less clear mark
OBVIOUS = 2.5  # nor is it needed if every mark is clearer than this
TAKEN_ON_TRUST = 0.05  # the doubt when the network is not asked


def clarities(marks: list[Mark], sheet: Sheet, scorer: Scorer | None) -> dict[Mark, float]:
    bustle = cv2.mean(sheet.strength)[0] + 4 * cv2.mean(sheet.relief)[0]
    found = {mark: _by_looks(mark, sheet, bustle) for mark in marks}
    # Any straight line reads as a 1, so the network's word on it is worth nothing.
    asked = [mark for mark in marks if found[mark] > HOPELESS and not mark.is_straight]
    doubts = [TAKEN_ON_TRUST] * len(asked)
    if scorer and asked and min(found.values()) < OBVIOUS:
        doubts = (1 - scorer(np.stack([frame_mark(mark) for mark in asked])).max(axis=1)).tolist()
    for mark, doubt in zip(asked, doubts, strict=True):
        found[mark] += _odds(min(doubt + SLIGHT, DOUBT[0]), *DOUBT)
    return found


def _odds(value: float, usual: float, weight: float) -> float:
    return weight * math.log(value / usual)


def _by_looks(mark: Mark, sheet: Sheet, bustle: float) -> float:
    bounds, shape = mark.bounds, sheet.strength.shape

    def surroundings(image: Raster, share: float) -> Raster:
        """The mark's box, widened by a share of its size."""
        zoom = max(image.shape) / max(shape)
        reach = share * bounds.size + 6 * max(shape) / max(sheet.relief.shape)
        left, top = (max(int((edge - reach) * zoom), 0) for edge in bounds[:2])
        right, bottom = (int((edge + reach) * zoom) + 1 for edge in bounds[2:])
        return image[top:bottom, left:right]

    around = surroundings(sheet.strength, 0.7)
    crowding = max(cv2.mean(around)[0] / mark.strength - mark.area / around.size, 0)
    relief = cv2.mean(surroundings(sheet.relief, 0.3))[0] / mark.strength
    padded = cv2.copyMakeBorder(mark.solid, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    broadest = 2 * float(cv2.distanceTransform(padded, cv2.DIST_L2, 3).max())
    # Digits that run together are wide, and bulge where they meet.
    is_string = bounds.width > max(bounds.height, LENGTH[0] * mark.pen)
    is_winding = is_string and mark.area / mark.pen > WINDING * bounds.width
    filled = 0 if mark.is_straight else mark.area / mark.solid.size
    return (
        USUAL
        + _odds(relief + SLIGHT, *RELIEF)
        + _odds(crowding + SLIGHT, *CROWDING)
        + _odds(max(bustle / mark.strength - mark.area / sheet.strength.size, SLIGHT), *BUSTLE)
        + _odds(min(bounds.size / mark.pen, 16), *LENGTH)
        + _odds(max(broadest / (mark.pen + 1), 1.2), *BULGE) / (2 if is_winding else 1)
        + (0 if is_winding else _odds(max(bounds.width / bounds.height, 1), *BREADTH))
        + _odds(bounds.height / shape[0], *HEIGHT)
        + _odds(max(filled, FILLED[0]), *FILLED)
        + AT_BORDER * mark.touches_border(shape)
    )
