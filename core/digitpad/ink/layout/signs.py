"""Tell a point, a comma and a minus apart by shape and place."""

from digitpad.ink.layout.pieces import Bounds

# Lengths are in heights of the digit beside the sign, and places are down from its middle.
FOOT = 0.2  # a point's or a comma's middle lies lower than this, and a minus's higher
SHORTEST_MINUS = 0.12  # shorter ink in mid-air is a raised dot, which may mean "times"
FLAT = 1.5  # a minus is this many times wider than tall
SHORTEST_COMMA = 0.16  # a pen that only touches the pad slides less far
LONGEST_POINT = 0.24  # a point drawn as a small ring or scribble is no taller
ROUND = 0.7  # and is at least this wide for its height


def which_sign(ink: Bounds, middle: float, height: float) -> str:
    """The sign that small ink is, or "", in a row of that `height` with its `middle` at this y."""
    across, down = ink.width / height, ink.height / height
    if (ink.y - middle) / height < FOOT:
        return "-" if across > max(SHORTEST_MINUS, FLAT * down) else ""
    if across > max(LONGEST_POINT, FLAT * down):
        return "-" if (ink.y - middle) / height < 2 * FOOT else ""
    is_round = down < LONGEST_POINT and across > ROUND * down
    return "." if down < SHORTEST_COMMA or is_round else ","
