"""Redraw strokes as MNIST frames its digits: in a 20x20 box, centred by mass in 28x28.

Everything works on whole batches of drawings, so the pad, `digitpad read` and the synthetic
handwriting share this code.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.strokes import Box, Strokes

Frames = NDArray[np.uint8]  # [n, 28, 28], or [28, 28] for one: ink 255 on paper 0

SIZE = 28
BOX = 20
CENTRE = 14.0  # the pixel on which MNIST puts the centre of mass
MEAN, STD = 0.1307, 0.3081  # of MNIST's pixels, on a scale of 0 to 1
PEN_WIDTH = 2.5  # pixels; MNIST's typical stroke
DAB_SPACING = 0.7  # pixels between the pen's dabs; closer ones give the same picture
MAX_DABS = 20_000  # a drawing's share: the frame is solid long before that
_REACH = np.arange(-1, 3)  # the 4x4 pixels that a dab can touch, for pens up to 3 px wide
_MARGIN = 4  # spare pixels around a frame, where dabs that fall outside it land
_SIDE = SIZE + 2 * _MARGIN
_NEIGHBOURS = (_REACH[:, None] * _SIDE + _REACH)[..., None]


@dataclass(frozen=True)
class Paths:
    """Many drawings laid end to end. Each has at least one point."""

    points: NDArray[np.floating]  # [2, points]: the x row and the y row
    joined: NDArray[np.bool_]  # [points]: whether the pen stays down on to the next point
    counts: NDArray[np.intp]  # [drawings]: how many points each one has

    @classmethod
    def of(cls, drawings: Sequence[Strokes]) -> Paths:
        strokes = [stroke for drawing in drawings for stroke in drawing]
        points = np.concatenate(strokes).T
        joined = np.ones(points.shape[1], bool)
        joined[np.cumsum([len(stroke) for stroke in strokes]) - 1] = False
        return cls(points, joined, np.array([sum(map(len, drawing)) for drawing in drawings]))


def frame_strokes(
    drawings: Sequence[Strokes],
    *,
    scale: bool = True,
    centre: bool = True,
    page: Box = (0, 0, SIZE, SIZE),
) -> Frames:
    """Frame each drawing; none may be empty.

    `scale` and `centre` can be switched off to show why they matter. The drawing then keeps the
    size, or the place, that it has on `page`.
    """
    if not drawings:
        return np.zeros((0, SIZE, SIZE), np.uint8)
    return frame_paths(Paths.of(drawings), scale=scale, centre=centre, page=page)


def frame_paths(
    paths: Paths,
    pen_width: float | NDArray[np.float32] = PEN_WIDTH,
    *,
    scale: bool = True,
    centre: bool = True,
    page: Box = (0, 0, SIZE, SIZE),
) -> Frames:
    """`frame_strokes` for drawings already laid end to end, with one pen or one for each."""
    count = len(paths.counts)
    pen = np.broadcast_to(np.asarray(pen_width, np.float32), count)
    starts = np.cumsum(paths.counts) - paths.counts
    low = np.minimum.reduceat(paths.points, starts, axis=1)
    high = np.maximum.reduceat(paths.points, starts, axis=1)
    middle, extent = (low + high) / 2, (high - low).max(axis=0)
    page_zoom = SIZE / max(page[2:])
    zoom = (BOX - pen) / np.maximum(extent, 1e-30) if scale else np.full(count, page_zoom)

    points = (paths.points - middle.repeat(paths.counts, axis=1)) * zoom.repeat(paths.counts)
    dabs, owner = _dabs_along(points.astype(np.float32), paths, starts)
    if centre:
        shift = CENTRE - _centres_of_mass(dabs + np.float32(CENTRE), owner, count) + CENTRE
    else:
        page_middle = np.array([[page[0] + page[2] / 2], [page[1] + page[3] / 2]])
        shift = (middle - page_middle) * page_zoom + (SIZE - 1) / 2
    return _paint(dabs + shift.astype(np.float32).take(owner, axis=1), owner, pen)


def _dabs_along(
    points: NDArray[np.float32], paths: Paths, starts: NDArray[np.intp]
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Evenly spaced places on the strokes [2, dabs], and the drawing that each belongs to."""
    moves = np.zeros_like(points)
    moves[:, :-1] = np.diff(points, axis=1) * paths.joined[:-1]
    lengths = np.sqrt(moves[0] ** 2 + moves[1] ** 2)
    spacing = np.maximum(DAB_SPACING, np.add.reduceat(lengths, starts) / MAX_DABS)
    per_move = (lengths / spacing.repeat(paths.counts)).astype(np.intp) + 1
    move = np.arange(len(per_move)).repeat(per_move)
    place_in_move = np.arange(len(move)) - (np.cumsum(per_move) - per_move).take(move)
    stride = moves / per_move.astype(np.float32)
    dabs = points.take(move, axis=1) + stride.take(move, axis=1) * place_in_move.astype(np.float32)
    return dabs, np.arange(len(starts)).repeat(np.add.reduceat(per_move, starts))


def _pixels_under(
    dabs: NDArray[np.float32], owner: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Each dab's pixel, as an index into the padded frames, and its offset within that pixel."""
    dabs = np.clip(dabs + _MARGIN, 1, _SIDE - 3)
    corner = np.floor(dabs)
    return owner * _SIDE**2 + (corner[1] * _SIDE + corner[0]).astype(np.intp), dabs - corner


def _centres_of_mass(
    dabs: NDArray[np.float32], owner: NDArray[np.intp], count: int
) -> NDArray[np.float64]:
    """[2, drawings]. Each inked pixel counts once, however slowly or often the pen crossed it."""
    # The odd offset keeps straight strokes off the pixels' edges, where rounding would decide.
    pixel, _ = _pixels_under(dabs + np.float32(0.4871), owner)
    weight = 1 / np.bincount(pixel).take(pixel)
    sums = np.stack([np.bincount(owner, weight * axis, count) for axis in dabs])
    return sums / np.bincount(owner, weight, count)


def _paint(dabs: NDArray[np.float32], owner: NDArray[np.intp], pen: NDArray[np.float32]) -> Frames:
    """Shade each pixel by its distance to the nearest dab, which anti-aliases the stroke."""
    pixel, offset = _pixels_under(dabs, owner)
    dx2, dy2 = (_REACH.astype(np.float32)[:, None] - offset[:, None]) ** 2
    nearest = np.full(len(pen) * _SIDE**2, _SIDE, np.float32)
    np.minimum.at(nearest, (_NEIGHBOURS + pixel).ravel(), (dy2[:, None] + dx2).ravel())
    inner = nearest.reshape(-1, _SIDE, _SIDE)[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    ink = (pen[:, None, None] / 2 + 0.5 - np.sqrt(inner)) * 255 + 0.5
    return np.clip(ink, 0, 255, out=ink).astype(np.uint8)
