"""Counting a file's pages, and opening one of them by its number."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.ink.failures import input_errors
from digitpad.ink.pictures import HEADER_BYTES, Page, _Decoder, _decoders, _picture_errors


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
            raise DigitpadError(f"it has no page {index + 1}")
        source = f"{path}:{index + 1}" if len(pages) > 1 else str(path)
        with _picture_errors(source):
            return Page(source, *pages[index]())


@contextmanager
def _pages(path: Path) -> Iterator[list[_Decoder]]:
    with input_errors(path), path.open("rb") as file:
        if not (header := file.peek(HEADER_BYTES)[:HEADER_BYTES]):
            raise DigitpadError("the file is empty")
        with _picture_errors(path):
            pages = _decoders(file, header)
        yield pages
