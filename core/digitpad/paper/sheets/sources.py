"""The files that sheets come from: their pages, and whether they are still as they were."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.ink.failures import input_errors
from digitpad.ink.pictures import HEADER_BYTES, Page, _Decoder, _decoders, _picture_errors
from digitpad.paper.sheets.sheet import Origin, as_text


def count_pages(path: Path) -> int:
    """Without decoding any. A file that cannot be read gives one result, its failure."""
    try:
        with _pages(path) as pages:
            return len(pages)
    except DigitpadError:
        return 1


def open_page(path: Path, index: int) -> Page:
    """Without decoding those before it."""
    with _pages(path) as pages:
        if index >= len(pages):
            raise DigitpadError(f"it has no page {index + 1}")
        with _picture_errors(f"{path}:{index + 1}" if len(pages) > 1 else path):
            return Page(str(path), *pages[index]())


def origin_of(path: Path) -> Origin:
    """Of the file's first page."""
    with _pages(path) as pages:
        return Origin(os.fsencode(path.absolute()), 0, len(pages), _stamp(path), _digest(path))


def path_of(origin: Origin) -> Path:
    return Path(os.fsdecode(origin.path))


def change_since(origin: Origin) -> str:
    """What has happened to the file since it was read, or "" if nothing has."""
    path = path_of(origin)
    try:
        if _stamp(path) == origin.stamp or _digest(path) == origin.digest:
            return ""
        change = "has changed since it was read"
    except FileNotFoundError, NotADirectoryError:
        change = "has been moved or deleted"
    except OSError as error:
        change = f"cannot be opened ({error.strerror})"
    return f"{as_text(path)} {change}. Its values and the picture as it was are kept."


@contextmanager
def _pages(path: Path) -> Iterator[list[_Decoder]]:
    with input_errors(path), path.open("rb") as file:
        if not (header := file.peek(HEADER_BYTES)[:HEADER_BYTES]):
            raise DigitpadError("the file is empty")
        with _picture_errors(path):
            pages = _decoders(file, header)
        yield pages


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
