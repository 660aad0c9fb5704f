"""The files that sheets come from, and whether they are still as they were."""

import hashlib
import os
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.ink.failures import input_errors
from digitpad.ink.pictures import count_pages
from digitpad.paper.sheets.sheet import Origin, as_text


def origin_of(path: Path) -> Origin:
    """Of the file's first page."""
    with input_errors(path):
        if path.exists() and not path.is_file():
            raise DigitpadError("not a regular file")
        name = os.fsencode(path.absolute())
        return Origin(name, 0, count_pages(path), _stamp(path), _digest(path))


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


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
