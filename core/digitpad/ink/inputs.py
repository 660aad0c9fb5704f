"""Turn what users hand over (paths, folders, images, strokes) into drawings and pages."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.failures import Failure, InputError
from digitpad.ink.folders import list_files, passed_over_note
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Drawing, is_ink_file, read_ink_file
from digitpad.ink.lone import single_glyph
from digitpad.ink.numbers import whole_glyphs
from digitpad.ink.pictures import PICTURE_SUFFIXES, Page, open_pages, read_picture_file
from digitpad.ink.strokes import as_strokes

type Input = Drawing | Page

SLIVER = 4  # pixels: an array with so short a side shows nothing, so it holds coordinates


def open_files(
    paths: Iterable[str | Path], on_note: Callable[[str], object]
) -> Iterator[Input | Failure]:
    """Every drawing and page of these files and folders, each opened when it is wanted.

    If the folders held anything else, `on_note` is given one line on that at the end.
    """
    passed_over: list[Path] = []
    for file in list_files(paths, passed_over.append):
        yield from [file] if isinstance(file, Failure) else open_inputs(file)
    if passed_over:
        on_note(passed_over_note(passed_over))


def open_inputs(path: Path) -> Iterator[Input | Failure]:
    """A file's drawings or pages, ending with a failure if the rest cannot be read."""
    is_ink = path.suffix.lower() not in PICTURE_SUFFIXES and is_ink_file(path)
    try:
        found = map(_frame_as_page, read_ink_file(path)) if is_ink else read_picture_file(path)
        yield next(found, Failure(str(path), tr("the file is empty")))
        yield from found
    except InputError as error:
        yield error.failure


def as_input(source: Any) -> Input:
    """Strokes become a drawing, and a picture in any form becomes its first page."""
    if isinstance(source, Drawing | Page):
        return _frame_as_page(source)
    if isinstance(source, str | os.PathLike):
        with closing(open_pages(Path(source))) as pages:
            return next(pages)
    if isinstance(source, Image.Image):
        return Page.of(source)
    if hasattr(source, "__array__") and not _holds_strokes(source := as_array(source)):
        return Page.of(source)
    return Drawing("drawing", as_strokes(source))


def as_array(values: Any) -> NDArray[Any]:
    """An array or a torch tensor, on any device, as a NumPy array."""
    if not hasattr(values, "detach"):
        return np.asarray(values)
    # NumPy has no type for some of torch's short floats.
    return (values.float() if values.is_floating_point() else values).numpy(force=True)


def _holds_strokes(array: NDArray[Any]) -> bool:
    """True for [strokes, points, values] and [strokes, values, points]; False for a picture."""
    if array.dtype == object:  # strokes of different lengths
        return True
    if array.ndim == 3 and array.shape[2] == 2:
        return True
    if array.dtype in (np.uint8, np.bool_) or not array.size:
        return False
    if array.ndim == 2 and 1 < min(array.shape) < SLIVER and array.shape[1] != SIZE * SIZE:
        raise DigitpadError(
            tr(
                "an array of shape {shape} is too narrow for a picture; "
                "if it is one stroke, pass a list of strokes: [stroke]",
                shape=array.shape,
            )
        )
    return array.ndim == 3 and sorted(array.shape)[1] <= SLIVER


def _frame_as_page[T](item: T) -> T | Page:
    """A sample that was cut from a picture has no strokes, so it is a picture again."""
    if isinstance(item, Drawing) and item.frame is not None and not item.strokes:
        return Page(item.source, (SIZE, SIZE), item.frame, is_framed=True)
    return item


def single_glyphs(inputs: Sequence[Input]) -> list[Glyph | None]:
    """All the ink of each input as one character, or None if it has no ink."""
    items = list(map(_frame_as_page, inputs))
    drawn = iter(whole_glyphs([item.strokes for item in items if isinstance(item, Drawing)]))
    return [next(drawn) if isinstance(item, Drawing) else single_glyph(item) for item in items]
