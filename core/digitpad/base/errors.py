"""Failures whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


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
            f"{what}: written by a newer Digitpad (format {version}); upgrade Digitpad to open it"
        )


@contextmanager
def file_errors(context: object) -> Iterator[None]:
    """Turn the operating system's errors into `context: cause`."""
    try:
        yield
    except OSError as error:
        raise DigitpadError(f"{context}: {error.strerror or error}") from error
