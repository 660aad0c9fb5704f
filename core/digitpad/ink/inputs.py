"""Turn what users hand over (paths, folders, images, strokes) into drawings and pages."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from natsort import natsorted, ns

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.ink import pictures
from digitpad.ink.inkfile import INK_SUFFIX, Drawing, Failure, is_ink_file, read_ink_file
from digitpad.ink.strokes import as_strokes

if TYPE_CHECKING:
    from digitpad.ink.pictures import Page

type Input = "Drawing | Page"


def as_input(source: Any) -> Input:
    """Strokes become a drawing, and a picture in any form becomes its first page."""
    if isinstance(source, str | os.PathLike):
        with closing(pictures.open_pages(Path(source))) as pages:
            return next(pages)
    if isinstance(source, np.ndarray):
        is_strokes = source.ndim == 3 and source.shape[2] == 2
        return Drawing("drawing", as_strokes(source)) if is_strokes else pictures.Page.of(source)
    # Nobody can hold an image before Pillow is loaded, and strokes should not wait for it.
    if not isinstance(source, list | tuple) and (pillow := sys.modules.get("PIL.Image")):
        if isinstance(source, pillow.Image):
            return pictures.Page.of(source)
        if isinstance(source, pictures.Page):
            return source
    return Drawing("drawing", as_strokes(source))


def list_files(paths: Iterable[str | Path]) -> Iterator[Path | Failure]:
    """The paths in the order given, with each folder replaced by what can be read within it."""
    for path in map(Path, paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises if it may not look)
            yield path
            continue
        files = _files_within(path)
        yield next(files, Failure(str(path), "the folder holds no pictures or ink files"))
        yield from files


def _files_within(folder: Path) -> Iterator[Path | Failure]:
    """In natural order (2 before 10), with subfolders, without hidden files or linked folders."""
    suffixes = (*pictures.PICTURE_SUFFIXES, INK_SUFFIX)
    try:
        with file_errors(folder), os.scandir(folder) as entries:
            is_folder = {
                entry.name: entry.is_dir(follow_symlinks=False)
                for entry in entries
                if not entry.name.startswith(".")
            }
    except DigitpadError as error:
        yield failure(folder, error)
        return
    for name in natsorted(sorted(is_folder), alg=ns.PATH | ns.IGNORECASE):
        if is_folder[name]:
            yield from _files_within(folder / name)
        elif name.lower().endswith(suffixes):
            yield folder / name


def open_inputs(path: Path) -> Iterator[Input | Failure]:
    """A file's drawings or pages, ending with a failure if the rest cannot be read."""
    try:
        found = read_ink_file(path) if is_ink_file(path) else pictures.open_pages(path)
        yield next(found, Failure(str(path), "the file is empty"))
        yield from found
    except DigitpadError as error:
        yield failure(path, error)


def failure(source: object, error: DigitpadError) -> Failure:
    """Part a message like `source: cause` or `source:3: cause` into the place and the cause."""
    message = str(error)
    if not message.startswith(f"{source}:"):
        return Failure(str(source), message)
    place, _, cause = message.removeprefix(str(source)).partition(": ")
    return Failure(f"{source}{place}", cause)
