"""Writing a file where the user asks for it, without destroying anything else of theirs."""

import os
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from digitpad.base.errors import DigitpadError, SettingError, file_errors
from digitpad.base.files import exists, home, write_atomically

HEAD_BYTES = 4096  # enough of a file to tell its kind


@dataclass(frozen=True)
class FileKind:
    name: str  # as in "it is not a PNG picture"
    suffix: str
    matches: Callable[[Path], bool]  # whether a file that is there is of this kind, by its content
    needs_suffix: bool = True  # other programs go by it


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


PNG = FileKind("a PNG picture", ".png", lambda path: head(path).startswith(b"\x89PNG"))
CSV = FileKind("a CSV file", ".csv", lambda path: b"\0" not in head(path))


def check_destination(path: Path, kind: FileKind, inputs: Iterable[Path | None] = ()) -> None:
    """Raise unless `path` can be written, and replaces at most a file of `kind` that is no input.

    Call it before a long job too, so that the job is not wasted.
    """
    if kind.needs_suffix and path.suffix.lower() != kind.suffix:
        raise SettingError(f"{path}: the name must end in {kind.suffix}")
    with file_errors(f"cannot write {path}"):
        if exists(path) and (objection := _objection(path, kind, inputs)):
            raise DigitpadError(f"cannot write {path}: {objection}")
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


def write_file(
    path: Path, content: bytes, kind: FileKind, inputs: Iterable[Path | None] = ()
) -> None:
    check_destination(path, kind, inputs)
    write_atomically(path, content)


def _objection(path: Path, kind: FileKind, inputs: Iterable[Path | None]) -> str:
    if not path.is_file():
        return "it is a folder" if path.is_dir() else "it is not a regular file"
    # The system compares the files themselves, whatever links or letter case lead to them.
    if any(other and exists(other) and path.samefile(other) for other in inputs):
        return "it is one of the inputs; choose another name"
    if path.resolve().parent == (home() / "models").resolve():
        return "it is in the library of your models; choose another folder"
    if path.stat().st_size and not kind.matches(path):
        return f"the file that is there is not {kind.name}; choose another name"
    return "" if os.access(path, os.W_OK) else "it is read-only"
