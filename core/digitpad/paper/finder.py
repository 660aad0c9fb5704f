"""One look at a part of a page, at one scale, through the finder."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import Raster
from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import sigmoid, softmax
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.sessions import finder_session
from digitpad.paper.vocabulary import (
    BLANK,
    DIGIT_HEIGHT,
    NOT_A_DIGIT,
    STRIDE,
    Facts,
    Kind,
    Maps,
    flatten,
)

type Floats = NDArray[np.float32]

SAME_DIGIT = 0.27  # heights: how far apart two views may put it
UNSEEN = 0.05  # the peak of a digit in a view that has none for it
BLOCK = 32  # pixels: the finder halves a picture five times
BORDER = 16  # pixels of blank paper around a picture, so that no writing is at the finder's edge
TILE, OVERLAP = 1280, 96  # pixels: a larger picture is taken in parts, which bounds the memory


@dataclass(frozen=True, eq=False)
class Character:
    """What may be a digit. Places are in the page's pixels."""

    x: float
    y: float
    width: float
    height: float
    peak: float  # the map's belief that a digit's centre is here
    classes: Floats  # [11]: the digits, then not a digit
    after: Floats  # over vocabulary.AFTER
    before: Floats  # over vocabulary.BEFORE
    printed: float  # a logit
    step: tuple[float, float]  # to the next digit, if there is one

    @property
    def bounds(self) -> Bounds:
        return Bounds(
            self.x - self.width / 2,
            self.y - self.height / 2,
            self.x + self.width / 2,
            self.y + self.height / 2,
        )

    @property
    def presence(self) -> float:
        """The chance that it is a digit at all, which the map and the description both speak to."""
        odds = self.peak / (1.0001 - self.peak) * 2
        described = float(self.classes[NOT_A_DIGIT])
        odds = (odds * (1.0001 - described) / (described + 1e-4)) ** 0.5 * odds**0.25
        return odds / (1 + odds)


@dataclass(frozen=True, eq=False)
class View:
    left: float  # where its first pixel is on the page
    top: float
    zoom: float
    pixels: Raster  # flattened
    maps: Floats  # [Maps.COUNT, rows, columns] of logits
    characters: list[Character]

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """What runs through each cell: the likeliest writing, unless paper is likelier than all."""
        logits = self.maps[Maps.KIND]
        kinds = np.zeros(logits.shape[1:], np.uint8)
        near = logits[1:].max(axis=0) > logits[Kind.PAPER] - 1.5
        shares = softmax(logits[:, near].T)
        kinds[near] = np.where(
            shares[:, Kind.PAPER] < 0.55, shares[:, 1:].argmax(axis=1) + 1, Kind.PAPER
        )
        return kinds

    @property
    def cell(self) -> float:
        """A cell's side on the page."""
        return STRIDE / self.zoom

    def on_page[T: (float, np.ndarray)](self, columns: T, rows: T) -> tuple[T, T]:
        return self.left + (columns + 0.5) * self.cell, self.top + (rows + 0.5) * self.cell

    def within(self, bounds: Bounds, stride: int = STRIDE) -> tuple[slice, slice]:
        """The rows and columns that `bounds` covers: of the maps, or at stride 1 of the pixels."""
        left, top, right, bottom = (
            np.subtract(bounds, (self.left, self.top) * 2).clip(0) * self.zoom / stride
        )
        return slice(int(top), int(bottom) + 1), slice(int(left), int(right) + 1)

    def kind_shares(self, bounds: Bounds) -> Floats:
        """How the writing within `bounds` is shared among the kinds."""
        logits = self.maps[Maps.KIND, *self.within(bounds)]
        shares = softmax(logits.reshape(len(Kind), -1).T).sum(axis=0) + 1e-6
        shares[Kind.PAPER] = 0
        return shares / shares.sum()

    def ink_mask(self, rows: slice, columns: slice) -> Floats:
        """For these pixels, the chance of being a written number's ink."""
        down, across = (
            np.arange(*part.indices(side))
            for part, side in zip((rows, columns), self.pixels.shape, strict=False)
        )
        quarters = 2 * (down[:, None] // 2 % 2) + across // 2 % 2
        return sigmoid(self.maps[Maps.INK][quarters, down[:, None] // STRIDE, across // STRIDE])


def look(page: Pyramid, bounds: Bounds, zoom: float) -> View:
    flat = flatten(page.region(bounds, zoom))
    height, width = flat.shape[:2]
    spare = [
        max(-(side + 2 * BORDER) % BLOCK, 2 * BLOCK - side - 2 * BORDER) + BORDER
        for side in (height, width)
    ]
    pixels = np.asarray(
        cv2.copyMakeBorder(
            flat, BORDER, spare[0], BORDER, spare[1], cv2.BORDER_CONSTANT, value=(BLANK,) * 3
        )
    )
    maps = np.empty((Maps.COUNT, pixels.shape[0] // STRIDE, pixels.shape[1] // STRIDE), np.float32)
    view = View(bounds.left - BORDER / zoom, bounds.top - BORDER / zoom, zoom, pixels, maps, [])
    for (rows, own_rows), (columns, own_columns) in product(*map(_parts, pixels.shape[:2])):
        part, cells, facts = finder_session().run(
            None, {"pixels": np.ascontiguousarray(pixels[None, rows, columns])}
        )
        top, left = rows.start // STRIDE, columns.start // STRIDE
        maps[:, own_rows, own_columns] = part[
            0,
            :,
            own_rows.start - top : own_rows.stop - top,
            own_columns.start - left : own_columns.stop - left,
        ]
        row, column = (cells[:, 1:] + (top, left)).T
        own = (
            (own_rows.start <= row)
            & (row < own_rows.stop)
            & (own_columns.start <= column)
            & (column < own_columns.stop)
        )
        view.characters.extend(_characters(view, row[own], column[own], facts[own]))
    return view


def combined(view: View, others: list[View]) -> View:
    """The view, with each character as all the views have it on average. They cover one region."""
    count, groups = 1 + len(others), [[character] for character in view.characters]
    for other in others:
        places = np.array([complex(group[0].x, group[0].y) for group in groups])
        taken = np.zeros(len(places))
        for character in sorted(other.characters, key=lambda character: -character.peak):
            distances = np.abs(places - complex(character.x, character.y)) + taken
            if distances.min(initial=np.inf) < SAME_DIGIT * character.height:
                groups[distances.argmin()].append(character)
                taken[distances.argmin()] = np.inf
            else:
                groups.append([character])

    def mean(group: list[Character]) -> Character:
        weights = [character.peak for character in group]
        values: dict[str, Any] = {
            f.name: np.average([getattr(c, f.name) for c in group], 0, weights)
            for f in fields(Character)
        }
        values["peak"] = (sum(weights) + UNSEEN * (count - len(group))) / count
        return Character(**values)

    return replace(view, characters=list(map(mean, groups)))


def patches(mask: Raster) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The rows and columns of each connected patch of a map."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    for label, (left, top, width, height, _) in enumerate(boxes[1:count].tolist(), 1):
        rows, columns = np.nonzero(labels[top : top + height, left : left + width] == label)
        yield rows + top, columns + left


def _parts(length: int) -> Iterator[tuple[slice, slice]]:
    """Overlapping spans of pixels, each with the cells for which it answers."""
    count = max(-(-(length - 2 * OVERLAP) // (TILE - 2 * OVERLAP)), 1)
    edges = [length // BLOCK * index // count * BLOCK for index in range(count + 1)]
    for start, end in pairwise(edges):
        yield (
            slice(max(start - OVERLAP, 0), min(end + OVERLAP, length)),
            slice(start // STRIDE, end // STRIDE),
        )


def _characters(
    view: View, rows: NDArray[np.int64], columns: NDArray[np.int64], facts: Floats
) -> Iterator[Character]:
    unit = DIGIT_HEIGHT / view.zoom
    xs, ys = view.on_page(*(np.array([columns, rows]) + facts[:, Facts.OFFSET].T.clip(-1, 1)))
    widths, heights = (np.exp(facts[:, Facts.SIZE].clip(-2, 1.2)) * unit).T.tolist()
    return map(
        Character,
        xs.tolist(),
        ys.tolist(),
        widths,
        heights,
        sigmoid(view.maps[Maps.CENTRE, rows, columns]).tolist(),
        softmax(facts[:, Facts.CLASS]),
        softmax(facts[:, Facts.AFTER]),
        softmax(facts[:, Facts.BEFORE]),
        facts[:, Facts.PRINTED].tolist(),
        map(tuple, (facts[:, Facts.STEP] * unit).tolist()),
        strict=True,
    )
