"""Take away what is printed on the paper: rules, squares, boxes and borders."""

import numpy as np

from digitpad.ink.heuristics.boxes import is_ring, walls
from digitpad.ink.heuristics.hand import FAINT, Hand, main_hand
from digitpad.ink.heuristics.lines import Line, erase_lines, find_lines
from digitpad.ink.heuristics.marks import Mark, find_marks
from digitpad.ink.heuristics.morphology import Raster

SLENDER = 30  # a printed line is this many times longer than thick
FAINT_LINE = 0.65  # of the writing's strength: a weaker straight line is not part of it
RULE_LENGTH = 2.2  # digit heights; no digit has so long a straight stroke
STRIP = 0.15  # of the picture: the widest toolbar or border along its edge
FEW_MARKS = 12  # more may be the crumbs of faint rules


def unprinted_marks(strength: Raster) -> tuple[list[Mark], Raster]:
    """The marks that are left, and the ink's strength without the print."""
    strength = _without_strips(strength)
    marks = find_marks(strength)
    if lines := [line for mark in marks for line in walls(mark, marks)]:
        strength = erase_lines(strength, lines)
        marks = find_marks(strength)
    if _may_have_rules(marks, strength.shape):
        marks, strength = _without_rules(marks, strength)
    return [mark for mark in marks if not is_ring(mark, marks)], strength


def _without_strips(strength: Raster) -> Raster:
    """Blank the solid bands along the edges that screenshots and scanners leave."""
    cleaned = strength.copy()
    for side in (cleaned, cleaned[::-1], cleaned.T, cleaned.T[::-1]):
        if side.shape[1] > 200:
            edge = side[: max(int(STRIP * len(side)), 3), :: 1 + side.shape[1] // 64]
            is_solid = (edge > 0.25 * max(edge.max(), 100)).mean(axis=1) > 0.97
            if is_solid[:3].any() and not is_solid[-1]:
                side[: 3 + np.argmin([*is_solid[2:], False])] = 0
    return cleaned


def _may_have_rules(marks: list[Mark], shape: tuple[int, ...]) -> bool:
    """The search for lines is slow, and most plain pictures can do without it."""
    lowest = min((mark.bounds.height for mark in marks), default=0)

    def is_long(mark: Mark) -> bool:
        reach = max(mark.bounds.height / shape[0], mark.bounds.width / shape[1])
        stands_out = reach > 0.9 or (reach > 0.15 and mark.bounds.size > 1.6 * lowest)
        return stands_out and mark.bounds.size > 0.6 * SLENDER * mark.pen

    return len(marks) > FEW_MARKS or any(map(is_long, marks))


def _without_rules(marks: list[Mark], strength: Raster) -> tuple[list[Mark], Raster]:
    """Erase every straight line to see the writing, then spare the lines that belong to it."""
    lines = find_lines(strength)
    lines = _possible_rules(lines, max((mark.strength for mark in marks), default=0))
    if not lines:
        return marks, strength
    bare = erase_lines(strength, lines)
    remains = find_marks(bare)
    hand = main_hand(remains, strength.shape)
    rules = [line for line in lines if _is_rule(line, hand, len(lines))]
    if rules == lines:
        return remains, bare
    if not rules:
        return marks, strength
    bare = erase_lines(strength, rules)
    return find_marks(bare), bare


def _possible_rules(lines: list[Line], strongest: float) -> list[Line]:
    """A lone upright line is a 1, and a few stout ones that cross the picture are a tight crop."""
    level = sum(not line.is_upright for line in lines)

    def is_possible(line: Line) -> bool:
        if line.is_broken and line.strength > FAINT * strongest / 2:
            return False
        if line.length > SLENDER * line.thickness:
            return line.crosses_picture or level >= 2 or not line.is_upright
        is_in_grid = len(lines) > 3 and line.length > 0.6 * SLENDER * line.thickness
        return line.crosses_picture and (is_in_grid or line.strength < FAINT * strongest)

    return list(filter(is_possible, lines))


def _is_rule(line: Line, hand: Hand | None, count: int) -> bool:
    is_hairline = line.length > SLENDER * line.thickness
    if hand is None:
        return count > 5 or (line.crosses_picture and (is_hairline or count > 2))
    if line.strength < FAINT_LINE * hand.strength:
        return line.length > 1.1 * hand.height
    if line.crosses_picture and is_hairline:
        return line.length > 1.3 * hand.height
    return line.length > RULE_LENGTH * hand.height and line.length > 10 * line.thickness
