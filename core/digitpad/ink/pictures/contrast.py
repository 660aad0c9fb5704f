"""Take the paper and the lighting out of a picture, leaving how strongly each pixel is inked."""

import math
from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

THUMBNAIL = 320  # pixels on the long side: enough to see the light, the paper and thick lines
SMALL = 112  # a smaller picture is a crop, and is enlarged so that its lines are some pixels wide
EDGE = 8  # grey levels: a smaller step in the thumbnail is shading or grain
SPANS = (5, 11, 23, 47)  # the line widths that are tried, in the thumbnail's pixels
MOST_EDGES = 0.8  # the lines' width is the span that accounts for this share of their edges
# How much a dark border argues for light ink. In a crop it is the best evidence that there is.
BORDER_VOTE, CROP_BORDER_VOTE = 0.1, 1.5
EVEN = 0.12  # paper whose brightness varies by less than this share is evenly lit
DARKEST_PAPER = 70  # contrast is relative to the paper, but no deeper than this, where noise rules
COLOURLESS = 4  # grey levels: channels that differ by less are one channel


def square(side: int) -> MatLike:
    return np.ones((side, side), np.uint8)


@cache
def disc(radius: int) -> MatLike:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (np.hypot(x, y) < radius + 0.5).astype(np.uint8)


def shrink_factor(image: MatLike, long_side: int) -> int:
    return math.ceil(max(image.shape[:2]) / long_side)


def shrink(image: MatLike, long_side: int) -> MatLike:
    """Average down by a whole factor, to at most `long_side` pixels."""
    factor = shrink_factor(image, long_side)
    if factor == 1:
        return image
    height, width = (max(side // factor, 1) for side in image.shape[:2])
    whole = image[: height * factor, : width * factor]  # OpenCV is far quicker without a remainder
    return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA)


def ink_strength(pixels: MatLike) -> MatLike:
    """0 for paper to 255 for full ink, whatever their colours. Small pictures come back larger."""
    thumbnail = shrink(pixels, THUMBNAIL)
    if thumbnail.ndim == 3 and _is_colourless(thumbnail):
        pixels, thumbnail = _grey(pixels), _grey(thumbnail)
    is_light, span = _ink_kind(thumbnail)
    if is_light:
        pixels, thumbnail = cv2.bitwise_not(pixels), cv2.bitwise_not(thumbnail)
    paper = cv2.resize(_paper(thumbnail, span), pixels.shape[1::-1])
    darkness = cv2.subtract(paper, pixels)
    if darkness.ndim == 3:
        # The strongest channel finds yellow on white, and the average keeps the noise down.
        red, green, blue = cv2.split(darkness)
        strongest = cv2.max(cv2.max(red, green), blue)
        darkness = cv2.addWeighted(strongest, 0.5, _grey(darkness), 0.5, 0)
    if not is_light:  # ink takes a share of the light, so it is as strong in a shadow
        darkness = cv2.divide(darkness, np.maximum(_grey(paper), DARKEST_PAPER), scale=255)
    zoom = math.ceil(SMALL / max(darkness.shape))
    if zoom > 1:
        return cv2.resize(darkness, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    return darkness


def _grey(image: MatLike) -> MatLike:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def _is_colourless(image: MatLike) -> bool:
    red, *others = cv2.split(image)
    return all(cv2.norm(red, other, cv2.NORM_INF) < COLOURLESS for other in others)


def _ink_kind(thumbnail: MatLike) -> tuple[bool, int]:
    """Whether the ink is lighter than the paper, and a span that is wider than its lines.

    Closing a picture with a square wipes out dark lines narrower than the square, and opening wipes
    out light ones. Whichever accounts for the picture's edges with the smaller squares is the ink.
    The edge of a shadow or of the page has no other side, so neither accounts for it.
    """
    grey = thumbnail
    if thumbnail.ndim == 3:
        grey = max(cv2.split(thumbnail), key=lambda c: cv2.norm(cv2.Laplacian(c, cv2.CV_16S)))
    step = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(3))
    edges = np.flatnonzero(step > EDGE)
    if not len(edges):
        return cv2.mean(grey)[0] < DARKEST_PAPER, 2 * SPANS[0] + 1
    steps = step.ravel()[edges].astype(np.float32)
    spans = np.array([span for span in SPANS if span < 0.8 * max(grey.shape)] or SPANS[:1])

    def explained(lines: int) -> NDArray[np.float32]:
        """For each span, the sum of the squared steps at the edges that it accounts for."""
        found = [cv2.dilate(cv2.morphologyEx(grey, lines, square(s)), square(3)) for s in spans]
        return np.array([image.ravel()[edges] >= 0.7 * steps for image in found]) @ steps**2

    dark, light = explained(cv2.MORPH_BLACKHAT), explained(cv2.MORPH_TOPHAT)
    for_dark, for_light = (np.diff(edges, prepend=0) @ spans**-1.5 for edges in (dark, light))
    lines_vote = (for_light - for_dark) / (for_light + for_dark + 1)
    if max(grey.shape) < SMALL:
        is_light = lines_vote + CROP_BORDER_VOTE * _border_vote(grey) > 0
        return bool(is_light), 2 * max(grey.shape) // 3 | 1
    is_light = lines_vote + BORDER_VOTE * _border_vote(grey) > 0
    # What the wrong kind of line accounts for too, such as the corner of a page, is no evidence.
    found = light if is_light else dark
    gains = np.diff(found, prepend=0) * np.minimum(1, 11 / spans)
    span = spans[np.argmax(gains.cumsum() >= MOST_EDGES * gains.sum())]
    return bool(is_light), 2 * max(int(span), 7) + 1


def _border_vote(grey: MatLike) -> float:
    """From 1 if the border is the picture's darkest shade to -1 if it is the lightest."""
    low, high, _, _ = cv2.minMaxLoc(grey)
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    corners = grey[[0, 0, -1, -1], [0, -1, 0, -1]]
    shade = (2 * float(border.mean()) + float(corners.mean())) / 3
    return (low + high - 2 * shade) / (high - low)


def _paper(thumbnail: MatLike, span: int) -> MatLike:
    """The picture as it would be without its dark lines."""
    paper = cv2.morphologyEx(thumbnail, cv2.MORPH_CLOSE, square(span))
    low, high, _, _ = cv2.minMaxLoc(_grey(paper))
    is_crop = max(thumbnail.shape) < SMALL
    if high - low > EVEN * high and not (is_crop and np.mean(_grey(paper) > 0.9 * high) > 0.7):
        # Darkness that runs off the picture is then a shadow or a desk, not ink in a tight crop.
        extended = cv2.copyMakeBorder(thumbnail, span, span, span, span, cv2.BORDER_REPLICATE)
        paper = cv2.morphologyEx(extended, cv2.MORPH_CLOSE, square(span))[span:-span, span:-span]
    # Erring dark beside the page's edge keeps its blurred outline from showing as a line.
    return cv2.erode(paper, square(3))
