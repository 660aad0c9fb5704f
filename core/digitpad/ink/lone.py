"""Frame the picture of a lone digit, which needs none of the page reader's models."""

import cv2
import numpy as np

from digitpad.ink.digit_ink import (
    NEAR,
    SPECK,
    DigitInk,
    Mark,
    covered,
    find_digit,
    find_marks,
    window,
)
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.ink.ink_framing import EDGE, Raster, frame_ink, pen_width
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.layout.several import are_several
from digitpad.ink.pictures import Page
from digitpad.ink.strengths import FAINTEST, grain_of, square, thumbnail
from digitpad.ink.surroundings import RULE, without_desk

THUMBNAIL = 256  # pixels on the longer side
CLOSE_LOOK = 2000  # the same, for finding fine writing that a thumbnail hides
FINE_LINE = 7  # pixels there: such writing has narrower lines, and is taller
SHOW_THROUGH = 0.15  # of the digit's strength: fainter marks are not writing
RIM = 0.2  # of the picture: a faint line so near its border is a rule
# Lengths are in the digit's heights.
DUST = 0.1  # a smaller mark is dust, unless it lies where a point would
NARROW, USUAL_WIDTH, WIDEST = 0.55, 0.8, 1.5  # narrower ink is never two digits, wider never one
SHORT_LINE, LONG_LINE = 2.8, 3.3  # most digits' lines are shorter, and most pairs' longer
LONGEST_LINE = 6.0  # more than a 0 gone round twice
CUTS = np.linspace(0.25, 0.75, 7)  # of the width: where two touching digits may meet
BROADEST, SOLID = 0.22, 0.45  # of its size, and of that squared: a mark with more is no writing
JOINT = 1.7  # pen widths: touching digits share one line at most
LIKELY, CONFIDENT, CONVINCING = 0.5, 0.9, 0.95  # top probabilities


def is_blank(page: Page) -> bool:
    """True only if no pixel stands out at all. Grain and shadows are left to the page reader."""
    return all(
        np.ptp(channel[::step, ::step]) < FAINTEST
        for step in (16, 1)
        for channel in np.moveaxis(np.atleast_3d(page.pixels), 2, 0)
    )


def single_glyph(page: Page) -> Glyph | None:
    """All the page's ink as one character, or None if it has none."""
    if page.is_framed:
        return Glyph(page.pixels, (0, 0, SIZE, SIZE))
    ink = find_digit(without_desk(thumbnail(page.pixels, THUMBNAIL)))
    return _glyph(page, ink) if ink else None


def lone_glyph(page: Page, scorer: Scorer) -> Glyph | None:
    """The page's one character, or None if it may hold anything more or anything else."""
    if page.is_framed:
        return single_glyph(page)
    ink = find_digit(thumbnail(page.pixels, THUMBNAIL))
    if not ink or are_several(ink.marks) or _may_be_paper(page, ink):
        return None
    height, width = page.pixels.shape[:2]
    has_room_for_one = width <= height <= SIZE
    if has_room_for_one or (_is_alone(ink) and _is_one(ink, scorer) and _is_bare(page, ink)):
        return _glyph(page, ink)
    return None


def _glyph(page: Page, ink: DigitInk) -> Glyph:
    digit, box = ink.cut_out(), page.own_box(ink.bounds.box, ink.strengths.shape)
    zoom = max(page.pixels.shape[:2]) / max(ink.strengths.shape)
    if zoom > 1 and ink.bounds.size < THUMBNAIL / 4:
        # A small digit has too few pixels in the thumbnail, so its surroundings get their own.
        bounds = Bounds(*(zoom * edge for edge in ink.bounds))
        rows, columns = window(bounds, bounds.size / 2 + 4 * zoom)
        part = page.pixels[rows, columns]
        if closer := find_digit(thumbnail(part, THUMBNAIL), ink.is_light):
            zoom = max(part.shape[:2]) / max(closer.strengths.shape)
            x, y, width, height = (zoom * length for length in closer.bounds.box)
            digit = closer.cut_out()
            box = page.own_box((columns.start + x, rows.start + y, width, height))
    return Glyph(frame_ink(digit), box, is_several=are_several(ink.marks))


def _may_be_paper(page: Page, ink: DigitInk) -> bool:
    """A white sheet on a dark desk is one light mark, with a "line" far broader than any pen's."""
    largest = ink.marks[0]
    is_broad = (
        largest.pen > BROADEST * largest.bounds.size
        or largest.area > SOLID * largest.bounds.size**2
    )
    return ink.is_light and is_broad and min(page.pixels.shape[:2]) > THUMBNAIL


def _is_alone(ink: DigitInk) -> bool:
    """Whether the thumbnail shows nothing but one digit's parts, frames, strips and dust."""
    largest, *others = ink.marks
    if ink.bounds.width > WIDEST * ink.bounds.height or not all(_is_part(m, ink) for m in others):
        return False
    level = ink.level(largest)
    margins = ink.margins > EDGE * level
    rows, columns = margins.mean(axis=1) > RULE, margins.mean(axis=0) > RULE
    margins[rows] = margins[:, columns] = False
    if margins.sum() > SPECK * largest.area:  # more than plain strips
        return False
    faint = ink.strengths > max(grain_of(ink.strengths)[1], SHOW_THROUGH * level)
    if ink.frames:
        faint &= covered(ink.frames) == 0
    return all(_is_harmless(mark, ink, level) for mark in find_marks(faint.view(np.uint8)))


def _is_part(mark: Mark, ink: DigitInk) -> bool:
    """A cap, a bar or the rest of a broken line; not a sign, or a digit beside or below."""
    own, body, near = mark.bounds, ink.marks[0].bounds, NEAR * ink.bounds.height
    is_cap = own.bottom < body.top + near and own.x > body.left
    is_over = -own.gaps(body)[0] > min(own.width, body.width) / 2
    return (is_over or is_cap) and mark.distance(ink.marks[0]) < near / 2


def _is_harmless(mark: Mark, ink: DigitInk, level: float) -> bool:
    """Whether a mark, taken with its faintest ink, adds nothing to what the digit says."""
    own, digit, (height, width) = mark.bounds, ink.bounds, mark.mask.shape
    if any((mark.mask & part.mask).any() for part in ink.marks):
        return max(own.width - digit.width, own.height - digit.height) < NEAR * digit.size
    depth = min(own.right / width, 1 - own.left / width, own.bottom / height, 1 - own.top / height)
    is_rule = depth < RIM and min(own.width, own.height) < DUST * digit.size
    if ink.level(mark) < EDGE * level:
        return is_rule or own.size < NEAR * digit.size
    may_be_point = (
        abs(own.y - digit.bottom) < NEAR * digit.height
        and digit.gaps(own)[0] < digit.height
        and own.size > ink.marks[0].pen / 2
    )
    is_dust = own.size < DUST * digit.size and not may_be_point
    return is_dust or (is_rule and own.width > RULE * width)


def _is_one(ink: DigitInk, scorer: Scorer) -> bool:
    """Touching digits are wide, have a long line, and seldom convince the network together."""
    digit = ink.cut_out()
    solid = (digit > EDGE * 255).view(np.uint8)
    (height, width), pen = digit.shape, pen_width(solid)
    if width < NARROW * height:
        return True
    is_wide, line = width > USUAL_WIDTH * height, solid.sum() / pen / height
    if line > LONGEST_LINE:
        return False
    confidence = scorer(frame_ink(digit)[None]).max()
    if confidence < CONFIDENT:
        return bool(confidence > LIKELY and not is_wide and line < LONG_LINE)
    return line < SHORT_LINE or not _reads_as_two(digit, solid, pen, scorer)


def _reads_as_two(digit: Raster, solid: Raster, pen: float, scorer: Scorer) -> bool:
    for column in (CUTS * (digit.shape[1] - 1)).round().astype(int):
        sides = np.hsplit(solid, [column])
        if solid[:, column].sum() < JOINT * pen and all(s.any(axis=1).mean() > 0.5 for s in sides):
            halves = scorer(np.stack([frame_ink(half) for half in np.hsplit(digit, [column])]))
            # Any upright stroke reads as a 1 once it is cut loose.
            if (halves.max(axis=1) > CONVINCING).all() and (halves.argmax(axis=1) != 1).all():
                return True
    return False


def _is_bare(page: Page, ink: DigitInk) -> bool:
    """Whether the paper around the digit is without lines too fine for the thumbnail."""
    if max(page.pixels.shape) <= 3 * THUMBNAIL:
        return True
    shades = thumbnail(page.pixels, CLOSE_LOOK)
    kind = cv2.MORPH_TOPHAT if ink.is_light else cv2.MORPH_BLACKHAT
    lines = cv2.morphologyEx(shades, kind, square(FINE_LINE))
    paper, grain = grain_of(lines)
    known = cv2.resize(covered(ink.marks + ink.frames), lines.shape[::-1])
    unknown = (lines > paper + 1.5 * grain) & (known == 0)
    stats = cv2.connectedComponentsWithStats(unknown.view(np.uint8))[2]
    return bool((stats[1:, cv2.CC_STAT_HEIGHT] < FINE_LINE).all())
