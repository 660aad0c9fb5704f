"""Find out how large a page's writing is, and look at each size of it at the scale that suits."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import Raster
from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import softmax
from digitpad.paper.finder import View, combined, look, patches
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.turns import find_turn
from digitpad.paper.vocabulary import BLANK, DIGIT_HEIGHT, STRIDE, Kind, Maps

GLANCE_PIXELS = 560_000  # enough for writing 2 mm tall to show on A4
GLANCE_STEP, SMALLEST_GLANCE = 3.5, 36  # each glance is so much smaller, down to this long side
INK, SMALL_MARK = 35, (3, 9)  # grey levels from the paper; the heights, in pixels, that it can miss
CLOSER = 2.5  # times: a second glance at such marks
TRUSTED = (4.5, 50.0)  # pixels: the heights that a glance measures well
SUITED = 0.45  # a view serves the writing whose height is within this log of DIGIT_HEIGHT
RESCALE = 0.22  # a first view that is further off than this is taken again
CROWDED = 1.7  # digits that are this many times as tall as they are apart
SMALLEST = 6.5  # pixels on the page: lower writing has too few to tell one digit from another
LARGEST_VIEW = 16e6  # pixels
CHEAP_VIEW, OPINIONS = 200_000, (0.86, 1.25)  # a view of fewer pixels is taken at these zooms too
MORE_VIEWS = 40  # for writing of other sizes
ENOUGH = 0.6  # characters' worth of cells that earn a view
MARGIN = 3.0  # digit heights around the writing, where its table's lines may be
# How much a character of each kind counts when the scale is chosen.
VOTES = np.array([0, 1, 0.12, 0.2, 0.004])

type Values = NDArray[np.float64]


@dataclass(frozen=True)
class Survey:
    page: Pyramid  # upright
    views: list[View]  # the first is at the scale of most of the writing
    has_small_writing: bool  # too small to read


@dataclass(frozen=True)
class _Writing:
    """The cells that writing runs through, of one view or several."""

    x: Values
    y: Values
    heights: Values  # their logs, on the page
    sizes: Values  # in the view's pixels
    shares: Values  # of a character
    kinds: NDArray[np.uint8]

    @classmethod
    def of(cls, views: list[View]) -> _Writing:
        parts = []
        for view in views:
            rows, columns = np.nonzero(view.kinds)
            cells = view.maps[:, rows, columns].T
            sizes = DIGIT_HEIGHT * np.exp(cells[:, Maps.HEIGHT].clip(-2, 2))
            belief = (1 - softmax(cells[:, Maps.KIND])[:, Kind.PAPER]) ** 3
            shares = belief * STRIDE**2 / (0.8 * sizes * np.maximum(0.45 * sizes, STRIDE))
            shares *= (TRUSTED[0] < sizes) & (sizes < TRUSTED[1] * (1 + (view is views[-1])))
            parts.append(
                (
                    *view.on_page(columns, rows),
                    np.log(sizes / view.zoom),
                    sizes,
                    shares,
                    view.kinds[rows, columns],
                )
            )
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def usual_height(self, weights: Values) -> float:
        """The log of the height that most of the weight has."""
        grid = np.arange(self.heights.min(), self.heights.max() + 0.1, 0.1)
        near = np.exp(-(((self.heights - grid[:, None]) / 0.25) ** 2)) * weights
        return float(np.average(self.heights, weights=near[near.sum(axis=1).argmax()] + 1e-12))

    def patches(self, chosen: NDArray[np.bool_], height: float, page: Bounds) -> Iterator[Bounds]:
        """Each place where enough of these cells lie together, with a margin."""
        margin = MARGIN * height
        x, y, shares = self.x[chosen], self.y[chosen], self.shares[chosen]
        rows, columns = (np.array([y, x]).clip(0) / margin).astype(int)
        occupied = np.zeros((rows.max(initial=0) + 2, columns.max(initial=0) + 2), np.uint8)
        occupied[rows, columns] = 1
        labels = cv2.connectedComponents(cv2.dilate(occupied, np.ones((2, 2), np.uint8)))[1][
            rows, columns
        ]
        for label in np.flatnonzero(np.bincount(labels.astype(int), shares) >= ENOUGH):
            xs, ys = x[labels == label], y[labels == label]
            yield Bounds(
                max(xs.min() - margin, 0),
                max(ys.min() - margin, 0),
                min(xs.max() + margin, page.right),
                min(ys.max() + margin, page.bottom),
            )


def survey(pixels: Raster, rotation: int | None = None) -> Survey:
    """`rotation` is the clockwise turn, in degrees, that makes the page upright, if it is known."""
    page = Pyramid(pixels, (rotation or 0) // 90 % 4)
    glances = _glances(page)
    first = _first_view(page, glances)
    if rotation is None and (turn := find_turn(page, first)):
        page = page.turned(turn)
        glances = _glances(page)
        first = _first_view(page, glances)
    if abs(log((zoom := _better_zoom(first, page)) / first.zoom)) > RESCALE:
        first = look(page, page.bounds, zoom)
    if first.characters and first.pixels.size < 3 * CHEAP_VIEW:
        first = combined(first, [look(page, page.bounds, first.zoom * step) for step in OPINIONS])
    return _with_other_sizes(page, first, glances)


def _glances(page: Pyramid) -> list[View]:
    whole = page.bounds
    zoom = min(sqrt(GLANCE_PIXELS / (whole.width * whole.height)), 1)
    views = [look(page, whole, zoom)]
    while (zoom := zoom / GLANCE_STEP) * whole.size > SMALLEST_GLANCE and zoom * min(
        whole.width, whole.height
    ) > 10:
        views.append(look(page, whole, zoom))
    return [views[0], *_closer_glances(page, views[0]), *views[1:]]


def _closer_glances(page: Pyramid, glance: View) -> Iterator[View]:
    """At each cluster of small marks that the glance takes for nothing: fine writing can be one."""
    detail = np.abs(cv2.cvtColor(glance.pixels, cv2.COLOR_RGB2GRAY).astype(np.int16) - BLANK)
    *_, boxes, middles = cv2.connectedComponentsWithStats((detail > INK).view(np.uint8))
    known = (glance.kinds != Kind.PAPER) | (glance.maps[Maps.RULES].max(axis=0) > 0)
    columns, rows = (middles[1:] / STRIDE).astype(int).T
    widths, heights = boxes[1:, 2:4].T
    is_new = cv2.dilate(known.view(np.uint8), np.ones((5, 5), np.uint8))[rows, columns] == 0
    is_small = is_new & (SMALL_MARK[0] <= heights) & (heights <= SMALL_MARK[1]) & (widths < 60)
    ink = np.zeros(known.shape, np.float32)
    np.add.at(ink, (rows[is_small], columns[is_small]), widths[is_small])
    clusters = patches(cv2.dilate((ink > 0).view(np.uint8), np.ones((9, 11), np.uint8)))
    zoom, budget = min(CLOSER * glance.zoom, 2), GLANCE_PIXELS
    for cells in sorted(clusters, key=lambda cells: -ink[cells].sum())[:MORE_VIEWS]:
        x, y = glance.on_page(cells[1], cells[0])
        bounds = Bounds(*np.clip((x.min(), y.min(), x.max(), y.max()), 0, page.bounds[2:] * 2))
        cost = bounds.width * bounds.height * zoom**2
        if ink[cells].sum() >= SMALL_MARK[1] and 0 < cost < budget:
            budget -= int(cost)
            yield look(page, bounds, zoom)


def _zoom_for(height: float, bounds: Bounds) -> float:
    return min(
        DIGIT_HEIGHT / max(height, SMALLEST), sqrt(LARGEST_VIEW / (bounds.width * bounds.height))
    )


def _first_view(page: Pyramid, glances: list[View]) -> View:
    writing = _Writing.of(glances)
    if not writing.shares.any():
        return glances[0]
    # Small writing is hard to tell from grain, so the larger has a greater say.
    weights = (
        writing.shares
        * VOTES[writing.kinds]
        * np.exp(writing.heights)
        * np.minimum(writing.sizes / 10, 1)
    )
    return look(page, page.bounds, _zoom_for(np.exp(writing.usual_height(weights)), page.bounds))


def _better_zoom(view: View, page: Pyramid) -> float:
    # Narrow, crowded digits need more room than their height gives them.
    heights = [
        min(c.height, max(CROWDED * c.step[0], 0.75 * c.height)) if c.after[0] < 0.5 else c.height
        for c in view.characters
        if c.presence > 0.7 and c.printed < 1
    ]
    return _zoom_for(float(np.median(heights)), page.bounds) if heights else view.zoom


def _with_other_sizes(page: Pyramid, first: View, glances: list[View]) -> Survey:
    """Add a view of each patch of handwriting that is too small or too large for those so far."""
    views, writing = [first], _Writing.of([first, *glances])
    waiting = np.isin(writing.kinds, (Kind.WRITTEN_NUMBER, Kind.WRITTEN_WORDS)) & (
        writing.shares > 0
    )
    waiting &= (writing.kinds == Kind.WRITTEN_NUMBER) | (writing.sizes < 9)  # too small to tell
    is_large = writing.heights + log(first.zoom / DIGIT_HEIGHT) > 2 * SUITED
    waiting |= is_large & (writing.kinds == Kind.PRINTED_NUMBER) & (writing.shares > 0)  # or neat
    # What the first view makes out for itself needs no other.
    rows = ((writing.y - first.top) / first.cell).astype(int).clip(0, first.kinds.shape[0] - 1)
    columns = ((writing.x - first.left) / first.cell).astype(int).clip(0, first.kinds.shape[1] - 1)
    kinds, misfit = first.kinds[rows, columns], np.abs(first.maps[Maps.HEIGHT, rows, columns])
    waiting &= (kinds == Kind.PAPER) | ((misfit > SUITED) & (kinds <= Kind.WRITTEN_WORDS))
    # What shows only when it is enlarged cannot be told from print.
    too_small = (waiting | (writing.sizes > 9)) & (writing.heights < log(SMALLEST))
    waiting &= ~too_small & (np.abs(writing.heights + log(first.zoom / DIGIT_HEIGHT)) > SUITED)
    budget = LARGEST_VIEW
    while waiting.any() and len(views) <= MORE_VIEWS:
        height = writing.usual_height(writing.shares * waiting)
        served = waiting & (np.abs(writing.heights - height) < SUITED)
        waiting &= ~served
        for bounds in writing.patches(served, np.exp(height), page.bounds):
            zoom = _zoom_for(np.exp(height), bounds)
            if (budget := budget - bounds.width * bounds.height * zoom**2) > 0:
                views.append(look(page, bounds, zoom))
    is_noted = any(writing.patches(too_small, SMALLEST, page.bounds))
    return Survey(
        page, views, is_noted or budget < 0 or any(writing.patches(waiting, SMALLEST, page.bounds))
    )
