"""Where the user's files live, and how they are written without ever being half there."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs
from filelock import FileLock

from digitpad.base.errors import FileInUseError, NewerFormatError, file_errors
from digitpad.base.language import tr

LOCK_WAIT_SECONDS = 10
# A virus scanner, a search index or another Digitpad holds a file open for far less than this.
IN_USE_WAIT_SECONDS, IN_USE_PAUSE_SECONDS = 5, 0.01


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


def patiently[T](action: Callable[[], T]) -> T:
    """Try again while a file is in use: Windows, and its shared drives, then deny permission."""
    deadline = time.monotonic() + IN_USE_WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(IN_USE_PAUSE_SECONDS)
    return action()


def draft_beside(path: Path) -> Path:
    return path.parent / f".digitpad-{os.urandom(6).hex()}.tmp"


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`. After a crash it holds either the old or the new bytes.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    with file_errors(tr("cannot write {path}", path=path)):
        target = path.resolve()
        draft = draft_beside(target)
        file = draft.open("xb")
        try:
            with file:
                with suppress(OSError):  # there is no file yet, or its drive has no permissions
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            try:
                patiently(lambda: draft.replace(target))
            except PermissionError as error:
                if os.access(target, os.W_OK):
                    raise FileInUseError(path) from error
                raise
        finally:
            with suppress(OSError):  # a draft that is left must not hide why the write failed
                draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other windows and commands from changing it meanwhile."""
    with file_errors(tr("cannot write to {folder}", folder=folder)):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
            yield
