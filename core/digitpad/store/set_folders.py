"""Where each set of the user's own classes is kept.

A set is known by its classes' names, in any order. So a model finds its samples by its card alone,
and two people's sets of the same classes are one set.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import check_format, exists, home, locked, names_in, write_atomically
from digitpad.base.language import tr
from digitpad.model.class_names import Names, checked_names

FORMAT = 1
NAMES_FILE = "classes.json"
ID_LENGTH = 8  # hexadecimal digits


class _Classes(msgspec.Struct):
    format: int
    names: tuple[str, ...]


def set_id(names: Names) -> str:
    return hashlib.sha256(msgspec.json.encode(sorted(names))).hexdigest()[:ID_LENGTH]


def set_folder(names: Names) -> Path:
    return home() / "sets" / set_id(names)


def set_folders() -> list[Path]:
    """Those too whose names can no longer be read."""
    root = home() / "sets"
    return [root / name for name in sorted(names_in(root)) if (root / name).is_dir()]


def saved_sets(notify: Callable[[str], object]) -> list[Names]:
    """`notify` hears of each that cannot be read."""
    found = []
    for folder in set_folders():
        try:
            found.append(_read_names(folder))
        except _DamagedError as error:
            if exists(folder / "samples.sqlite"):
                notify(str(error))
        except DigitpadError as error:
            notify(str(error))
    return sorted(found)


def save_set(names: Names, *, reorder: bool = False) -> None:
    """List the set. One that is listed keeps its order, unless `reorder` is given."""
    folder = set_folder(names)
    with locked(folder):
        with suppress(_DamagedError):
            if _read_names(folder) and not reorder:
                return
        write_atomically(folder / NAMES_FILE, msgspec.json.encode(_Classes(FORMAT, names)))


class _DamagedError(DigitpadError):
    """The names are missing, or are not those that the folder is named for."""


def _read_names(folder: Path) -> Names:
    path = folder / NAMES_FILE
    with file_errors(path):
        text = path.read_text("utf-8-sig", errors="replace") if exists(path) else ""
    with suppress(msgspec.DecodeError):
        check_format(path, text, FORMAT)
        names = msgspec.json.decode(text, type=_Classes).names
        if set_id(names) == folder.name:
            return checked_names(names)
    raise _DamagedError(
        tr(
            "{path} is damaged. Make a set with the same names again, and its samples come back.",
            path=path,
        )
    )
