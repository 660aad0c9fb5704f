"""The runs of words on a page, as the finder's maps show them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.paper.chains import overlap
from digitpad.paper.finder import View
from digitpad.paper.pyramid import Strip
from digitpad.paper.vocabulary import DIGIT_HEIGHT, Kind, Maps

SHORTEST = 0.35  # heights: a shorter run is a speck
LOWEST = 4.5  # pixels on the page: lower print cannot be read
ENDS, LINE_HEIGHT = 0.35, 1.7  # heights: a run's margins, and its height with tails and accents


@dataclass(frozen=True)
class Run:
    strip: Strip
    printed: bool


def find_runs(views: list[View]) -> list[Run]:
    runs = list(_runs(views[0]))
    for view in views[1:]:
        known = [run.strip.bounds for run in runs]
        runs += [
            run for run in _runs(view) if not any(overlap(run.strip.bounds, b) > 0.3 for b in known)
        ]
    return runs


def _runs(view: View) -> Iterator[Run]:
    is_words = (view.kinds == Kind.WRITTEN_WORDS) | (view.kinds == Kind.PRINTED_WORDS)
    joined = cv2.morphologyEx(is_words.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    for rows, columns in patches(np.asarray(joined)):
        height = DIGIT_HEIGHT * np.exp(view.maps[Maps.HEIGHT, rows, columns].mean()) / view.zoom
        x, y = view.on_page(columns, rows)
        length, middle = np.ptp(x) + view.cell, (x.min() + x.max()) / 2
        if length > SHORTEST * height and height > LOWEST and len(x) > 1:
            across = x - x.mean()
            slope = across @ (y - y.mean()) / (across @ across + len(x) * height**2 / 2)
            strip = Strip(
                middle,
                y.mean() + slope * (middle - x.mean()),
                length + 2 * ENDS * height,
                LINE_HEIGHT * height,
                slope,
            )
            yield Run(strip, np.mean(view.kinds[rows, columns] == Kind.PRINTED_WORDS) > 0.5)


def patches(mask: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows and columns of each connected patch of a mask."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    for label, (left, top, width, height, _) in enumerate(boxes[1:count].tolist(), 1):
        rows, columns = np.nonzero(labels[top : top + height, left : left + width] == label)
        yield rows + top, columns + left
