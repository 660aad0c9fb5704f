"""Where one number ends and the next begins."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from digitpad.ink.layout.pieces import Bounds

# Lengths are in digit heights.
NARROWEST = 0.45  # writers leave a 1 about this much room, however thin it is
NEVER_A_SPACE = 0.8
ALWAYS_A_SPACE = 3.0
USUAL_GAP = 0.55  # assumed where a row has no other gap to compare with
STANDS_OUT = 2.4  # a space is this many times the row's usual gap


def separators(characters: Sequence[Bounds], height: float, *, first_row: bool) -> list[str]:
    """What goes before each character of a row: nothing, a space or a new line."""
    gaps = [
        (b.x - a.x) / height - sum(max(box.width / height, NARROWEST) for box in (a, b)) / 2
        for a, b in pairwise(characters)
    ]
    usual = median_low(gaps) if len(gaps) > 1 else USUAL_GAP
    space = min(max(STANDS_OUT * usual, NEVER_A_SPACE), ALWAYS_A_SPACE)
    return ["" if first_row else "\n", *(" " if gap > space else "" for gap in gaps)]
