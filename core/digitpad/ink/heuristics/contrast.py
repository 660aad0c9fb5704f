"""Take the paper and the lighting out of a picture, leaving how strongly each pixel is inked."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.heuristics.morphology import Raster, grey, shrink, shrink_factor, square

THUMBNAIL = 320  # pixels on the long side: enough to see the light, the paper and thick lines
SMALL = 112  # a smaller picture is a crop, and is enlarged so that its lines are some pixels wide
EDGE = 8  # grey levels: a smaller step in the thumbnail is shading or grain
SPANS = np.array([5, 11, 23, 47])  # line widths, in the thumbnail's pixels, that vote on the ink
THIN, FAT = 15, 95  # in the same pixels: wider than any pen's line, and than any brush's
# How much a dark border argues for light ink. In a crop it is the best evidence that there is.
BORDER_VOTE, CROP_BORDER_VOTE = 0.1, 1.5
CALM, CALM_SPAN = 0.4, 11  # under a line, so many pixels vary by less than this share of its edge
DOUBT = 0.001  # lines that account for much less of the edges' weight leave it to the border
CERTAIN = 0.95  # a vote that needs no second look
EVEN = 0.12  # paper whose brightness varies by less than this share is evenly lit
CROP_PAPER = 0.7  # where ink may be broad, it is enough if this share of the paper is even
DARKEST_PAPER = 70  # contrast is relative to the paper, but no deeper than this, where noise rules
BOLD = 0.75  # the share of ink in lines three pixels wide, above which a thumbnail is enough
PAINTED = 4  # thumbnails a side: a larger picture may hold writing too fine for one to show
COLOURLESS = 4  # grey levels: channels that differ by less are one channel
OPPOSED = -0.15  # a channel that follows the sharpest by less would undo it
FAINTEST_BRUSH = 30  # grey levels: a broad shape with less contrast is shading
SHARP = 0.25  # of its depth: how far a broad stroke's edge falls within seven pixels
OUTLINED = 0.85  # the share of a broad stroke's outline that is so sharp; a shadow's is not
FLAT = 0.97  # of the brightest: paper so uniform is a scan's or a screen's, and has no shadows
DEEPEST_SHADOW = 0.62  # the share of the light that a shadow takes, at most
FLUSH = 0.4  # a shape with more of its outline on the picture's border is a desk or a margin
_LIGHT = np.arange(256, dtype=np.uint8).clip(DARKEST_PAPER)


@dataclass(frozen=True)
class Sheet:
    """A picture parted into ink and what lies under it. Light ink on dark is turned around."""

    strength: Raster  # [height, width]: 0 for paper to 255 for full ink
    relief: Raster  # a thumbnail, on the same scale, of the edges that remain without the ink


def sheets(pixels: Raster) -> Iterator[Sheet]:
    """The picture with its likelier ink, dark or light, and then with the other if in any doubt."""
    thumbnail = shrink(pixels, THUMBNAIL)
    if thumbnail.ndim == 3 and _is_colourless(thumbnail):
        pixels, thumbnail = grey(pixels), grey(thumbnail)
    shades = thumbnail
    if thumbnail.ndim == 3:
        channel, is_opposed = _sharpest_channel(thumbnail)
        shades = cv2.extractChannel(thumbnail, channel)
        if is_opposed:
            pixels, thumbnail = cv2.extractChannel(pixels, channel), shades
    vote = _light_ink_vote(shades)
    yield _sheet(pixels, thumbnail, is_light=vote > 0)
    if abs(vote) < CERTAIN and not _is_crop(thumbnail):
        yield _sheet(pixels, thumbnail, is_light=vote <= 0)


def _sheet(pixels: Raster, thumbnail: Raster, *, is_light: bool) -> Sheet:
    """A small picture's ink comes back enlarged."""
    thumbnail = cv2.bitwise_not(thumbnail) if is_light else thumbnail
    small_paper = _paper(thumbnail)
    strength, relief, paper = _darkness(thumbnail, small_paper), _fall(small_paper, 3), small_paper
    factor = shrink_factor(pixels, THUMBNAIL)
    if factor > PAINTED or (factor > 1 and not _is_plain_and_bold(strength, relief)):
        paper = cv2.resize(small_paper, pixels.shape[1::-1])
        strength = _darkness(cv2.bitwise_not(pixels) if is_light else pixels, paper)
    if not is_light:
        strength, relief = _in_full_light(strength, paper), _in_full_light(relief, small_paper)
    if (zoom := math.ceil(SMALL / max(strength.shape))) > 1:
        strength = cv2.resize(strength, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    return Sheet(strength, relief)


def _is_plain_and_bold(strength: Raster, relief: Raster) -> bool:
    """Whether a thumbnail shows all there is, as in most drawings from a paint program."""
    bold = cv2.morphologyEx(strength, cv2.MORPH_OPEN, square(3))
    return cv2.mean(bold)[0] > BOLD * (cv2.mean(strength)[0] + 4 * cv2.mean(relief)[0])


def _darkness(pixels: Raster, paper: Raster) -> Raster:
    darkness = cv2.subtract(paper, pixels)
    if darkness.ndim == 2:
        return darkness
    # The strongest channel finds yellow on white, and the average keeps the noise down.
    red, green, blue = cv2.split(darkness)
    return cv2.addWeighted(cv2.max(cv2.max(red, green), blue), 0.5, grey(darkness), 0.5, 0)


def _fall(image: Raster, span: int) -> Raster:
    """The most that the shade changes within `span` pixels around each."""
    return _darkness(cv2.erode(image, square(span)), cv2.dilate(image, square(span)))


def _in_full_light(darkness: Raster, paper: Raster) -> Raster:
    """Dark ink takes a share of the light, so by that measure it is as strong in a shadow."""
    return cv2.divide(darkness, cv2.LUT(grey(paper), _LIGHT), scale=255)


def _is_colourless(image: Raster) -> bool:
    red, *others = cv2.split(image)
    return all(cv2.norm(red, other, cv2.NORM_INF) < COLOURLESS for other in others)


def _sharpest_channel(image: Raster) -> tuple[int, bool]:
    """The one with the most detail, and whether another has it the other way, as red on green."""
    detail = cv2.Laplacian(image, cv2.CV_32F).reshape(-1, 3)
    agreement = detail.T @ detail
    channel = int(agreement.diagonal().argmax())
    return channel, bool(agreement[channel].min() < OPPOSED * agreement[channel, channel])


def _light_ink_vote(shades: Raster) -> float:
    """About 1 if the ink is surely lighter than the paper, and about -1 if it is surely darker.

    Closing a picture with a square wipes out dark lines narrower than the square, and opening wipes
    out light ones. Whichever leaves calm paper in place of more edges, with smaller squares, is the
    ink. Neither does so for the edge of a shadow, or for the things around the page.
    """
    step = cv2.morphologyEx(shades, cv2.MORPH_GRADIENT, square(3))
    edges = np.flatnonzero(step > EDGE)
    if not len(edges):
        return 1 if cv2.mean(shades)[0] < DARKEST_PAPER else -1
    steps = step.ravel()[edges].astype(np.float32)
    spans = SPANS[: max(np.searchsorted(SPANS, 0.8 * max(shades.shape)), 1)]

    def evidence(wipe: int) -> float:
        """The squared steps at the edges accounted for, counting less for each larger square."""
        explained = np.zeros(len(edges), np.float32)
        for span in spans[::-1].tolist():
            wiped = cv2.morphologyEx(shades, wipe, square(span))
            left = cv2.morphologyEx(wiped, cv2.MORPH_GRADIENT, square(CALM_SPAN)).ravel()[edges]
            explained[left < CALM * steps] = span**-1.5
        return float(explained @ steps**2)

    dark, light = evidence(cv2.MORPH_CLOSE), evidence(cv2.MORPH_OPEN)
    lines_vote = (light - dark) / (light + dark + DOUBT * float(steps @ steps))
    weight = CROP_BORDER_VOTE if _is_crop(shades) else BORDER_VOTE
    return lines_vote + weight * _border_vote(shades)


def _is_crop(thumbnail: Raster) -> bool:
    return thumbnail.shape[0] * thumbnail.shape[1] < SMALL**2


def _border_vote(shades: Raster) -> float:
    """From 1 if the border is the picture's darkest shade to -1 if it is the lightest."""
    low, high, _, _ = cv2.minMaxLoc(shades)
    border = np.concatenate([shades[0], shades[-1], shades[:, 0], shades[:, -1]])
    corners = shades[[0, 0, -1, -1], [0, -1, 0, -1]]
    shade = (2 * float(border.mean()) + float(corners.mean())) / 3
    return (low + high - 2 * shade) / (high - low)


def _paper(thumbnail: Raster) -> Raster:
    """The picture as it would be without its dark lines."""
    widest = min(FAT, 2 * max(thumbnail.shape) // 3 | 1)
    if _is_crop(thumbnail):
        paper = _closed(thumbnail, widest, CROP_PAPER)
    else:
        paper = _closed(thumbnail, THIN, 1)
        if np.ptp(grey(paper)) > FAINTEST_BRUSH:
            bare = _closed(thumbnail, widest, CROP_PAPER)
            cv2.copyTo(bare, _broad_strokes(thumbnail, paper, bare), paper)
    # Erring dark beside the page's edge keeps its blurred outline from showing as a line.
    return cv2.erode(paper, square(3))


def _closed(thumbnail: Raster, span: int, even_share: float) -> Raster:
    """Without the dark shapes that are narrower than `span`."""
    paper = cv2.morphologyEx(thumbnail, cv2.MORPH_CLOSE, square(span))
    shades = grey(paper)
    if np.count_nonzero(shades >= (1 - EVEN) * shades.max()) >= even_share * shades.size:
        return paper
    # In uneven light, darkness that runs off the picture is a shadow or a desk, not cropped ink.
    extended = cv2.copyMakeBorder(thumbnail, span, span, span, span, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(extended, cv2.MORPH_CLOSE, square(span))[span:-span, span:-span]


def _broad_strokes(thumbnail: Raster, paper: Raster, bare: Raster) -> Raster:
    """A mask of the shapes that `paper` keeps and `bare` does not, unless they are shadows."""
    left_over = _darkness(paper, bare)
    _, depth, _, (x, y) = cv2.minMaxLoc(left_over)
    if depth < FAINTEST_BRUSH:
        return np.zeros_like(left_over)
    is_flat = np.mean(grey(bare) > FLAT * grey(bare).max()) > CROP_PAPER
    may_be_shadow = not is_flat and depth < DEEPEST_SHADOW * grey(bare)[y, x]
    is_dark = (_darkness(thumbnail, bare) > depth / 2).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_dark)
    is_rim = cv2.erode(is_dark, square(3), borderValue=0) < is_dark
    is_inner = np.pad(np.ones_like(is_rim[2:, 2:]), 1)
    is_sharp = _fall(thumbnail, 7) > (SHARP if may_be_shadow else SHARP / 2) * depth
    is_sharp &= _fall(bare, 5) < depth / 3  # or the closing has cut the shape out of a larger one

    def count(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
        """For each shape."""
        return np.bincount(labels[flags].astype(np.intp), minlength=len(stats))

    rim, inner = count(is_rim), count(is_rim & is_inner)
    is_stroke = (
        (count(left_over > depth / 2) > THIN**2)
        & (inner > (0.98 if may_be_shadow else 1 - FLUSH) * rim)
        & (count(is_rim & is_inner & is_sharp) > (0.98 if may_be_shadow else OUTLINED) * inner)
    )
    return cv2.dilate(is_stroke[labels.astype(np.intp)].view(np.uint8), square(THIN))
