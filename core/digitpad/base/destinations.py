"""Writing a file where the user asks for it, without destroying anything else of theirs."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from digitpad.base.errors import DigitpadError, FileInUseError, SettingError, file_errors
from digitpad.base.files import draft_beside, exists, home, patiently, write_atomically
from digitpad.base.language import tr, tr_later

HEAD_BYTES = 4096  # enough of a file to tell its kind


@dataclass(frozen=True)
class FileKind:
    name: str  # as in "it is not a PNG picture"; marked with `tr_later`
    suffix: str
    matches: Callable[[Path], bool]  # whether a file that is there is of this kind, by its content
    needs_suffix: bool = True  # other programs go by it


def head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


PNG = FileKind(tr_later("a PNG picture"), ".png", lambda path: head(path).startswith(b"\x89PNG"))
CSV = FileKind(tr_later("a CSV file"), ".csv", lambda path: b"\0" not in head(path))


def check_destination(path: Path, kind: FileKind, inputs: Iterable[Path | None] = ()) -> None:
    """Raise unless `path` can be written, and replaces at most a file of `kind` that is no input.

    Call it before a long job too, so that the job is not wasted.
    """
    if kind.needs_suffix and path.suffix.lower() != kind.suffix:
        raise SettingError(tr("{path}: the name must end in {end}", path=path, end=kind.suffix))
    with file_errors(tr("cannot write {path}", path=path)):
        if exists(path) and (objection := _objection(path, kind, inputs)):
            raise DigitpadError(tr("cannot write {path}: {cause}", path=path, cause=objection))
        # Not `tempfile`: in early releases of 3.14 it hangs in a folder that Windows denies to it.
        trial = draft_beside(path.resolve())
        trial.touch(exist_ok=False)
        patiently(trial.unlink)


def write_file(
    path: Path, content: bytes, kind: FileKind, inputs: Iterable[Path | None] = ()
) -> None:
    """If another program keeps `path` open, the work is saved beside it, and the error says so."""
    try:
        check_destination(path, kind, inputs)
        write_atomically(path, content)
    except FileInUseError as error:
        names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
        spare = next(name for name in names if not os.path.lexists(name))
        write_atomically(spare, content)
        raise DigitpadError(
            tr(
                "cannot write {path}: another program has it open, so this was saved as {spare}",
                path=path,
                spare=spare,
            )
        ) from error


def _objection(path: Path, kind: FileKind, inputs: Iterable[Path | None]) -> str:
    if not path.is_file():
        return tr("it is a folder") if path.is_dir() else tr("it is not a regular file")
    # The system compares the files themselves, whatever links or letter case lead to them.
    if any(other and exists(other) and path.samefile(other) for other in inputs):
        return tr("it is one of the inputs; choose another name")
    if path.resolve().parent == (home() / "models").resolve():
        return tr("it is in the library of your models; choose another folder")
    if not os.access(path, os.W_OK):
        return tr("it is read-only")
    try:
        patiently(lambda: path.open("ab").close())  # Excel lets nobody else write what it shows
    except PermissionError as error:
        raise FileInUseError(path) from error
    if path.stat().st_size and not kind.matches(path):
        return tr("the file that is there is not {kind}; choose another name", kind=tr(kind.name))
    return ""
