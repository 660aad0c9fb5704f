"""Open pictures and PDFs as pages: upright 8-bit pixels of a workable size."""

import math
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.pixels import MAX_PIXELS, Pixels, eight_bit, excess, from_array, opaque, too_large
from digitpad.ink.strokes import Box

PICTURE_SUFFIXES = (
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".bmp", ".gif", ".avif"),
    *(".tif", ".tiff", ".heic", ".heif", ".hif", ".pdf"),
)
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "AVIF")  # by Pillow's names
HEADER_BYTES = 1024  # a PDF's signature lies within so many

_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_REDUCED_OR_MASK = 0b101  # of TIFF's NewSubfileType
_REDUCED = 2  # of its older SubfileType

# Pillow's own limit is below a modern phone's, and it warns of oddities that change nothing here.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

type _Size = tuple[int, int]
type _Decoder = Callable[[], tuple[_Size, Pixels]]  # of one page


@dataclass(frozen=True, eq=False)
class Page:
    """One picture, or one page of a file that has several. It holds no open file."""

    source: str
    size: _Size  # upright, in the units of boxes: a picture's own pixels, or a PDF's points
    pixels: Pixels  # reduced if the picture is large
    is_framed: bool = False  # the pixels are already a frame for the network
    rotation: int | None = None  # the clockwise turn that makes it upright, if the user has said

    @classmethod
    def of(cls, picture: Image.Image | NDArray[Any], source: str = "picture") -> Page:
        """From a PIL image or an array."""
        with _picture_errors(source):
            image = from_array(picture) if isinstance(picture, np.ndarray) else picture
            return cls(source, *_decode(image))

    def preview(self) -> Image.Image:
        """The upright picture in RGB, at the size of `pixels`."""
        return Image.fromarray(self.pixels).convert("RGB")

    def own_box(self, box: Box, shape: tuple[int, ...] | None = None) -> Box:
        """A box in `pixels`, or in a copy of them resized to `shape`, in the page's own units."""
        height, width = (shape or self.pixels.shape)[:2]
        across, down = self.size[0] / width, self.size[1] / height
        decimals = 1 if self.size[0] < self.pixels.shape[1] else None  # a point is several pixels
        left, right = (round(x * across, decimals) for x in (box[0], box[0] + box[2]))
        top, bottom = (round(y * down, decimals) for y in (box[1], box[1] + box[3]))
        return left, top, round(right - left, decimals), round(bottom - top, decimals)


def open_pages(path: str | Path) -> Generator[Page]:
    """`read_picture_file`, raising at the first page that cannot be read."""
    with closing(read_picture_file(path)) as pages:
        for page in pages:
            if isinstance(page, Failure):
                raise InputError(page)
            yield page


def read_picture_file(path: str | Path) -> Generator[Page | Failure]:
    """Each page, with `path:page` as its source if there are several.

    Raises if the file itself cannot be read.
    """
    with _pages(Path(path)) as decoders:
        for number, decode in enumerate(decoders, 1):
            source = f"{path}:{number}" if len(decoders) > 1 else str(path)
            try:
                with _picture_errors(source):
                    page = Page(source, *decode())
            except InputError as error:
                yield error.failure
            else:
                yield page


def count_pages(path: Path) -> int:
    """Without decoding any. A file that cannot be read gives one result, its failure."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return 1
        with _pages(path) as pages:
            return len(pages)
    except DigitpadError:
        return 1


def open_page(path: Path, index: int) -> Page:
    """Without decoding those before it."""
    with _pages(path) as pages:
        if index >= len(pages):
            raise DigitpadError(tr("it has no page {number}", number=index + 1))
        source = f"{path}:{index + 1}" if len(pages) > 1 else str(path)
        with _picture_errors(source):
            return Page(source, *pages[index]())


@contextmanager
def _pages(path: Path) -> Iterator[list[_Decoder]]:
    with input_errors(path), path.open("rb") as file:
        if not (header := file.peek(HEADER_BYTES)[:HEADER_BYTES]):
            raise DigitpadError(tr("the file is empty"))
        with _picture_errors(path):
            pages = _decoders(file, header)
        yield pages


def _decoders(file: BinaryIO, header: bytes) -> list[_Decoder]:
    try:
        image = Image.open(file, formats=_heif_too() if header[4:8] == b"ftyp" else FORMATS)
    except UnidentifiedImageError:
        if b"%PDF-" not in header:
            raise
        # Loading PDFium would add a quarter to the time that reading one picture takes.
        from digitpad.ink import pdf

        return [partial(pdf.render_page, file, index) for index in range(pdf.count_pages(file))]
    if image.format == "TIFF":
        return [partial(_decode_frame, image, index) for index in _tiff_pages(image)]
    if image.format == "HEIF":
        frames = range(getattr(image, "n_frames", 1))
        return [partial(_decode_frame, image, index) for index in frames]
    return [partial(_decode, image, may_draft=True)]


@cache
def _heif_too() -> tuple[str, ...]:
    # Loading its codecs would add an eighth to the time that reading any other picture takes.
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return (*FORMATS, "HEIF")


def _tiff_pages(image: Any) -> list[int]:
    """The frames that are neither thumbnails nor masks, or else the first."""
    pages = []
    for index in count():
        try:
            image.seek(index)
        except EOFError:
            break
        except Exception:  # decoding it will name the cause; no later frame can be found
            pages.append(index)
            break
        is_extra = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _REDUCED_OR_MASK
        if not is_extra and image.tag_v2.get(ExifTags.Base.SubfileType) != _REDUCED:
            pages.append(index)
    return pages or [0]


@contextmanager
def _picture_errors(source: object) -> Iterator[None]:
    with input_errors(source):
        try:
            yield
        except UnidentifiedImageError as error:
            raise DigitpadError(
                tr(
                    "not a PNG, JPEG, WebP, BMP, GIF, TIFF, HEIC or AVIF picture or a PDF, "
                    "or a damaged one"
                )
            ) from error
        except Image.DecompressionBombError as error:
            raise too_large() from error
        except MemoryError as error:
            raise DigitpadError(tr("not enough memory to open the picture")) from error
        except DigitpadError:
            raise
        except Exception as error:  # the decoders raise a dozen kinds for a damaged file
            cause = " ".join(str(error).split())
            raise DigitpadError(
                tr("the picture is truncated or damaged ({cause})", cause=cause)
            ) from error


def _decode_frame(image: Image.Image, index: int) -> tuple[_Size, Pixels]:
    image.seek(0)  # Pillow takes a frame that it failed to reach for the current one
    image.seek(index)
    return _decode(image)


def _decode(image: Image.Image, *, may_draft: bool = False) -> tuple[_Size, Pixels]:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise too_large()
    if width * height == 0:
        raise DigitpadError(tr("the picture has no pixels"))
    if may_draft and image.format in ("JPEG", "MPO"):
        # JPEG can skip most of its decoding when a half, a quarter or an eighth will do.
        shrink = 2 ** math.ceil(math.log2(math.ceil(excess(width, height))))
        image.draft(None, (max(width // shrink, 1), max(height // shrink, 1)))
    image.load()  # TIFF and HEIC turn themselves upright here
    turn = _turn(image)
    image = eight_bit(image)
    if (reduction := math.ceil(excess(*image.size))) > 1:
        image = image.reduce(reduction)
    if turn is not None:
        image = image.transpose(turn)
        if turn in (_TURNS[5], _TURNS[6], _TURNS[7], _TURNS[8]):
            width, height = height, width
    return (width, height), np.asarray(opaque(image))


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged EXIF raises many kinds; viewers show the pixels as they are stored
        return None
