"""Inputs that cannot be read: as a value in a batch's results, or as an error."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from digitpad.base.errors import DigitpadError, cause_of


@dataclass(frozen=True)
class Failure:
    """An input that could not be read. A batch reports it and goes on."""

    source: str
    error: str

    def __str__(self) -> str:
        return f"{self.source}: {self.error}"


class InputError(DigitpadError):
    """A failure, raised."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


@contextmanager
def input_errors(source: object) -> Iterator[None]:
    """Name the input in our own errors and in the operating system's."""
    try:
        yield
    except InputError:
        raise
    except DigitpadError as error:
        raise InputError(Failure(str(source), str(error))) from error
    except OSError as error:
        raise InputError(Failure(str(source), cause_of(error))) from error
