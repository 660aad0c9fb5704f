"""A whole set's pictures, of any size and on any scale, as frames.

The scale and the paper are judged once for the set, so that a coat which fills its picture is not
taken for paper.
"""

import math
from collections.abc import Generator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import PREPARING, Progress
from digitpad.data.datasets import MAX_SIDE, MIN_SIDE, check_size
from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.ink_framing import frame_ink
from digitpad.model.frames import as_frames

GLANCE = 1000  # pictures, spread over the set, that show its paper
CHUNK_PIXELS = 2_000_000  # converted between two chances to stop
PAPER_RANGE = 0.15  # of the set's range: a pixel so near the border's usual level is paper
PAPER_SHARE = 0.5  # of the border; with less paper, the pictures are photographs
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def frames_of(
    array: NDArray[Any], *, is_emnist: bool = False, reframe: bool = False
) -> Generator[Progress, None, Frames]:
    """From pictures [n, height, width], with or without channels, or square ones in rows.

    Ink of another size than 28x28, or with `reframe`, is scaled and centred as the pad's is.
    EMNIST is stored column by column, and is larger in its frame than MNIST.
    """
    pictures = _as_pictures(array)
    pictures = pictures.transpose(0, 2, 1) if is_emnist else pictures
    low, high = float(pictures.min()), float(pictures.max())
    if not math.isfinite(high - low):
        raise DigitpadError(tr("a pixel is NaN or infinite"))
    glance = pictures[:: len(pictures) // GLANCE + 1].astype(np.float32)
    border = np.concatenate([glance[:, [0, -1]].ravel(), glance[:, :, [0, -1]].ravel()])
    paper = float(np.median(border))
    has_paper = (np.abs(border - paper) <= PAPER_RANGE * (high - low)).mean() > PAPER_SHARE
    is_framed = pictures.shape[1:] == (SIZE, SIZE) and not (reframe or is_emnist)
    if is_framed and has_paper and paper != low:
        return as_frames(pictures)  # dark on light, or on paper that varies
    if is_framed and pictures.dtype == np.uint8 and high > 127:
        return np.ascontiguousarray(pictures)

    is_dark = has_paper and paper - low > high - paper
    start, end = (paper if has_paper else low), (low if is_dark else high)
    gain = 255 / ((end - start) or 1)
    frames = np.empty((len(pictures), SIZE, SIZE), np.uint8)
    step = max(CHUNK_PIXELS // pictures[0].size, 1)
    for at in range(0, len(pictures), step):
        levels = (pictures[at : at + step].astype(np.float32) - start) * gain
        ink = levels.clip(0, 255).round().astype(np.uint8, order="C")
        fit = frame_ink if has_paper else _resized
        frames[at : at + step] = ink if is_framed else [fit(picture) for picture in ink]
        yield PREPARING
    return frames


def side_of(pixels: int) -> int | None:
    """Of a square picture with so many pixels, if there is one."""
    side = math.isqrt(max(pixels, 0))
    return side if side**2 == pixels and side >= MIN_SIDE else None


def _as_pictures(array: NDArray[Any]) -> NDArray[Any]:
    """[n, height, width], in grey."""
    shape = list(array.shape)
    if array.ndim == 2 and (side := side_of(array.shape[1])):
        array = array.reshape(-1, side, side)
    if array.ndim == 4 and array.shape[1] <= 4:  # channels first, as torch has them
        array = np.moveaxis(array, 1, 3)
    is_pictures = array.ndim == 3 or (array.ndim == 4 and 0 < array.shape[3] <= 4)
    if array.dtype.kind not in "buif" or not is_pictures or min(array.shape[1:3]) < MIN_SIDE:
        raise DigitpadError(
            tr(
                "expected pictures of {least} to {most} pixels a side, as numbers "
                "[n, height, width] or in rows, not {kind} {shape}",
                least=MIN_SIDE,
                most=MAX_SIDE,
                kind=array.dtype,
                shape=shape,
            )
        )
    check_size(*array.shape[:3])
    if not len(array):
        raise DigitpadError(tr("it holds no images"))
    if array.ndim == 3:
        return array
    return array[..., 0] if array.shape[3] < 3 else np.einsum("nhwc,c->nhw", array[..., :3], _LUMA)


def _resized(picture: NDArray[np.uint8]) -> NDArray[Any]:
    return cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
