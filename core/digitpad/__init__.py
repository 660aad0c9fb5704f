"""Digitpad reads handwritten digits. Start at `Recognizer`."""

from digitpad.base.errors import DigitpadError
from digitpad.recognizer import Recognizer

__all__ = ["DigitpadError", "Recognizer"]
