"""Cut a number out of its page: each digit for the MLP, and the whole for the recognizer."""

from math import ceil, floor
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.ink.framing import Frames
from digitpad.ink.ink_framing import EDGE, Raster, frame_ink
from digitpad.ink.layout.pieces import Bounds
from digitpad.paper import ocr
from digitpad.paper.chains import Chain
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.vocabulary import AFTER, BLANK

SPARE = 0.1  # heights: how far a digit's ink may reach beyond the finder's box
SLIVER = 0.2  # of all the ink there
FINE = 2  # a digit's ink is enlarged so, for its frame's sake
END_MARGIN, SIGN_MARGIN = 0.2, 0.9  # heights, at the ends of the recognizer's crop
ALONE_MARGIN = 1.5  # the same for the only number on a page, which has no neighbour to take in
ROOM = 0.45  # of the crop's height: the least width that a character gets


class Style(NamedTuple):
    """A way to show the recognizer a number."""

    margin: float  # heights, above and below
    stretch: float  # of its width


FIRST_STYLE = Style(0.2, 0.8)  # a narrower crop is read as well, and sooner
SECOND_STYLE = Style(0.35, 1.35)


class Cutting(NamedTuple):
    """One digit's ink."""

    frame: Frames
    bounds: Bounds


def room_at(chain: Chain, place: float) -> Bounds:
    """Where a digit lies that only the recognizer saw: between two characters, or at an end."""
    characters, width = chain.characters, 0.6 * chain.height
    left, right = (
        characters[max(floor(place), 0)],
        characters[min(ceil(place), len(characters) - 1)],
    )
    x = (left.x + right.x) / 2 + (left is right) * (width if place > 0 else -width)
    return Bounds.around((left, right))._replace(left=x - width / 2, right=x + width / 2)


def cut_digit(chain: Chain, bounds: Bounds) -> Cutting:
    """A digit's ink, without the rules and the paper behind it."""
    view, spare = chain.view, SPARE * chain.height
    rows, columns = view.within(Bounds(*np.add(bounds, (-spare, -spare, spare, spare))), stride=1)
    detail = view.pixels[rows, columns].sum(axis=2, dtype=np.float32) / 3 - BLANK
    mask = view.ink_mask(rows, columns)
    if chain.printed > 0 or mask.mean() < 0.02:  # the finder marks only what it takes for written
        mask[:] = 1
    detail *= np.sign((detail**3 * mask).sum()) * np.minimum(2 * mask, 1)  # dark ink, or light
    fine = cv2.resize(detail, None, fx=FINE, fy=FINE, interpolation=cv2.INTER_CUBIC)
    ink = _without_slivers(fine.clip(0, 255).astype(np.uint8))
    x, y, width, height = cv2.boundingRect((ink > EDGE * ink.max()).view(np.uint8))
    if height > FINE * view.zoom * bounds.height / 2:
        corners = np.array([[x, y], [x + width, y + height]]) / FINE
        corners = np.add(corners, (columns.start, rows.start)) / view.zoom
        bounds = Bounds(*np.add(corners, (view.left, view.top)).ravel().tolist())
    return Cutting(frame_ink(ink), bounds)


def _without_slivers(ink: Raster) -> Raster:
    """Small marks that run off the side belong to the neighbours."""
    faint = (ink > EDGE / 2 * ink.max()).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(faint)
    left, _, width, _, area = stats.T
    is_at_side = (left == 0) | (left + width == ink.shape[1])
    return np.where((is_at_side & (area < SLIVER * faint.sum()))[labels.astype(int)], 0, ink)


def crop_number(page: Pyramid, chain: Chain, style: Style, is_alone: bool) -> Raster:
    """What the recognizer is shown. It gets more room where a sign or a digit may be missing."""
    characters = chain.characters
    may_have_sign = characters[0].before[len(AFTER) :].sum() > 0.02
    left = SIGN_MARGIN if may_have_sign or chain.missing[0] > 0.1 else END_MARGIN
    right = SIGN_MARGIN if chain.missing[1] > 0.1 else END_MARGIN
    if is_alone:
        left = min(chain.bounds.left / chain.height + END_MARGIN, ALONE_MARGIN)
        right = min(
            (page.bounds.right - chain.bounds.right) / chain.height + END_MARGIN, ALONE_MARGIN
        )
    strip = chain.strip(left, right, style.margin)
    aspect = max(
        style.stretch * strip.length / strip.height, ROOM * (len(characters) + left + right)
    )
    return page.strip(strip, ocr.width_for(aspect), ocr.HEIGHT)
