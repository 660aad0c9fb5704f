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
    is_sign: bool = False  # its size and place show it to be a point, a comma or a minus
