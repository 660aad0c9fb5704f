"""Find the connected marks of ink in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from digitpad.errors import DigitpadError
from digitpad.ink.layout.pieces import Bounds, Piece
from digitpad.ink.pictures.contrast import square

MAX_MARKS = 5_000  # a page filled with small digits has under 2,000
FAINTEST = 14  # of 255: weaker ink cannot be told from the paper's own marks
GRAIN = 3.5  # ink stands this many deviations above the paper's grain
EDGE_LEVEL = 0.42  # a line ends where it falls to this share of its strength nearby
SOLID = 128  # in `Mark.ink`, the level of that edge
MARGIN = 2  # pixels kept around a mark, for its soft edge


@dataclass(eq=False)
class Mark(Piece):
    ink: MatLike  # the pixels within the bounds: 255 in the line's middle, 0 on paper
    strength: float  # how far the line stands out from the paper, of 255

    @cached_property
    def solid(self) -> MatLike:
        return (self.ink >= SOLID).view(np.uint8)

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.solid)

    @cached_property
    def contours(self) -> Sequence[MatLike]:
        return cv2.findContours(self.solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]

    @cached_property
    def pen(self) -> float:
        """The line's width: a ribbon's area is its width times half its perimeter."""
        perimeter = sum(cv2.arcLength(contour, closed=True) for contour in self.contours)
        return 2 * self.area / (0.95 * perimeter + 3)

    def path(self) -> NDArray[np.floating]:
        return max(self.contours, key=len)[:, 0] + np.array(self.bounds[:2], float)

    def part(self, chosen: MatLike) -> "Mark | None":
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


def grain_level(strength: MatLike) -> float:
    """The strength that bare paper does not reach."""
    step = 1 + max(strength.shape) // 200
    counts = np.cumsum(np.bincount(strength[::step, ::step].ravel()))
    # The lower half of the pixels is paper even in a tight crop.
    low, middle = np.searchsorted(counts, (0.16 * counts[-1], 0.5 * counts[-1]))
    return min(max(FAINTEST, middle + GRAIN * (middle - low)), max(0.3 * len(counts), FAINTEST))


def find_marks(strength: MatLike) -> list[Mark]:
    """Everything that stands out sharply from the paper, handwriting or not."""
    floor = grain_level(strength)
    left, top, width, height = cv2.boundingRect((strength > floor).view(np.uint8))
    if not width:
        return []
    strength = strength[top : top + height, left : left + width]
    reach = max(5, max(width, height) // 120) | 1
    peak = cv2.dilate(strength, square(2 * reach + 1))
    peak = np.maximum(peak, int(min(max(floor / EDGE_LEVEL, 0.3 * peak.max()), peak.max())))
    ink = cv2.LUT(cv2.divide(strength, peak, scale=255), _SHARPEN)
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink >= SOLID).view(np.uint8))
    kept = np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] >= 4) + 1
    if len(kept) > MAX_MARKS:
        raise DigitpadError(f"the picture has {len(kept):,} marks; the limit is {MAX_MARKS:,}")
    marks = []
    for label, (x, y, w, h, _) in zip(kept.tolist(), stats[kept].tolist(), strict=True):
        window = np.s_[y : y + h, x : x + w]
        own = (labels[window] == label).view(np.uint8)
        soft = np.minimum(ink[window], SOLID - 1) * cv2.dilate(own, square(2 * MARGIN + 1))
        bounds = Bounds(left + x, top + y, left + x + w, top + y + h)
        level = cv2.mean(strength[window], own)[0]
        marks.append(Mark(bounds, np.maximum(ink[window] * own, soft), level))
    return marks


_SHARPEN = np.interp(np.arange(256) / 255, (0.08, EDGE_LEVEL, 0.9), (0, SOLID, 255)).astype(
    np.uint8
)
