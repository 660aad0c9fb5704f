"""Frames as people have them, turned into the bytes that the network reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.ink.framing import MEAN, SIZE, STD, Frames
from digitpad.ink.inputs import as_array

_SHAPES = ((SIZE, SIZE), (1, SIZE, SIZE), (SIZE, SIZE, 1), (SIZE * SIZE,))
_EXPECTED = "frames must be an array of numbers [n, 28, 28], [n, 1, 28, 28] or [n, 784]"
_BORDER = np.pad(np.zeros((SIZE - 2, SIZE - 2), bool), 1, constant_values=True)
ROUNDING = 0.01  # how far a level may lie from its exact value, after float16 or resizing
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
        odd = np.flatnonzero(array[:, _BORDER].any(axis=1) | (array.max(axis=(1, 2)) == 1))
    else:
        odd = np.arange(len(array))
    frames = np.zeros(array.shape, np.uint8) if len(odd) == len(array) else array.copy()
    for start in range(0, len(odd), CHUNK):
        rows = odd[start : start + CHUNK]
        frames[rows] = _to_bytes(array[rows].astype(np.float32))
    return frames


def _to_bytes(values: NDArray[np.float32]) -> Frames:
    if not np.isfinite(values).all():
        raise DigitpadError("a pixel is NaN or infinite")
    # A framed digit leaves the border to the paper, and its ink is what differs from that most.
    paper = np.median(values[:, _BORDER], axis=1)
    low, high = values.min(axis=(1, 2)), values.max(axis=(1, 2))
    ink = np.where(paper - low > high - paper, low, high)
    # On a scale that is known, faint ink stays faint. On any other it is stretched to full ink.
    scales = [
        (0, 1, (paper == 0) & (ink > 0) & (ink <= 1 + ROUNDING)),
        (0, 255, (paper == 0) & (ink > 0) & (ink <= 255)),
        (-MEAN / STD, (1 - MEAN) / STD, np.abs(paper + MEAN / STD) < ROUNDING),
    ]
    span = np.select([fits for *_, fits in scales], [b - a for a, b, _ in scales], ink - paper)
    gain = np.divide(255, span, out=np.zeros_like(span), where=span != 0)
    levels = (values - paper[:, None, None]) * gain[:, None, None]
    return levels.clip(0, 255).round().astype(np.uint8)
