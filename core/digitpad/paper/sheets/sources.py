"""The files that sheets come from, and whether they are still as they were."""

import hashlib
import os
from pathlib import Path

from digitpad.base.errors import DigitpadError, cause_of
from digitpad.base.language import tr
from digitpad.ink.failures import input_errors
from digitpad.ink.pictures import count_pages
from digitpad.paper.sheets.sheet import Origin, as_text


def origin_of(path: Path) -> Origin:
    """Of the file's first page."""
    with input_errors(path):
        if path.exists() and not path.is_file():
            raise DigitpadError(tr("not a regular file"))
        name = os.fsencode(path.absolute())
        return Origin(name, 0, count_pages(path), _stamp(path), _digest(path))


def path_of(origin: Origin) -> Path:
    return Path(os.fsdecode(origin.path))


def change_since(origin: Origin) -> str:
    """What has happened to the file since it was read, or "" if nothing has."""
    path = path_of(origin)
    name = as_text(path)
    try:
        if _stamp(path) == origin.stamp or _digest(path) == origin.digest:
            return ""
        return tr("{path} has changed since it was read", path=name)
    except FileNotFoundError, NotADirectoryError:
        return tr("{path} has been moved or deleted", path=name)
    except OSError as error:
        return tr("{path} cannot be opened ({cause})", path=name, cause=cause_of(error))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
