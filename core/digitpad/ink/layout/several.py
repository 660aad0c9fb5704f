"""Whether ink that is offered as one digit is clearly several, by its geometry alone."""

from collections.abc import Sequence

from digitpad.ink.layout.pieces import Bounds, Piece

# Lengths are shares of the whole ink's height.
TALL = 0.5  # each side of a gap is at least this tall; a cap or a flag is not
GAP = 0.08  # and the sides come no nearer than this, as the halves of a 4 or a 0 do
TUCKED = 0.15  # how far a leaning digit's box may reach over its neighbour's
SHORTEST_DIGIT = 0.2  # in a stack; lower ink is a bar
STACK_GAP = 0.1  # between digits above one another
MANY = 24  # pieces; with more, only the boxes are compared


def are_several(pieces: Sequence[Piece]) -> bool:
    """True if a clear gap parts the pieces into two sides that could each be a digit."""
    height = Bounds.around(pieces).height
    ordered = sorted(pieces, key=lambda piece: piece.bounds.x)
    for cut in range(1, len(ordered)):
        left, right = ordered[:cut], ordered[cut:]
        a, b = Bounds.around(left), Bounds.around(right)
        across = b.left - a.right
        if min(a.height, b.height) <= TALL * height or across < -TUCKED * height:
            continue
        if across > GAP * height or min(p.distance(q) for p in left for q in right) > GAP * height:
            return True
    return False
