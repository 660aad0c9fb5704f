"""A finished example for the finder: a flattened picture, and what should be said about it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from digitpad.data.pages import free_scenes, ruled_scenes
from digitpad.data.pages.camera import desk, photograph
from digitpad.data.pages.canvas import SIDE, SUBPIXEL, Canvas, Label, Points
from digitpad.data.pages.scene import Scene
from digitpad.data.pages.shapes import Shapes
from digitpad.data.pages.texts import pick, weighted
from digitpad.ink.ink_framing import Raster
from digitpad.paper.vocabulary import AFTER, BEFORE, BLANK, DIGIT_HEIGHT, STRIDE, flatten

# How often each kind of page is made. When a real page is misread, its kind belongs here.
SCENES = {
    free_scenes.notes: 4.0,
    free_scenes.columns: 3.0,
    ruled_scenes.table: 4.5,
    ruled_scenes.puzzle: 1.1,
    ruled_scenes.form: 3.0,
    ruled_scenes.boxed_table: 1.8,
    free_scenes.crops: 2.0,
    free_scenes.prose: 0.7,
    ruled_scenes.numbering: 1.3,
    free_scenes.lone_number: 1.5,
    free_scenes.empty: 0.9,
}
CELLS = SIDE // STRIDE
UNKNOWN = -100  # a label that torch's cross-entropy passes over
# Digits are read at about DIGIT_HEIGHT. Writing of the other heights is only noticed and measured,
# so that a page can be scaled to suit it. The same goes for turned writing.
READABLE, NOTICEABLE = (11.0, 36.0), (4.5, 70.0)
HEIGHT_SPREAD = 0.17
OTHER_HEIGHTS, TURNED, ON_A_DESK, AT_THE_EDGE = 0.13, 0.11, 0.12, 0.2  # shares of the tiles
ALIKE_TURNED = ((0, 1, 6, 8, 9), (0,))  # the digits that still look like one: upside down, sideways
SPECKS = 3.8  # pixels: lower writing cannot be told from dirt
WATERMARKED = 0.06
BAND = 0.45  # of its height: how thick a span is drawn on the maps


@dataclass(frozen=True, eq=False)
class Tile:
    pixels: Raster  # [SIDE, SIDE, 3]
    centres: NDArray[np.float16]  # [CELLS, CELLS]: 1 at a digit's centre; -1 where either will do
    kinds: Raster  # [CELLS, CELLS]
    heights: NDArray[np.float16]  # [CELLS, CELLS]
    turn: int
    rules: Raster  # [2, CELLS, CELLS]
    ink: Raster  # [2 * CELLS, 2 * CELLS]
    # A row for each digit: x and y in cells, class, after, before, printed, size (2), step (2).
    digits: NDArray[np.float32]


def make_tile(shapes: Shapes, rng: Generator) -> Tile:
    height = DIGIT_HEIGHT * rng.lognormal(0, HEIGHT_SPREAD)
    if rng.random() < OTHER_HEIGHTS:
        small = rng.random() < 0.55
        height = np.exp(rng.uniform(*np.log((NOTICEABLE[0], 13) if small else (30, NOTICEABLE[1]))))
    scene = weighted(rng, SCENES)
    tilt = weighted(rng, {0.012: 5, 0.05: 3, 0.14: 1, 0.45: 3 * (scene is free_scenes.lone_number)})
    canvas = Canvas(rng, 0.005 if scene is free_scenes.crops else tilt)
    scene(page := Scene(canvas, shapes, height))
    if rng.random() < WATERMARKED:
        free_scenes.watermark(page)
    pixels, ink = photograph(canvas, height)

    shown = np.ones((SIDE, SIDE), np.uint8)
    if not canvas.crops and rng.random() < (0.5 if scene is free_scenes.empty else ON_A_DESK):
        shown[:] = 0
        canvas.fill(shown, _part(rng, 0.9 if scene is free_scenes.empty else 0.3).tolist(), 1)
        pixels = np.where(shown[..., None], pixels, desk(rng))
    # Each crop is a picture of its own, and lies on blank paper as the finder will be given it.
    flat, inside = np.full_like(pixels, BLANK), np.zeros_like(shown)
    for crop in canvas.crops or [_part(rng, 0.15 if rng.random() < AT_THE_EDGE else 0)]:
        left, top, right, bottom = crop.ravel().clip(0, SIDE).astype(int)
        if left < right and top < bottom:
            flat[top:bottom, left:right], inside[top:bottom, left:right] = (
                flatten(pixels[top:bottom, left:right]),
                1,
            )
    pixels, shown = flat, shown & inside
    return _labelled(
        canvas, pixels, ink * shown, shown, pick(rng, (1, 2, 2, 3)) if rng.random() < TURNED else 0
    )


def _part(rng: Generator, most: float) -> Points:
    """A box that leaves out up to this share of the canvas on some of its sides."""
    return SIDE * (rng.uniform(-0.5, most, 4) * (1, 1, -1, -1) + (0, 0, 1, 1))


def _labelled(
    canvas: Canvas, pixels: Raster, ink: NDArray[np.floating], shown: Raster, turn: int
) -> Tile:
    kinds, rules = np.zeros((CELLS, CELLS), np.uint8), np.zeros((2, CELLS, CELLS), np.uint8)
    heights = np.zeros((CELLS, CELLS), np.float32)
    for span in (span for span in canvas.spans if span.height > SPECKS):
        band = _band(span.line, max(BAND * span.height, STRIDE))
        cv2.fillPoly(kinds, [band], int(span.kind), shift=SUBPIXEL)
        cv2.fillPoly(heights, [band], float(np.log(span.height / DIGIT_HEIGHT)), shift=SUBPIXEL)
    for layer, lines in zip(rules, canvas.rules, strict=True):
        cv2.polylines(layer, list(map(_in_cells, lines)), False, 255, 1, cv2.LINE_AA, SUBPIXEL)
    visible = shown[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]
    centres, digits = _centres(canvas.digits, shown, turn)

    def turned[T: np.generic](maps: NDArray[T]) -> NDArray[T]:
        return np.rot90(maps, turn, (-2, -1)).copy()

    return Tile(
        np.rot90(pixels, turn).copy(),
        turned(centres.astype(np.float16)),
        turned(kinds * visible),
        turned(heights.astype(np.float16)),
        turn,
        turned(rules[::-1] * visible if turn % 2 else rules * visible),
        turned(
            (cv2.resize(ink, (2 * CELLS, 2 * CELLS), interpolation=cv2.INTER_AREA) * 2).clip(0, 1)
            * 255
        ).astype(np.uint8),
        np.array(digits, np.float32).reshape(-1, 10),
    )


def _in_cells(points: Points) -> NDArray[np.int32]:
    return ((points / STRIDE - 0.5) * 2**SUBPIXEL).astype(np.int32)


def _band(line: Points, thickness: float) -> NDArray[np.int32]:
    half = (0, (thickness - STRIDE) / 2)  # OpenCV fills the outline's own cells too
    return _in_cells(np.vstack([line - half, line[::-1] + half]))


def _centres(
    digits: list[Label], shown: Raster, turn: int
) -> tuple[NDArray[np.float32], list[list[float]]]:
    """A peak for each digit, and its row of facts. One that is cut into may be found or not."""
    centres, rows = np.zeros((CELLS, CELLS), np.float32), []
    ramp, excused = np.arange(CELLS), np.zeros((CELLS, CELLS), np.uint8)

    def is_shown(x: float, y: float) -> bool:
        return 0 <= x < SIDE and 0 <= y < SIDE and bool(shown[int(y), int(x)])

    previous: Label | None = None
    for digit in digits:
        (left, top), (right, bottom) = digit.box.tolist()
        x, y, reach = (left + right) / 2, (top + bottom) / 2, 0.3 * digit.height
        whole = (
            is_shown(min(left + 1, x), y)
            and is_shown(max(right - 1, x), y)
            and is_shown(x, y - reach)
            and is_shown(x, y + reach)
        )
        before, previous = previous, digit
        if turn and digit.digit not in ALIKE_TURNED[turn % 2]:
            continue
        if turn or not (whole and READABLE[0] < digit.height < READABLE[1]):
            if is_shown(x, y):
                corner, opposite = (digit.box // STRIDE).astype(int).tolist()
                cv2.rectangle(excused, corner, opposite, 1, cv2.FILLED)
            continue
        across, down = max((right - left) / 24, 0.55), max((bottom - top) / 24, 0.7)
        bump = np.outer(
            np.exp(-(((ramp - y // STRIDE) / down) ** 2) / 2),
            np.exp(-(((ramp - x // STRIDE) / across) ** 2) / 2),
        )
        np.maximum(centres, bump, out=centres)
        # Beyond the picture's edge a number may go on unseen.
        sees_next = is_shown(*digit.next.centre) if digit.next else right + reach < SIDE
        sees_last = (
            is_shown(*before.centre) if before and before.next is digit else left - 2 * reach > 0
        )
        step = (digit.next.centre - (x, y)) / DIGIT_HEIGHT if digit.next and sees_next else (0, 0)
        size = np.log(np.maximum((right - left, bottom - top), 3) / DIGIT_HEIGHT)
        after = AFTER.index(digit.after) if sees_next else UNKNOWN
        ahead = BEFORE.index(digit.before) if sees_last else UNKNOWN
        rows.append(
            [x / STRIDE, y / STRIDE, digit.digit, after, ahead, digit.printed, *size, *step]
        )
    centres[(excused > 0) & (centres < 0.5)] = -1
    return centres, rows
