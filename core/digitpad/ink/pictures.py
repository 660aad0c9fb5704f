"""Open pictures of every supported kind as upright 8-bit pixels of a workable size."""

import math
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from digitpad.base.errors import DigitpadError, file_errors

Pixels = NDArray[np.uint8]

MAX_PIXELS = 250_000_000  # a 200-megapixel phone's photo fits
WORKING_PIXELS = 3_200_000  # larger pictures are reduced; a pen's line is still a pixel or two wide
WORKING_SIDE = 10_000  # and so are longer ones
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif"),
    *(".tif", ".tiff", ".heic", ".heif"),
)
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "HEIF")

_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_LARGE = f"the picture is over the limit of {MAX_PIXELS // 10**6} megapixels"

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own limit is below a modern phone's, and it warns of oddities that change nothing here.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@dataclass(frozen=True, eq=False)
class Page:
    """One picture, or one page of a TIFF. It holds no open file."""

    source: str
    size: tuple[int, int]  # the upright picture's own width and height, which boxes refer to
    pixels: Pixels  # [height, width] or [height, width, 3]; reduced if the picture is large

    @classmethod
    def of(cls, picture: Image.Image | NDArray[Any], source: str = "picture") -> Page:
        """From a PIL image, or an array [height, width] or [height, width, 1, 3 or 4]."""
        with _picture_errors(source):
            image = _from_array(picture) if isinstance(picture, np.ndarray) else picture
            return _decode(image, source, may_draft=False)

    def preview(self) -> Image.Image:
        """The upright picture in RGB, perhaps smaller than `size`."""
        return Image.fromarray(self.pixels).convert("RGB")


def open_pages(path: str | Path) -> Generator[Page]:
    """Each page of a TIFF, with `path:page` as its source if there are several, or the picture."""
    with file_errors(path), Path(path).open("rb") as file:
        if not file.peek(1):
            raise DigitpadError(f"{path}: the file is empty")
        with _picture_errors(path):
            image = Image.open(file, formats=FORMATS)
            is_book = image.format == "TIFF" and getattr(image, "is_animated", False)
        for index in count() if is_book else [0]:
            source = f"{path}:{index + 1}" if is_book else str(path)
            with _picture_errors(source):
                try:
                    if index:
                        image.seek(index)
                except EOFError:
                    return
                page = _decode(image, source, may_draft=True)
            yield page


@contextmanager
def _picture_errors(source: object) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        kinds = "PNG, JPEG, WebP, BMP, GIF, TIFF or HEIC"
        raise DigitpadError(f"{source}: not a {kinds} picture, or a damaged one") from error
    except Image.DecompressionBombError as error:
        raise DigitpadError(f"{source}: {_TOO_LARGE}") from error
    except MemoryError as error:
        raise DigitpadError(f"{source}: not enough memory to open the picture") from error
    except DigitpadError as error:
        raise DigitpadError(f"{source}: {error}") from error
    except Exception as error:  # the decoders raise a dozen kinds for a damaged file
        cause = " ".join(str(error).split())
        raise DigitpadError(f"{source}: the picture is truncated or damaged ({cause})") from error


def _decode(image: Image.Image, source: str, *, may_draft: bool) -> Page:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise DigitpadError(_TOO_LARGE)
    if width * height == 0:
        raise DigitpadError("the picture has no pixels")
    if may_draft and image.format in ("JPEG", "MPO"):
        # JPEG can skip most of its decoding when a half, a quarter or an eighth will do.
        shrink = 2 ** math.ceil(math.log2(_reduction(image)))
        image.draft(None, (max(width // shrink, 1), max(height // shrink, 1)))
    image.load()  # TIFF and HEIC turn themselves upright here
    turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    image = _eight_bit(image)
    if (reduction := _reduction(image)) > 1:
        image = image.reduce(reduction)
    if turn is not None:
        image = image.transpose(turn)
        if turn in (_TURNS[5], _TURNS[6], _TURNS[7], _TURNS[8]):
            width, height = height, width
    return Page(source, (width, height), np.asarray(_opaque(image)))


def _reduction(image: Image.Image) -> int:
    by_area = math.sqrt(image.width * image.height / WORKING_PIXELS)
    return math.ceil(max(by_area, max(image.size) / WORKING_SIDE))


def _eight_bit(image: Image.Image) -> Image.Image:
    """In mode L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):  # Pillow's `convert` would clip these at 255
        return Image.fromarray(_to_bytes(np.asarray(image)))
    opaque = "L" if image.mode in ("1", "L") else "RGB"
    mode = "RGBA" if image.has_transparency_data else opaque
    return image if image.mode == mode else image.convert(mode)


def _opaque(image: Image.Image) -> Image.Image:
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


def _from_array(array: NDArray[Any]) -> Image.Image:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in (1, 3, 4) or array.dtype.kind not in "buif":
        raise DigitpadError(
            "an image array must hold numbers, as [height, width] or [height, width, 1, 3 or 4]"
        )
    if not array.size:
        raise DigitpadError("the picture has no pixels")
    return Image.fromarray(_to_bytes(array.reshape(array.shape[:2]) if channels == 1 else array))


def _to_bytes(values: NDArray[Any]) -> Pixels:
    """Scale 0 to 1, 0 to 255, 12-bit, 16-bit or normalized values to 0 to 255."""
    if values.dtype == np.uint8 and values.max() > 1:
        return values
    low, high = min(float(values.min()), 0.0), float(values.max())
    if not math.isfinite(high - low):
        raise DigitpadError("a pixel is NaN or infinite")
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low or 1)
    return scaled.round(out=scaled).astype(np.uint8)
