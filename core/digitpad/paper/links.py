"""Which character follows which, and how likely the two are to be of one number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from digitpad.model.forward import sigmoid
from digitpad.paper.finder import Character, View
from digitpad.paper.gaps import in_context
from digitpad.paper.vocabulary import AFTER

# Lengths are in digit heights.
REACH, DRIFT = 4.4, 0.55  # how far along and how far off the line the next digit may be
TWINS = 0.22  # peaks that lie nearer than this are one digit
ECHO = 0.6  # the two sides of a link see the same gap, so their logits do not simply add up


class Link(NamedTuple):
    left: int
    right: int
    chance: float


def without_twins(characters: list[Character]) -> list[Character]:
    """From top to bottom."""
    characters = sorted(characters, key=lambda character: character.y)
    ys, dropped = np.array([character.y for character in characters]), set()
    for one in characters:
        rise = one.height * (0.45 if one.presence > 0.3 else 0.65)  # a faint peak is more often one
        start, end = np.searchsorted(ys, (one.y - rise, one.y + rise))
        for other in characters[start:end]:
            reach = max(TWINS * min(one.height, other.height), 0.3 * min(one.width, other.width))
            if abs(other.x - one.x) < reach and other.presence > one.presence:
                dropped.add(one)
    return [character for character in characters if character not in dropped]


def find_links(view: View, characters: list[Character], is_whole_page: bool) -> list[Link]:
    pairs = list(_neighbours(characters))
    if not pairs:
        return []
    sides = [(characters[left], characters[right]) for left, right in pairs]
    beliefs = np.array([(1 - a.after[0], b.before[1 : len(AFTER)].sum()) for a, b in sides])
    logits = ECHO * np.log((beliefs + 1e-3) / (1.001 - beliefs)).sum(axis=1)
    chances = sigmoid(in_context(view, sides, logits, is_whole_page)).tolist()
    return [Link(*pair, chance) for pair, chance in zip(pairs, chances, strict=True)]


def _neighbours(characters: list[Character]) -> Iterator[tuple[int, int]]:
    """Each character and the one that would come next, given characters from top to bottom."""
    x, y = np.array([(character.x, character.y) for character in characters]).reshape(-1, 2).T
    pairs = []
    for left, one in enumerate(characters):
        start, end = np.searchsorted(y, (one.y - 2 * one.height, one.y + 2 * one.height)).tolist()
        for right in (
            start
            + np.flatnonzero(np.abs(x[start:end] - one.x - 2.5 * one.height) < 2.5 * one.height)
        ).tolist():
            other = characters[right]
            height = max(one.height, other.height)
            rise = one.step[1] * min(
                max((other.x - one.x) / max(one.step[0], 0.5 * height), 1), 1.8
            )
            run, drift = (other.x - one.x) / height, abs(other.y - one.y - rise) / height
            if run < REACH and drift < DRIFT:
                pairs.append((run + drift, left, right))
    lefts, rights = set(), set()
    for _, left, right in sorted(pairs):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right
