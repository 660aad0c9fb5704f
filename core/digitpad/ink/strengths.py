"""Take the paper and the light out of a picture of one digit, leaving how strongly it is inked."""

import math

import cv2
import numpy as np

from digitpad.ink.ink_framing import EDGE, Raster

CROP = 112  # pixels: a smaller picture is cut close around its ink, and is enlarged to this
CLOSE_CUT = 0.8  # so is one whose ink spans this share of its height
NARROW = 0.3  # a picture so narrow for its height may be all ink, with no paper beside it
BRUSH, CROP_BRUSH = 0.3, 0.67  # of the longer side: wider than any line
VOTING_SIDE = 64  # pixels: enough to see the paper's shade
FAINTEST = 9  # grey levels: weaker ink cannot be told from the paper's own marks
GRAIN = 5  # the paper's grain reaches this many times the spread of its lightest quarter


def thumbnail(pixels: Raster, side: int) -> Raster:
    """The channel with the most detail, averaged down to at most `side` pixels."""
    factor = math.ceil(max(pixels.shape[:2]) / side)
    height, width = (max(length // factor, 1) for length in pixels.shape[:2])
    if factor > 1:  # OpenCV is far quicker without a remainder
        whole = pixels[: height * factor, : width * factor]
        pixels = cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)
    if pixels.ndim == 2:
        return pixels
    return cv2.extractChannel(pixels, int(np.argmax(cv2.meanStdDev(edges(pixels))[1])))


def is_crop(shades: Raster) -> bool:
    return max(shades.shape) < CROP


def _is_narrow(shades: Raster) -> bool:
    return shades.shape[1] < NARROW * shades.shape[0]


def is_light_ink(shades: Raster) -> bool:
    """In a crop the border is paper. Elsewhere ink is what departs from the shade around it."""
    if not is_crop(shades) and not _is_narrow(shades):
        small = thumbnail(shades, VOTING_SIDE)
        departure = small.astype(np.float32) - cv2.medianBlur(small, VOTING_SIDE // 2 + 1)
        # Ink is narrow and has sharp edges, unlike a lamp's bright spot.
        departure = departure - cv2.blur(departure, (VOTING_SIDE // 4, VOTING_SIDE // 4))
        votes = departure**3 * edges(departure)
        if abs(votes.sum()) > np.abs(votes).sum() / 2:
            return bool(votes.sum() > 0)
    border = np.concatenate([shades[0], shades[-1], shades[:, 0], shades[:, -1]])
    corners = shades[[0, 0, -1, -1], [0, -1, 0, -1]]
    low, high, _, _ = cv2.minMaxLoc(shades)
    return bool((2 * border.mean() + corners.mean()) / 3 < (low + high) / 2)


def ink_strengths(shades: Raster) -> tuple[Raster, Raster]:
    """For dark ink: 0 on paper to 255 for black on white, and the same of the margins.

    A closing wipes out the lines and leaves the paper with its shadows; the difference is the ink.
    Darkness that runs along the border is a margin: a desk, a frame or a strip of the screen.
    """
    span = round((CROP_BRUSH if is_crop(shades) else BRUSH) * max(shades.shape)) | 1
    whole = cv2.subtract(cv2.morphologyEx(shades, cv2.MORPH_CLOSE, square(span)), shades)
    if is_crop(shades):
        zoom = math.ceil(CROP / max(shades.shape))
        whole = cv2.resize(whole, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        return whole, np.zeros_like(whole)
    extended = cv2.copyMakeBorder(shades, span, span, span, span, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(extended, cv2.MORPH_CLOSE, square(span))[span:-span, span:-span]
    inner = cv2.subtract(paper, shades)
    margins = cv2.subtract(whole, inner)
    if _is_narrow(shades):
        margins[:] = 0
    elif _is_cut_close(inner > EDGE * whole.max()):
        margins[:, margins.min(axis=0) < FAINTEST] = 0  # leaves only strips of the full height
    return cv2.subtract(whole, margins), margins


def _is_cut_close(solid: Raster) -> bool:
    """Then a stroke may run along the border, as the top of a 7 does."""
    return bool(solid.any(axis=1).mean() > CLOSE_CUT and solid.any(axis=0).mean() > CLOSE_CUT**2)


def grain_of(strengths: Raster) -> tuple[int, float]:
    """The usual strength of bare paper, and how far above that it hardly reaches."""
    if _is_narrow(strengths):
        return 0, FAINTEST
    sample = strengths[::3, ::3]
    usual = ranked(sample, 0.25)
    return usual, max(GRAIN * (usual - ranked(sample, 0.05)), FAINTEST)


def ranked(values: Raster, share: float) -> int:
    """The value that this share of them lie below."""
    rank = int(share * values.size)
    return int(np.partition(values, rank, axis=None)[rank])


def edges(pixels: Raster) -> Raster:
    """How far the shade changes around each pixel."""
    return cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3))


def square(side: int) -> Raster:
    return np.ones((side, side), np.uint8)
