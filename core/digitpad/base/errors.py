"""Failures whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from digitpad.base.language import tr, tr_later

# Python gives the system's causes in English, so the common ones are in our catalogue.
SYSTEM_CAUSES = (
    tr_later("No such file or directory"),
    tr_later("Permission denied"),
    tr_later("Is a directory"),
    tr_later("Not a directory"),
    tr_later("File exists"),
    tr_later("File name too long"),
    tr_later("No space left on device"),
    tr_later("Read-only file system"),
    tr_later("Input/output error"),
)


class DigitpadError(Exception):
    """An input or a run failed. The message names the cause and can be shown as it is."""


class SettingError(DigitpadError):
    """A setting is out of its range. `field` names it, if it is one of a recipe's."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class NewerFormatError(DigitpadError):
    """A stored file comes from a later release, so it is neither read nor overwritten."""

    def __init__(self, what: object, version: int) -> None:
        super().__init__(
            tr(
                "{file}: written by a newer Digitpad (format {version}); "
                "upgrade Digitpad to open it",
                file=what,
                version=version,
            )
        )


class FileInUseError(DigitpadError):
    """Windows lets no file be replaced while a program has it open."""

    def __init__(self, path: object) -> None:
        super().__init__(
            tr("cannot write {path}: another program has it open; close it there", path=path)
        )


def cause_of(error: OSError) -> str:
    return tr(error.strerror) if error.strerror else str(error)


@contextmanager
def file_errors(context: object) -> Iterator[None]:
    """Turn the operating system's errors into `context: cause`."""
    try:
        yield
    except OSError as error:
        raise DigitpadError(f"{context}: {cause_of(error)}") from error
