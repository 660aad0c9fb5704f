"""What the main writing in a picture is like, which everything else is measured against."""

import math
from dataclasses import dataclass

import numpy as np

from digitpad.ink.heuristics.marks import Mark

FAINT = 0.4  # of the writing's strength: weaker marks are smudges, or show through the page
POINT, PRESSED = 0.85, 0.55  # of the pen's width and strength: the least that a dot has
LEEWAY, UNLIKE = 0.2, 4.0  # in logs: how much a hand varies, and the cost of each unit beyond
CUT_OFF = 0.1  # how much a mark at the border counts, unless the picture is a crop of it
PLAIN = 0.3  # and a straight one, which may be a scratch or a fold
USUAL_LENGTH = 12  # pen widths: stubbier marks count less, being more often things than strokes


@dataclass(frozen=True)
class Hand:
    height: float
    pen: float
    strength: float

    def unlikeness(self, mark: Mark) -> float:
        """The log-odds against a mark being a digit by this hand, for being out of scale."""
        ratios = (
            mark.bounds.height / self.height,
            mark.pen / self.pen,
            mark.strength / self.strength,
        )
        return UNLIKE * sum(max(abs(math.log(ratio)) - LEEWAY, 0) for ratio in ratios)

    def made(self, dot: Mark) -> bool:
        """Whether a small mark is as broad and as dark as this pen's, unlike most dirt."""
        return dot.bounds.size > POINT * self.pen and dot.strength > PRESSED * self.strength


def main_hand(
    marks: list[Mark], shape: tuple[int, ...], trust: list[float] | None = None
) -> Hand | None:
    """Medians in which the strong, tall and shapely marks count most, each times its `trust`."""
    weights = np.array([_weight(mark, shape) for mark in marks]) * (trust or 1)
    if not weights.any():
        return None
    features = np.array([(mark.bounds.height, mark.pen, mark.strength) for mark in marks])
    order = features.argsort(axis=0)
    shares = weights[order].cumsum(axis=0)
    middles = order[(shares >= shares[-1] / 2).argmax(axis=0), range(3)]
    return Hand(*features[middles, range(3)].tolist())


def _weight(mark: Mark, shape: tuple[int, ...]) -> float:
    bounds = mark.bounds
    if not mark.is_stroke or bounds.height < 0.1 * bounds.width:
        return 0.0
    weight = mark.strength**2 * min(bounds.height, 6 * bounds.width) ** 0.5
    weight *= min(mark.area / mark.pen**2 / USUAL_LENGTH, 1) ** 2
    fills = bounds.height > 0.5 * shape[0] and bounds.width > 0.1 * shape[1]
    if mark.touches_border(shape) and not fills:
        weight *= CUT_OFF
    return weight * PLAIN if mark.is_straight else weight
