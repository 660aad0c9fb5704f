"""Find the connected marks of ink in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.ink.heuristics.contrast import SMALL
from digitpad.ink.heuristics.morphology import Raster, disc, square
from digitpad.ink.layout.pieces import Bounds, Piece

MAX_MARKS = 5_000  # a page filled with small digits has under 2,000
MANY_SPECKS = 1_000  # more marks are worth thinning out before each is looked at
MAX_LAYERS = 20  # the marks' boxes may cover the picture so many times, which bounds the memory
FAINTEST = 9  # of 255: weaker ink cannot be told from the paper's own marks
SHOW_THROUGH = 0.08  # nor can ink below this share of the strongest
GRAIN = 3.0  # the paper's grain reaches this many times its median deviation
CLEAR = 1.7  # a mark has pixels this many times stronger than the grain,
SMALLEST_AREA = 3  # and at least this many
MANY_CRUMBS, CRUMB_OUTLINE = 8, 24  # so many marks and holes with outlines so short are porous ink
REACH = 4  # pixels: how near a line's middle its edge is looked for, in a small picture
EDGE_LEVEL = 0.42  # a line ends where it falls to this share of its strength nearby
HALO = 0.6  # and, three times as far away, it still outshines what is below this share of that
LOWEST = 9  # pixels: a lower mark has too few to be a digit
STROKE = 2.6  # a stroke is this many times longer than wide; a stubbier mark is a dot or a blot
SOLID = 128  # in `Mark.ink`, the level of that edge


@dataclass(eq=False)
class Mark(Piece):
    ink: Raster  # the pixels within the bounds: 255 in the line's middle, 0 on paper
    strength: float  # how far the line stands out from the paper, of 255

    @cached_property
    def solid(self) -> Raster:
        return (self.ink >= SOLID).view(np.uint8)

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.solid)

    @cached_property
    def contours(self) -> Sequence[Raster]:
        return cv2.findContours(self.solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]

    @cached_property
    def outer(self) -> Raster:
        return max(self.contours, key=cv2.contourArea)

    @cached_property
    def pen(self) -> float:
        """The line's width: a ribbon's area is its width times half its perimeter."""
        perimeter = sum(cv2.arcLength(contour, closed=True) for contour in self.contours)
        return 2 * self.area / (0.95 * perimeter + 3)

    @cached_property
    def is_straight(self) -> bool:
        """A plain 1 is, and so are a scratch, a fold and what is left of a rule."""
        breadth = min(cv2.minAreaRect(np.concatenate(self.contours))[1])
        return breadth < max(2.5 * self.pen, 0.15 * self.bounds.size)

    @property
    def is_stroke(self) -> bool:
        return self.bounds.height >= LOWEST and self.bounds.size >= STROKE * self.pen

    def touches_border(self, shape: tuple[int, ...], within: float = 0.004) -> bool:
        left, top, right, bottom = self.bounds
        return min(left, top, shape[1] - right, shape[0] - bottom) <= 1 + within * max(shape)

    def path(self) -> NDArray[np.floating]:
        return self.outer[:, 0] + np.array(self.bounds[:2], float)

    def part(self, chosen: NDArray[np.bool_]) -> Mark | None:
        """The ink under a mask of the same shape, if there is any."""
        ink = self.ink * chosen
        x, y, width, height = cv2.boundingRect((ink >= SOLID).view(np.uint8))
        left, top = self.bounds.left + x, self.bounds.top + y
        bounds = Bounds(left, top, left + width, top + height)
        return Mark(bounds, ink[y : y + height, x : x + width], self.strength) if width else None


def merge(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    bounds = Bounds.around(marks)
    ink = np.zeros((int(bounds.height), int(bounds.width)), np.uint8)
    for mark in marks:
        y, x = int(mark.bounds.top - bounds.top), int(mark.bounds.left - bounds.left)
        place = ink[y : y + mark.ink.shape[0], x : x + mark.ink.shape[1]]
        np.maximum(place, mark.ink, out=place)
    return Mark(bounds, ink, max(mark.strength for mark in marks))


def find_marks(strength: Raster) -> list[Mark]:
    """Everything that stands out sharply from the paper, handwriting or not."""
    strongest = cv2.minMaxLoc(strength)[1]
    grain = _grain(strength, strongest)
    left, top, width, height = cv2.boundingRect(cv2.compare(strength, grain, cv2.CMP_GT))
    if not width:
        return []
    inked = np.s_[top : top + height, left : left + width]
    reach = max(REACH, min(max(width, height) // 150, min(width, height) // 8))
    # Each line is measured against its own strength, so a pen that fades is followed.
    peak = cv2.dilate(strength[inked], square(2 * reach + 1))
    peak = cv2.max(peak, cv2.convertScaleAbs(cv2.dilate(peak, square(4 * reach + 1)), alpha=HALO))
    is_clear = cv2.compare(
        strength[inked], cv2.convertScaleAbs(grain[inked], alpha=CLEAR), cv2.CMP_GT
    )
    peak = cv2.max(peak, cv2.convertScaleAbs(grain[inked], alpha=1 / EDGE_LEVEL))
    ink = cv2.LUT(cv2.divide(strength[inked], peak, scale=255), _SHARPEN)
    ink = _without_pores(ink, is_clear)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink >= SOLID).view(np.uint8))
    clear_pixels = np.bincount(labels[is_clear > 0], minlength=count)
    kept = np.flatnonzero(clear_pixels[1:] >= SMALLEST_AREA) + 1
    if len(kept) > MANY_SPECKS:
        kept = _without_lone_specks(kept, labels, stats)
    if len(kept) > MAX_MARKS:
        raise DigitpadError(f"the picture has {len(kept):,} marks; the limit is {MAX_MARKS:,}")
    if stats[kept, 2].astype(float) @ stats[kept, 3] > MAX_LAYERS * max(strength.size, 10**6):
        raise DigitpadError("the picture is a pattern of too many large, overlapping marks")
    marks = []
    for label, (x, y, w, h, _) in zip(kept.tolist(), stats[kept].tolist(), strict=True):
        window = np.s_[y : y + h, x : x + w]
        own = (labels[window] == label).view(np.uint8)
        soft_edge = np.minimum(ink[window], SOLID - 1) * cv2.dilate(own, square(5))
        bounds = Bounds(left + x, top + y, left + x + w, top + y + h)
        level = cv2.mean(strength[inked][window], own)[0]
        marks.append(Mark(bounds, np.maximum(ink[window] * own, soft_edge), level))
    return marks


def _without_lone_specks(kept: NDArray[np.intp], labels: Raster, stats: Raster) -> NDArray[np.intp]:
    """Dotted paper and dust have thousands. Only those near a larger mark can be points."""
    is_large = stats[:, 2:4].max(axis=1) >= LOWEST
    is_large[0] = False  # the paper
    is_near = cv2.dilate(is_large[labels].view(np.uint8), square(max(labels.shape) // 20 | 1))
    return kept[is_large[kept] | (is_near[stats[kept, 1], stats[kept, 0]] > 0)]


def _without_pores(ink: Raster, is_clear: Raster) -> Raster:
    """Chalk, crayon and soft pencil leave a line of crumbs and holes; melt those together."""
    near_ink = cv2.dilate(is_clear, square(3))  # the paper's grain has crumbs too
    for radius in (2, 4):
        crumbs = _crumbs(ink & near_ink)
        if len(crumbs) < MANY_CRUMBS:
            break
        melted = cv2.max(ink, cv2.morphologyEx(ink & near_ink, cv2.MORPH_CLOSE, disc(radius)))
        count, labels = cv2.connectedComponents((melted >= SOLID).view(np.uint8))
        owners = labels[crumbs[:, 1], crumbs[:, 0]]
        is_porous = np.bincount(owners.astype(np.intp), minlength=count) >= MANY_CRUMBS
        ink = np.where(is_porous[labels.astype(np.intp)], melted, ink)
    return ink


def _crumbs(ink: Raster) -> NDArray[np.intp]:
    """A point [n, 2] on each tiny mark and each tiny hole."""
    solid = (ink >= SOLID).view(np.uint8)
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return np.reshape([c[0, 0] for c in contours if len(c) < CRUMB_OUTLINE], (-1, 2))


def _grain(strength: Raster, strongest: float) -> Raster:
    """For each pixel, the strength that bare paper around it hardly reaches."""
    step = 1 + max(strength.shape) // 100
    sample = cv2.threshold(strength[::step, ::step], strongest / 2, 0, cv2.THRESH_TOZERO_INV)[1]
    if max(strength.shape) < 2 * SMALL:  # too little paper to tell one part from another
        usual = float(np.sort(sample, axis=None)[int(0.4 * sample.size)])
        level = max(min(GRAIN * usual, strongest / 4), FAINTEST, strongest * SHOW_THROUGH)
        return np.full_like(strength, level)
    middle = cv2.medianBlur(sample, 13)
    spread = cv2.medianBlur(cv2.absdiff(sample, middle), 13)
    levels = cv2.dilate(cv2.addWeighted(middle, 1, spread, GRAIN, 0), square(3))
    levels = np.maximum(levels, int(max(FAINTEST, strongest * SHOW_THROUGH)))
    return cv2.resize(levels, strength.shape[::-1], interpolation=cv2.INTER_LINEAR)


_SHARPEN = np.interp(range(256), (20, EDGE_LEVEL * 255, 230), (0, SOLID, 255)).astype(np.uint8)
