"""Choose which pieces of a row belong to one digit.

Geometry proposes candidate groups and says how natural each looks, the network says how much each
looks like a digit, and the best-scoring way to use every piece once wins. Scores are log-odds, so
they add up; lengths are in digit heights.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import Frames
from digitpad.ink.layout.pieces import Bounds, Piece
from digitpad.ink.layout.rows import COMMA_HEIGHT, Row
from digitpad.ink.layout.signs import which_sign

Scorer = Callable[[Frames], NDArray[np.floating]]  # frames [n, 28, 28] to probabilities [n, 10]
Distance = Callable[[Piece, Piece], float]

TOUCHING = 0.8  # the bond between pieces that touch
GAP_COST = 12.0  # what a bond loses for each unit of clear space
BAR_GAP_COST = 6.0  # the same for a short piece, since the cap of a 5 often floats
OVERLAP = 1.6  # the bond's gain when one piece lies wholly above or across the other
STAGGER = 6.0  # its gain for each unit that the two together are taller than either
INSEPARABLE = 2.7  # stronger bonds are not put to the network
COMPACT = 0.9  # unless they make something wider than this
HOPELESS = -3.5  # nor are weaker ones

FULL_HEIGHT, SHORT_COST = 0.65, 6.0  # a digit lower than this is suspect, by so much a unit
FULL_WIDTH, WIDE_COST = 0.9, 3.0  # and so is a wider one
WIDEST = 2.2
# The network's doubt (1 less its top probability) costs so much for each factor of e between these
# two. The upper one keeps a letter from being broken up into strokes that read as 1s.
DOUBT_COST, SLIGHT_DOUBT, FULL_DOUBT = 0.65, 0.01, 0.5
SIGN_HEIGHT = 0.33  # lower ink cannot be a digit of this row
COMMA_DROP = 0.15  # nor can ink of a comma's height that starts so far below the middle
POINT_WIDTH = 0.25  # a point or a comma is narrower
POINT_INSET = 0.15  # and lies no deeper than this under a digit,
DOT = 0.17  # or twice as deep if it is smaller than this
# The score of such ink as a character of its own. A sign before a digit changes the number's
# value, so it joins a neighbour only if it touches.
SIGN_SCORE, LAST_SIGN_SCORE, STRAY_SCORE = 0.6, -0.5, -3.0

WINDOW = 5  # a digit's parts lie within this many neighbours


@dataclass(frozen=True, eq=False)
class Candidate[P: Piece]:
    """Pieces that may be one character."""

    pieces: tuple[P, ...]
    bounds: Bounds
    members: int  # a bit for each clump of the row that it uses
    score: float  # from geometry alone
    is_small: bool  # too small to be a digit
    sign: str  # ".", "," or "-" if it is small, and shaped and placed like one


def propose[P: Piece](row: Row[P], distance: Distance = Piece.distance) -> list[Candidate[P]]:
    """Every plausible group, ordered by its leftmost piece."""
    clumps, bonds = _clumps(row, distance)
    boxes = [Bounds.around(clump) for clump in clumps]
    candidates = []
    for first in range(len(clumps)):
        for group, strength in _groups_from(first, bonds).items():
            pieces = tuple(piece for index in sorted(group) for piece in clumps[index])
            bounds = Bounds.around(pieces) if len(group) > 1 else boxes[first]
            if len(group) > 1 and bounds.width > WIDEST * max(row.height, bounds.height):
                continue
            others = [box for box in boxes[max(first - 2, 0) : first + 4] if box is not bounds]
            score, is_small, sign = _shape(bounds, others, row)
            if len(group) > 1:
                score -= WIDE_COST * max(
                    bounds.width / max(row.height, bounds.height) - FULL_WIDTH, 0
                )
            members = sum(1 << index for index in group)
            candidates.append(Candidate(pieces, bounds, members, strength + score, is_small, sign))
    return candidates


def choose[P: Piece](
    candidates: Sequence[Candidate[P]], confidences: Sequence[float]
) -> list[Candidate[P]]:
    """The best candidates that use each piece once, given each one's top probability.

    This is dynamic programming from left to right: for each set of pieces used so far it keeps the
    best way to use them, and extends that by a candidate for the first piece still free.
    """
    starting: dict[int, list[tuple[Candidate[P], float]]] = {}
    for candidate, confidence in zip(candidates, confidences, strict=True):
        score = candidate.score - (0.0 if candidate.is_small else doubt(confidence))
        first = candidate.members & -candidate.members
        starting.setdefault(first, []).append((candidate, score))
    best: dict[int, tuple[float, tuple[Candidate[P], ...]]] = {0: (0.0, ())}
    for first, options in starting.items():
        for used in [used for used in best if not used & first]:
            total, chosen = best.pop(used)
            for candidate, score in options:
                after = used | candidate.members
                if not used & candidate.members and total + score > best.get(after, _NONE)[0]:
                    best[after] = (total + score, (*chosen, candidate))
    [(_, chosen)] = best.values()
    return list(chosen)


_NONE = (-math.inf, ())


def doubt(confidence: float) -> float:
    """The cost of calling something a digit when its top probability is `confidence`."""
    return DOUBT_COST * math.log(1 + min(1 - confidence, FULL_DOUBT) / SLIGHT_DOUBT)


def shortness(height: float) -> float:
    return SHORT_COST * max(FULL_HEIGHT - height, 0)


def _bond(a: Piece, b: Piece, height: float, distance: Distance) -> float:
    """How strongly place alone suggests that two pieces are parts of one digit."""
    across, down = a.bounds.gaps(b.bounds)
    narrower = min(a.bounds.width, b.bounds.width)
    # The small allowance lets a perfectly upright stroke, which has no width, overlap too.
    overlap = min(max((0.03 * height - across) / (narrower + 0.06 * height), 0.0), 1.0)
    is_bar = min(a.bounds.height, b.bounds.height) < SIGN_HEIGHT * height
    gap_cost = (BAR_GAP_COST if is_bar else GAP_COST) / height
    stagger = min(a.bounds.height, b.bounds.height) + min(down, 0)
    strength = TOUCHING
    if not (_is_at_foot(a.bounds, b.bounds) or _is_at_foot(b.bounds, a.bounds)):
        strength += OVERLAP * overlap + STAGGER * stagger / height
    if strength - gap_cost * max(across, down) < HOPELESS:
        return -math.inf
    return strength - gap_cost * distance(a, b)


def _is_at_foot(small: Bounds, digit: Bounds) -> bool:
    """Placed like a point or a comma, which often tucks under a leaning digit."""
    # Ink wholly below a digit is more likely the end of its stroke, where the pen skipped.
    lowest = -COMMA_DROP * digit.height if small.x > digit.right else 0
    is_low = lowest < digit.bottom - small.top < SIGN_HEIGHT * digit.height
    is_narrow = small.width < POINT_WIDTH * digit.height
    return is_low and is_narrow and small.height < COMMA_HEIGHT * digit.height


def _is_compact(a: Piece, b: Piece, height: float) -> bool:
    """False for a long cap that reaches over the next digit, however firmly the two touch."""
    together = Bounds.around((a, b)).width
    return together <= max(COMPACT * height, 1.1 * max(a, b, key=_height).bounds.width)


def _height(piece: Piece) -> float:
    return piece.bounds.height


def _clumps[P: Piece](
    row: Row[P], distance: Distance
) -> tuple[list[list[P]], list[dict[int, float]]]:
    """Join the inseparable pieces, and give each clump's bonds to its neighbours."""
    pieces = row.pieces
    leader = list(range(len(pieces)))
    loose = []
    for second, piece in enumerate(pieces):
        for first in range(max(second - WINDOW, 0), second):
            if leader[first] == leader[second]:
                continue
            strength = _bond(pieces[first], piece, row.height, distance)
            if strength >= INSEPARABLE and _is_compact(pieces[first], piece, row.height):
                new, old = sorted((leader[first], leader[second]))
                leader[old : second + 1] = [
                    new if i == old else i for i in leader[old : second + 1]
                ]
            elif strength > HOPELESS:
                loose.append((first, second, strength))
    place = {index: place for place, index in enumerate(sorted(set(leader)))}
    clumps: list[list[P]] = [[] for _ in place]
    for piece, index in zip(pieces, leader, strict=True):
        clumps[place[index]].append(piece)
    bonds: list[dict[int, float]] = [{} for _ in place]
    for first, second, strength in loose:
        a, b = place[leader[first]], place[leader[second]]
        if a != b:
            bonds[a][b] = bonds[b][a] = max(strength, bonds[a].get(b, HOPELESS))
    return clumps, bonds


def _groups_from(first: int, bonds: list[dict[int, float]]) -> dict[frozenset[int], float]:
    """Each connected group that starts at `first`, and the sum of the bonds that hold it."""
    groups = growing = {frozenset([first]): 0.0}
    while growing:
        grown: dict[frozenset[int], float] = {}
        for group, total in growing.items():
            for member in group:
                for other, strength in bonds[member].items():
                    if first < other < first + WINDOW and other not in group:
                        larger = group | {other}
                        if total + strength > grown.get(larger, HOPELESS):
                            grown[larger] = total + strength
        groups, growing = groups | grown, grown
    return groups


def _shape[P: Piece](bounds: Bounds, others: list[Bounds], row: Row[P]) -> tuple[float, bool, str]:
    """A group's score for its size and place, whether it is small, and the sign that it is."""
    height, width = bounds.height / row.height, bounds.width / row.height
    digits = [other for other in others if other.height >= 0.6 * row.height]
    if digits and height < COMMA_HEIGHT:
        beside = min(digits, key=lambda other: abs(other.x - bounds.x))
        middle = beside.y + row.slope * (bounds.x - beside.x)
        drop = (bounds.top - middle) / beside.height
        if height < SIGN_HEIGHT or (drop > COMMA_DROP and width < SIGN_HEIGHT):
            inset = min(bounds.x - beside.left, beside.right - bounds.x) / row.height
            is_dot = max(width, height) < DOT and drop > 0.3
            is_point = drop > 0 and width < SIGN_HEIGHT and inset < POINT_INSET * (1 + is_dot)
            is_level = abs(bounds.y - middle) < 0.3 * beside.height and inset < -0.1
            if not (is_point or is_level):
                return STRAY_SCORE, True, ""
            score = SIGN_SCORE if digits[-1].x > bounds.x else LAST_SIGN_SCORE
            return score, True, which_sign(bounds, middle, beside.height)
    return -shortness(height), False, ""
