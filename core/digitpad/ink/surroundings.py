"""Take the desk, a frame and rules out of the thumbnail of one digit."""

import cv2
import numpy as np

from digitpad.ink.ink_framing import Raster
from digitpad.ink.strengths import CROP, FAINTEST, edges, ranked, square

SMALLEST_SHEET = 0.15  # of the picture's area
BUSY = 0.7  # the share of edges in a cluttered desk; the ink around a 0's middle has fewer
RULE = 0.92  # of the picture's side: a line so long is printed
THICKEST_RULE = 0.025  # of the longer side
STRAIGHT = 0.15  # of the side: a rule may slope or bend, but is level for so long
MANY_RULES = 3  # no digit has so many straight strokes side by side
INK_ON_RULE = 1.5  # ink is this many times stronger than the rule that it runs along


def without_desk(shades: Raster) -> Raster:
    """With paper in place of the clutter around a sheet. A plain desk is just a margin."""
    calm = (edges(cv2.medianBlur(shades, 5)) < FAINTEST).view(np.uint8)
    outlines, _ = cv2.findContours(calm, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or min(shades.shape) < CROP:
        return shades
    corners = cv2.convexHull(max(outlines, key=cv2.contourArea))
    is_sheet = cv2.fillConvexPoly(np.zeros_like(calm), corners, 1) > 0
    if (
        not SMALLEST_SHEET < is_sheet.mean() < 1 - SMALLEST_SHEET
        or calm[~is_sheet].mean() > 1 - BUSY
    ):
        return shades
    is_sheet = cv2.erode(is_sheet.view(np.uint8), square(9)) > 0
    return np.where(is_sheet, shades, ranked(shades[is_sheet], 0.5)) if is_sheet.any() else shades


def without_frame(strengths: Raster, grain: float) -> Raster:
    """Without a fine upright rectangle around all the ink, as a paint canvas has."""
    inked = (strengths > grain).view(np.uint8)
    x, y, width, height = cv2.boundingRect(inked)
    reach = round(THICKEST_RULE * max(width, height)) + 1
    if min(width, height) <= 4 * reach:
        return strengths
    box = inked[y : y + height, x : x + width]
    rows, columns = box.mean(axis=1) > RULE, box.mean(axis=0) > RULE
    sides = [np.flatnonzero(lines[:reach]) for lines in (rows, rows[::-1], columns, columns[::-1])]
    if not all(len(side) and side[-1] < reach - 1 for side in sides):
        return strengths
    top, bottom, left, right = (side[-1] + 2 for side in sides)
    inside = np.s_[y + top : y + height - bottom, x + left : x + width - right]
    cleared = np.zeros_like(strengths)
    cleared[inside] = strengths[inside]
    return cleared


def without_rules(strengths: Raster, grain: float) -> Raster:
    """Without the thin lines that cross the whole picture. The strokes that they cross stay."""
    inked = (strengths > grain).view(np.uint8)
    span = max(round(THICKEST_RULE * max(inked.shape)), 5) | 1
    rows, under_rows, row_count = _bands(inked, span)
    columns, under_columns, column_count = _bands(inked.T.copy(), span)
    is_rule = under_rows | under_columns.T | (rows & columns.T & (inked > 0))
    if not is_rule.any():
        return strengths
    strongest = INK_ON_RULE * ranked(strengths[is_rule], 0.9)
    if strongest > strengths.max() and max(row_count, column_count) < MANY_RULES:
        return strengths  # they may be the strokes of a digit that is cut close
    return np.where(is_rule & (strengths < strongest), 0, strengths)


def _bands(inked: Raster, span: int) -> tuple[Raster, Raster, int]:
    """The bands in which a thin line runs across, that line's pixels, and the number of them."""
    height, width = inked.shape
    level = np.ones((1, round(STRAIGHT * width) | 1), np.uint8)
    runs = cv2.morphologyEx(cv2.dilate(inked, np.ones((5, 3), np.uint8)), cv2.MORPH_OPEN, level)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(runs)
    labels = labels.astype(np.intp)
    _, tops, widths, heights, _ = stats[1:].T
    is_long = widths >= RULE * width
    if not is_long.any():
        return np.zeros(inked.shape, bool), np.zeros(inked.shape, bool), 0
    is_thin = inked > cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((span, 1), np.uint8))
    is_line = np.bincount(labels[is_thin], minlength=count)[1:] > widths / 2
    leaves_early = (tops == 0) | (tops + heights == height)
    bands = np.append(False, is_line & (is_long | leaves_early))[labels]
    return bands, bands & is_thin, int((is_line & is_long).sum())
