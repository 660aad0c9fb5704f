"""Where the user's files live, and how they are written without ever being half there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from digitpad.base.errors import DigitpadError, file_errors

LOCK_WAIT_SECONDS = 10


def home() -> Path:
    """The folder of the user's models, samples and settings. It may not exist yet."""
    chosen = os.environ.get("DIGITPAD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("digitpad", False)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`. After a crash it holds either the old or the new bytes."""
    draft = path.parent / f".digitpad-{os.urandom(6).hex()}.tmp"
    with file_errors(f"cannot write {path}"):
        file = draft.open("xb")
        try:
            with file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Fail now if `write_atomically(path, ...)` would fail after a long job."""
    with file_errors(f"cannot write {path}"):
        if path.exists() and not path.is_file():
            kind = "a folder" if path.is_dir() else "not a regular file"
            raise DigitpadError(f"cannot write {path}: it is {kind}")
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other windows and commands from changing it meanwhile."""
    from filelock import FileLock  # slow to import, and only writers need it

    with file_errors(f"cannot write to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
            yield
