"""Find the ink of one digit in a thumbnail, apart from frames, rules and dirt."""

from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.ink.ink_framing import EDGE, Raster, pen_width
from digitpad.ink.layout.pieces import Bounds, Piece
from digitpad.ink.strengths import (
    edges,
    grain_of,
    ink_strengths,
    is_crop,
    is_light_ink,
    ranked,
    square,
)
from digitpad.ink.surroundings import without_frame, without_rules

REACH = 9  # pixels: a line's middle is looked for in such a square around its edge
FADED = 0.6  # a line may fade to this share of the rest and still be full ink
MOST_MARKS = 40  # the largest are looked at; a digit has a few
SHARP = 0.09  # of a line's strength: how far its edge falls within three pixels, even if blurred
CRUMBS = 10  # with more marks and holes the ink is porous, like chalk, and is melted together
SMALLEST = 3  # pixels, even in a thumbnail
# Lengths are shares of the digit's size, and areas of its largest mark's.
STROKE = 2.2  # a stroke is this many times longer than wide; a stubbier mark is a dot or a blot
LARGE, SPECK = 0.25, 0.03  # a large mark is writing wherever it lies, and a speck never is
NEAR = 0.3  # any other is part of the digit if it lies this near
CROWDED = 0.2  # with more ink than this around it, a mark is a piece of some pattern
RECTANGLE = 0.93  # of its tightest rectangle: a 0 encloses less
HAIRLINE = 50  # pen widths: nobody writes a square 0 so large


@dataclass(eq=False)
class Mark(Piece):
    """Connected ink."""

    mask: Raster  # of the whole thumbnail
    area: int

    def path(self) -> Raster:
        contours, _ = cv2.findContours(self.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        return contours[0][:, 0]

    @property
    def pen(self) -> float:
        return pen_width(self.mask[window(self.bounds)])


@dataclass(frozen=True)
class DigitInk:
    strengths: Raster
    evened: Raster  # the same with every line at full strength
    margins: Raster  # the strengths of what runs along the border
    marks: list[Mark]  # the digit's parts, largest first
    frames: list[Mark]  # boxes drawn around it
    is_light: bool

    @property
    def bounds(self) -> Bounds:
        return Bounds.around(self.marks)

    def level(self, mark: Mark) -> float:
        """The strength in the middle of its lines."""
        return ranked(self.strengths[mark.mask > 0], 0.9)

    def cut_out(self) -> Raster:
        """The digit's ink alone, in its box."""
        return (self.evened * covered(self.marks))[window(self.bounds)]


def find_digit(shades: Raster, is_light: bool | None = None) -> DigitInk | None:
    """The largest handwritten mark with all that may belong to it."""
    is_light = is_light_ink(shades) if is_light is None else is_light
    strengths, margins = ink_strengths(~shades if is_light else shades)
    paper, grain = grain_of(strengths)
    strengths = (np.maximum(strengths, paper) - paper).astype(np.uint8)
    lines = strengths
    if not is_crop(shades):
        strengths = without_frame(strengths, grain)
        lines = without_rules(strengths, grain)
    if lines.max() <= grain:
        return None
    evened = _evened(lines, grain)
    solid = (evened > EDGE * 255).view(np.uint8)
    marks = find_marks(solid)
    frames = [] if is_crop(shades) else [mark for mark in marks if _is_frame(mark, marks)]
    solid = solid & ~covered(frames) if frames else solid
    marks = [mark for mark in marks if mark not in frames and _stands_out(mark, lines, grain)]
    if not (largest := next((mark for mark in marks if _is_writing(mark, solid)), None)):
        return None
    near = NEAR * largest.bounds.size
    parts = [
        mark
        for mark in marks[marks.index(largest) :]
        if (mark.area > SPECK * largest.area and mark.distance(largest) < near)
        or (mark.area > LARGE * largest.area and _is_writing(mark, solid))
    ]
    return DigitInk(strengths, evened, margins, parts, frames, is_light)


def _evened(strengths: Raster, grain: float) -> Raster:
    """Each line is measured against its own strength, so a pen that fades is followed."""
    least = max(FADED * ranked(strengths[strengths > grain], 0.9), grain / 2 / EDGE)
    nearby = np.maximum(cv2.dilate(strengths, square(REACH)), min(round(least), 255))
    evened = cv2.divide(strengths, nearby, scale=255)
    solid = (evened > EDGE * 255).view(np.uint8)
    is_porous = len(cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) > CRUMBS
    return cv2.morphologyEx(evened, cv2.MORPH_CLOSE, square(3)) if is_porous else evened


def find_marks(solid: Raster) -> list[Mark]:
    """The largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    largest = 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:MOST_MARKS]
    return [
        Mark(Bounds(x, y, x + width, y + height), (labels == label).view(np.uint8), area)
        for label, (x, y, width, height, area) in zip(
            largest.tolist(), stats[largest].tolist(), strict=True
        )
    ]


def covered(marks: list[Mark]) -> Raster:
    """A mask of the marks with their soft edges."""
    return cv2.dilate(np.bitwise_or.reduce([mark.mask for mark in marks]), square(5))


def window(bounds: Bounds, margin: float = 0) -> tuple[slice, slice]:
    left, top = (max(int(edge - margin), 0) for edge in bounds[:2])
    return np.s_[top : int(bounds.bottom + margin), left : int(bounds.right + margin)]


def _stands_out(mark: Mark, strengths: Raster, grain: float) -> bool:
    """Stronger than the paper's grain, and sharper than its shading."""
    around = window(mark.bounds, 3)
    shades = strengths[around]
    level = ranked(shades[mark.mask[around] > 0], 0.9)
    fall = ranked(edges(cv2.blur(shades, (5, 5)))[covered([mark])[around] > 0], 0.9)
    return level > grain and fall > SHARP * level


def _is_writing(mark: Mark, solid: Raster) -> bool:
    around = solid[window(mark.bounds, NEAR * mark.bounds.size)]
    is_block = (
        mark.area > RECTANGLE * mark.bounds.width * mark.bounds.height > mark.bounds.size**2 / 2
    )
    return (
        mark.bounds.size > max(STROKE * mark.pen, SMALLEST)
        and not is_block
        and cv2.countNonZero(around) - mark.area < CROWDED * around.size
    )


def _is_frame(mark: Mark, marks: list[Mark]) -> bool:
    if min(mark.bounds.width, mark.bounds.height) < NEAR * min(mark.mask.shape):
        return False
    outline = mark.path()
    _, (width, height), _ = cv2.minAreaRect(outline)
    if cv2.contourArea(outline) < RECTANGLE * width * height:
        return False
    holds = any(max(mark.bounds.gaps(other.bounds)) < 0 for other in marks if other is not mark)
    return holds or mark.bounds.size > HAIRLINE * mark.pen
