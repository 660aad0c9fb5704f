"""Where the user's files live, and how they are written without ever being half there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock

from digitpad.base.errors import NewerFormatError, file_errors

LOCK_WAIT_SECONDS = 10


class _Versioned(msgspec.Struct):
    format: int


def home() -> Path:
    """The folder of the user's models, samples and settings. It may not exist yet."""
    chosen = os.environ.get("DIGITPAD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("digitpad", False)


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this raises where it may not look, and does not say "no"."""
    with file_errors(path):
        try:
            path.stat()
        except FileNotFoundError, NotADirectoryError:
            return False
    return True


def names_in(folder: Path) -> list[str]:
    """What a folder holds, if it exists. Unlike `Path.glob`, this raises where it may not look."""
    with file_errors(folder):
        return [path.name for path in folder.iterdir()] if exists(folder) else []


def check_format(path: Path, json: str, newest: int) -> int:
    """The one key that every stored format shares, read before the rest is trusted."""
    version = msgspec.json.decode(json, type=_Versioned).format
    if version > newest:
        raise NewerFormatError(path, version)
    return version


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`. After a crash it holds either the old or the new bytes.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    with file_errors(f"cannot write {path}"):
        target = path.resolve()
        draft = target.parent / f".digitpad-{os.urandom(6).hex()}.tmp"
        file = draft.open("xb")
        try:
            with file:
                with suppress(OSError):  # there is no file yet, or its drive has no permissions
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other windows and commands from changing it meanwhile."""
    with file_errors(f"cannot write to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
            yield
