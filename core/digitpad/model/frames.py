"""Frames as people have them, turned into the bytes that the network reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.framing import MEAN, SIZE, STD, Frames
from digitpad.ink.inputs import as_array

_SHAPES = ((SIZE, SIZE), (1, SIZE, SIZE), (SIZE, SIZE, 1), (SIZE * SIZE,))
_EXPECTED = "frames must be an array of numbers [n, 28, 28], [n, 1, 28, 28] or [n, 784]"
_BORDER = np.pad(np.zeros((SIZE - 2, SIZE - 2), bool), 1, constant_values=True)
ROUNDING = 0.01  # how far a level may lie from its exact value, after float16 or resizing
FAINT = 0.5  # of a scale: fainter ink is taken to be on another scale, such as 4-bit levels
STROKE_PIXELS = 12  # the thinnest of MNIST's digits has this many at two thirds of full ink
MAX_BEYOND_PAPER = 0.2  # of the ink; the ringing of a resized frame comes to less
CHUNK = 4096  # frames converted together, so that a large set is never all in floats


def as_frames(given: Any) -> Frames:
    """Bytes [n, 28, 28] with ink 255 on paper 0, from an array or a tensor of one frame or many.

    They may be bytes, booleans, floats from 0 to 1 or normalized ones, and dark on light.
    """
    try:
        array = as_array(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise DigitpadError(f"{_EXPECTED} ({error})") from error
    is_framed = array.shape in _SHAPES or array.shape[1:] in _SHAPES
    if array.dtype.kind not in "buif" or not is_framed:
        raise DigitpadError(
            f"{_EXPECTED}, not {array.dtype} {list(array.shape)}; `read` takes any picture"
        )
    array = array.reshape(-1, SIZE, SIZE)
    if array.dtype == np.uint8:
        # Nearly always they are right as they are, and a look at the border and the peak shows it.
        is_faint = array.max(axis=(1, 2)) < FAINT * 255
        odd = np.flatnonzero(array[:, _BORDER].any(axis=1) | is_faint)
    else:
        odd = np.arange(len(array))
    frames = np.zeros(array.shape, np.uint8) if len(odd) == len(array) else array.copy()
    for start in range(0, len(odd), CHUNK):
        rows = odd[start : start + CHUNK]
        frames[rows] = _to_bytes(array[rows].astype(np.float32))
    return frames


def _to_bytes(values: NDArray[np.float32]) -> Frames:
    if not np.isfinite(values).all():
        raise DigitpadError(tr("a pixel is NaN or infinite"))
    # A framed digit leaves the border to the paper, and its ink is what differs from that most.
    paper = np.median(values[:, _BORDER], axis=1)
    low, high = values.min(axis=(1, 2)), values.max(axis=(1, 2))
    is_dark = paper - low > high - paper
    ink = (values - paper[:, None, None]) * np.where(is_dark, -1, 1).astype(np.float32)[
        :, None, None
    ]
    _check_paper(ink[(low < 0) & (high > 0)], len(ink))
    peak = ink.max(axis=(1, 2))
    # On a scale that is known, the levels stay as they are. On any other, strokes become full ink.
    scales = [(0, 1), (0, 255), (-MEAN / STD, 1 / STD)]  # the paper's level, and the span
    fits = [
        ~is_dark
        & (np.abs(paper - level) < ROUNDING)
        & (peak >= FAINT * span)
        & (peak <= (1 + ROUNDING) * span)
        for level, span in scales
    ]
    stroke = np.partition(ink.reshape(len(ink), -1), -STROKE_PIXELS)[:, -STROKE_PIXELS]
    # A few pixels that far outshine the strokes must not set the scale.
    full_ink = np.where((stroke > 0) & (stroke < FAINT * peak), stroke, peak)
    span = np.select(fits, [span for _, span in scales], full_ink)
    gain = np.divide(255, span, out=np.zeros_like(span), where=span != 0)
    return (ink * gain[:, None, None]).clip(0, 255).round().astype(np.uint8)


def _check_paper(ink: NDArray[np.float32], count: int) -> None:
    """Refuse if most of `count` frames lie far beyond their paper, on the side away from the ink.

    Taking each pixel's own mean away does that, and only the means could undo it.
    """
    noise = -ink[:, _BORDER].min(axis=1)
    beyond = (-ink - noise[:, None, None]).clip(0).sum(axis=(1, 2))
    if (beyond > MAX_BEYOND_PAPER * ink.clip(0).sum(axis=(1, 2))).sum() > count / 2:
        raise DigitpadError(
            tr(
                "frames must show ink on even paper, with one scale for all their pixels, such as "
                "0 to 255 or 0 to 1; these have levels on both sides of the paper's, as if each "
                "pixel had been standardized by itself"
            )
        )
