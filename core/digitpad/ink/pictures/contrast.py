"""Take the paper and the lighting out of a picture, leaving how strongly each pixel is inked."""

import math

import cv2
import numpy as np
from cv2.typing import MatLike

THUMBNAIL = 320  # pixels on the long side: enough to see the light, the paper and thick lines
SMALLEST = 112  # smaller pictures are enlarged, so that a line is several pixels wide
EDGE = 8  # grey levels: a smaller step in the thumbnail is shading or grain
SPANS = (5, 11, 23, 47, 95)  # the line widths that are tried, in the thumbnail's pixels
BORDER_VOTE = 0.5  # how much the border's shade counts towards which side is paper
EVEN = 0.12  # paper whose brightness varies by less than this share is evenly lit
DARKEST_PAPER = 70  # contrast is relative to the paper, but no deeper than this, where noise rules


def square(side: int) -> MatLike:
    return np.ones((side, side), np.uint8)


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
    if (
        thumbnail.ndim == 3
        and np.ptp(thumbnail[::2, ::2].reshape(-1, 3).T.copy(), axis=0).max() < 4
    ):
        pixels, thumbnail = (cv2.extractChannel(image, 1) for image in (pixels, thumbnail))
    is_light, span = _ink_kind(thumbnail)
    if is_light:
        pixels, thumbnail = cv2.bitwise_not(pixels), cv2.bitwise_not(thumbnail)
    paper = _paper(thumbnail, span)
    paper = cv2.resize(paper, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    darkness = cv2.subtract(paper, pixels)
    if darkness.ndim == 3:
        # The strongest channel finds yellow on white, and the average keeps the noise down.
        red, green, blue = cv2.split(darkness)
        strongest = cv2.max(cv2.max(red, green), blue)
        darkness = cv2.addWeighted(strongest, 0.5, _grey(darkness), 0.5, 0)
    if not is_light:  # ink takes a share of the light, so it is as strong in a shadow
        darkness = cv2.divide(darkness, np.maximum(_grey(paper), DARKEST_PAPER), scale=255)
    zoom = math.ceil(SMALLEST / max(darkness.shape))
    if zoom > 1:
        return cv2.resize(darkness, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    return darkness


def _grey(image: MatLike) -> MatLike:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def _ink_kind(thumbnail: MatLike) -> tuple[bool, int]:
    """Whether the ink is lighter than the paper, and a span that is wider than its lines.

    Closing a picture with a square wipes out dark lines narrower than the square, and opening wipes
    out light ones. Whichever accounts for the picture's edges with the smaller squares is the ink.
    """
    grey = thumbnail
    if thumbnail.ndim == 3:
        grey = max(cv2.split(thumbnail), key=lambda c: cv2.norm(cv2.Laplacian(c, cv2.CV_16S)))
    step = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(3))
    edges = np.flatnonzero(step > EDGE)
    spans = [span for span in SPANS if span < 1.2 * min(grey.shape)] or [SPANS[0]]
    if not len(edges):
        return bool(cv2.mean(grey)[0] < DARKEST_PAPER / 2), 2 * SPANS[0] + 1
    steps = step.ravel()[edges].astype(np.float32)

    def explained(lines: int) -> list[float]:
        found = (cv2.dilate(cv2.morphologyEx(grey, lines, square(s)), square(3)) for s in spans)
        return [float(steps[image.ravel()[edges] >= 0.7 * steps].sum()) for image in found]

    dark, light = explained(cv2.MORPH_BLACKHAT), explained(cv2.MORPH_TOPHAT)
    lines_vote = (sum(light) - sum(dark)) / (sum(light) + sum(dark) + 1)
    is_small = max(grey.shape) < SMALLEST
    is_light = lines_vote + (3 if is_small else 0.3) * BORDER_VOTE * _border_vote(grey) > 0
    if is_small:
        return is_light, 2 * max(grey.shape) // 3 | 1
    found = light if is_light else dark
    span = next(s for s, edge in zip(spans, found, strict=True) if edge >= 0.95 * max(found))
    return is_light, 2 * span + 1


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
    if high - low > EVEN * high and max(thumbnail.shape) >= SMALLEST:
        # Darkness that runs off the picture is then a shadow or a desk, not ink in a tight crop.
        extended = cv2.copyMakeBorder(thumbnail, span, span, span, span, cv2.BORDER_REPLICATE)
        paper = cv2.morphologyEx(extended, cv2.MORPH_CLOSE, square(span))[span:-span, span:-span]
    # Erring dark beside the page's edge keeps its blurred outline from showing as a line.
    return cv2.erode(paper, square(3))
