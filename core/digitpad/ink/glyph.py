"""What the ink package hands to the recognizer."""

from dataclasses import dataclass

from digitpad.ink.framing import Frames
from digitpad.ink.strokes import Box, Strokes


@dataclass(frozen=True, eq=False)
class Glyph:
    """One character, cut out of a drawing or a picture."""

    frame: Frames  # [28, 28]
    box: Box  # in the input's own units
    strokes: Strokes = ()  # none, if it comes from a picture
    before: str = ""  # "", " " before a new number, or "\n" before a new row
    sign: str = ""  # ".", "," or "-", if its shape and place show it to be one
    is_stray: bool = False  # too small for a digit of its row, and not placed like a sign
    is_several: bool = False  # taken as one digit, though it is clearly more

    @property
    def is_sign(self) -> bool:
        return bool(self.sign)

    @property
    def is_digit(self) -> bool:
        """Whether its size and place allow it to be one."""
        return not (self.sign or self.is_stray)
