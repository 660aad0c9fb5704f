"""Whether ink that is offered as one digit is clearly several, by its geometry alone."""

from collections.abc import Sequence

from digitpad.ink.layout.pieces import Bounds, Piece

# Lengths are shares of the whole ink's height.
TALL = 0.5  # each side of a gap is at least this tall; a cap or a flag is not
GAP = 0.08  # and the sides come no nearer than this, as the halves of a 4 or a 0 do
TUCKED = 0.15  # how far a leaning digit's box may reach over its neighbour's
WIDE = 1.15  # few digits are wider, so in such ink half the gap is enough
SMALL, PLAIN_GAP = 0.3, 0.15  # a small digit counts too if its box stands so far from the rest
MANY = 24  # pieces: more are a page or a scribble, and comparing them all would be slow


def are_several(pieces: Sequence[Piece]) -> bool:
    """True if a clear gap parts the pieces into two sides that could each be a digit."""
    whole = Bounds.around(pieces)
    height = whole.height
    gap = GAP * height / (2 if whole.width > WIDE * height else 1)
    if len(pieces) > MANY:
        return whole.width > WIDE * height
    across = sorted(pieces, key=lambda piece: piece.bounds.x)
    down = sorted(pieces, key=lambda piece: piece.bounds.y)
    for cut in range(1, len(pieces)):
        for axis, ordered in enumerate((across, down)):
            first, second = ordered[:cut], ordered[cut:]
            a, b = Bounds.around(first), Bounds.around(second)
            lower, space = min(a.height, b.height), a.gaps(b)[axis]
            if lower > SMALL * height and space > PLAIN_GAP * height:
                return True
            may_be_apart = axis == 0 and lower > TALL * height and space > -TUCKED * height
            if may_be_apart and min(p.distance(q) for p in first for q in second) > gap:
                return True
    return False
