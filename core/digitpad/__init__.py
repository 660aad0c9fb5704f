"""Digitpad reads handwritten digits. Start at `Recognizer`."""

from typing import TYPE_CHECKING, Any

from digitpad.base.errors import DigitpadError

if TYPE_CHECKING:
    from digitpad.recognizer import Recognizer

__all__ = ["DigitpadError", "Recognizer"]


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, which the window and `--help` must not wait for.
    if name == "Recognizer":
        from digitpad.recognizer import Recognizer

        return Recognizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
