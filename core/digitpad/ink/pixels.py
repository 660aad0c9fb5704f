"""Bring pixels of any depth, layout and transparency to opaque bytes of a workable size."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.framing import SIZE

Pixels = NDArray[np.uint8]  # [height, width], or [height, width, 3] in RGB

MAX_PIXELS = 250_000_000  # a 200-megapixel phone's photo fits
# Larger pictures are reduced. Most photos and A4 at 300 dpi are not, and 600 dpi is halved, so
# writing 2 mm tall keeps 23 pixels.
WORKING_PIXELS = 13_500_000
WORKING_SIDE = 10_000  # longer ones are reduced too
CHANNELS = (1, 3, 4)
LARGEST_FRAME = 64  # pixels a side; a larger picture has room for writing in several colours
INK_CONTRAST = 0.25  # of the strongest; what differs less from the paper is noise or shade
# How much of the ink needs a third colour to describe it. Three of MNIST's ones have more.
THIRD_COLOUR = 0.004
# Only the Python API takes arrays, and it speaks English.
_SEVERAL = "for several, use `read_many`, or `probabilities` if they are framed as MNIST's are"


def too_large() -> DigitpadError:
    return DigitpadError(
        tr("the picture is over the limit of {limit} megapixels", limit=MAX_PIXELS // 10**6)
    )


def excess(width: float, height: float) -> float:
    """How many times too long the sides of a picture are for the working size."""
    return max(math.sqrt(width * height / WORKING_PIXELS), max(width, height) / WORKING_SIDE)


def eight_bit(image: Image.Image) -> Image.Image:
    """In mode L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):  # Pillow's `convert` would clip these at 255
        return Image.fromarray(_to_bytes(np.asarray(image)))
    plain = "L" if image.mode in ("1", "L") else "RGB"
    mode = "RGBA" if image.has_transparency_data else plain
    return image if image.mode == mode else image.convert(mode)


def opaque(image: Image.Image) -> Image.Image:
    """Put white behind a transparent picture, or black if what it shows is light ink."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return image.convert("RGB")
    visible = np.array(image.convert("L").histogram(alpha))
    is_light = visible[160:].sum() > visible[:160].sum()
    # Light pixels with dark ones on them are paper that was cut out, not ink.
    is_ink = visible[:100].sum() < 0.002 * visible.sum()
    is_paper = visible.sum() > 0.6 * image.width * image.height
    dark_behind = is_light and is_ink if not is_paper else not is_light
    paper = Image.new("RGB", image.size, "black" if dark_behind else "white")
    paper.paste(image, mask=alpha)
    return paper


def from_array(array: NDArray[Any]) -> Image.Image:
    """From [height, width], with channels last as in NumPy or first as in torch, or none."""
    shape = array.shape
    if array.ndim == 4 and len(array) == 1:  # a batch of one
        array = array[0]
    if array.shape in ((SIZE * SIZE,), (1, SIZE * SIZE)):  # as the network takes it
        array = array.reshape(SIZE, SIZE)
    if _is_batch(array):
        raise DigitpadError(
            f"the array of shape {shape} holds {len(array)} frames, not one picture; {_SEVERAL}"
        )
    if array.ndim == 3 and array.shape[2] not in CHANNELS:
        array = np.moveaxis(array, 0, 2)
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in CHANNELS or array.dtype.kind not in "buif":
        raise DigitpadError(
            "an image array must hold numbers as [height, width], with 1, 3 or 4 channels first "
            f"or last; this is {array.dtype} of shape {shape}; {_SEVERAL}"
        )
    if not array.size:
        raise DigitpadError(tr("the picture has no pixels"))
    return Image.fromarray(_to_bytes(array.reshape(array.shape[:2]) if channels == 1 else array))


def _is_batch(array: NDArray[Any]) -> bool:
    """True for a few frames that have the shape of one picture, but not its content."""
    if array.ndim == 2:
        return array.shape[1] == SIZE * SIZE and 0 < len(array) < SIZE
    is_small = array.ndim == 3 and max(CHANNELS) < array.shape[1] == array.shape[2] <= LARGEST_FRAME
    if not (is_small and len(array) in (3, 4) and array.dtype.kind in "buif"):
        return False
    planes = _to_bytes(array[:3]).astype(np.float32)  # alpha need not be like the colours
    paper = np.median(planes, axis=(1, 2))
    ink = planes.reshape(3, -1) - paper[:, None]
    contrast = np.abs(ink).max(axis=0)
    least = INK_CONTRAST * contrast.max()
    ink = ink[:, contrast > least]
    # A picture's channels show the same strokes, each at its own strength, and frames do not.
    third, _, first = np.linalg.eigvalsh(ink @ ink.T)
    return bool(np.ptp(paper) < least and third > THIRD_COLOUR * first)


def _to_bytes(values: NDArray[Any]) -> Pixels:
    """Scale 0 to 1, 0 to 255, 12-bit, 16-bit or normalized values to 0 to 255."""
    if values.dtype == np.uint8 and values.max() > 1:
        return values
    low, high = min(float(values.min()), 0.0), float(values.max())
    if not math.isfinite(high - low):
        raise DigitpadError(tr("a pixel is NaN or infinite"))
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low or 1)
    return scaled.round(out=scaled).astype(np.uint8)
