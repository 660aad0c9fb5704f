"""Join the finder's characters into numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.finder import Character, View
from digitpad.paper.pyramid import Strip
from digitpad.paper.vocabulary import AFTER, DIGIT_HEIGHT

FAINT = 0.12  # a character that is less likely than this is dropped
CLEAR = 0.4  # a number needs one character that is this likely
REACH, DRIFT = 3.3, 0.55  # heights: how far along and how far off the line the next digit may be
TWINS = 0.22  # heights: peaks that lie nearer than this are one digit


@dataclass(frozen=True, eq=False)
class Chain:
    """The characters of one number, from left to right."""

    view: View
    characters: list[Character]
    joins: list[float]  # the chance of a link before each character, and after the last

    @cached_property
    def height(self) -> float:
        return float(np.median([character.height for character in self.characters]))

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds.around(self.characters)

    @cached_property
    def printed(self) -> float:
        """The finder's logit that it is print."""
        return float(np.mean([character.printed for character in self.characters]))

    @cached_property
    def wholeness(self) -> float:
        """The chance that it is neither cut short nor two numbers joined."""
        first, *inner, last = self.joins
        return (1 - first) * float(np.prod(inner)) * (1 - last)

    @cached_property
    def slope(self) -> float:
        x, y = np.array([(character.x, character.y) for character in self.characters]).T
        x, y = x - x.mean(), y - y.mean()
        return float(x @ y / (x @ x + 2 * self.height**2))  # a short number is taken to be level

    def strip(self, left: float, right: float, above: float) -> Strip:
        """With these margins, in heights."""
        middle = self.bounds.x + (right - left) * self.height / 2
        level = np.array(
            [(c.y - self.slope * (c.x - middle), c.height / 2) for c in self.characters]
        ).T
        top, bottom = (level[0] - level[1]).min(), (level[0] + level[1]).max()
        length = (self.bounds.width + (left + right) * self.height) * np.hypot(1, self.slope)
        return Strip(
            middle, (top + bottom) / 2, length, bottom - top + 2 * above * self.height, self.slope
        )


def find_chains(views: list[View]) -> list[Chain]:
    """Where views disagree, the one whose scale suits the writing better is believed."""
    chains = [chain for view in views for chain in _chains(view)]
    if len(views) == 1:
        return chains
    kept: list[Chain] = []
    for chain in sorted(chains, key=_misfit):
        if not any(
            other.view is not chain.view and overlap(chain.bounds, other.bounds) > 0.3
            for other in kept
        ):
            kept.append(chain)
    return kept


def overlap(a: Bounds, b: Bounds) -> float:
    """The share of the smaller box that lies in the other."""
    across, down = a.gaps(b)
    return min(across, 0) * min(down, 0) / (min(a.width * a.height, b.width * b.height) + 1e-9)


def _misfit(chain: Chain) -> float:
    presence = np.mean([character.presence for character in chain.characters])
    return (
        abs(log(chain.height * chain.view.zoom / DIGIT_HEIGHT))
        - presence
        - 0.1 * len(chain.characters)
    )


def _chains(view: View) -> Iterator[Chain]:
    characters = _without_twins([c for c in view.characters if c.presence > FAINT])
    # Each side's own belief stands where no neighbour was found: the finder may have missed one.
    before = [float(c.before[1 : len(AFTER)].sum()) for c in characters]
    after = [1 - float(c.after[0]) for c in characters]
    following: dict[int, int] = {}
    for left, right in _neighbours(characters):
        odds = (
            after[left] * before[right] / ((1.001 - after[left]) * (1.001 - before[right]))
        ) ** 0.6
        after[left] = before[right] = odds / (1 + odds)
        if odds > 1:
            following[left] = right
    for first in sorted(set(range(len(characters))) - set(following.values())):
        members = [first]
        while members[-1] in following:
            members.append(following[members[-1]])
        if any(characters[index].presence > CLEAR for index in members):
            yield Chain(
                view,
                [characters[i] for i in members],
                [before[first], *(after[i] for i in members)],
            )


def _without_twins(characters: list[Character]) -> list[Character]:
    characters = sorted(characters, key=lambda character: character.y)
    ys, dropped = np.array([character.y for character in characters]), set()
    for one in characters:
        start, end = np.searchsorted(ys, (one.y - 0.45 * one.height, one.y + 0.45 * one.height))
        for other in characters[start:end]:
            reach = max(TWINS * min(one.height, other.height), 0.4 * min(one.width, other.width))
            if abs(other.x - one.x) < reach and other.presence > one.presence:
                dropped.add(one)
    return [character for character in characters if character not in dropped]


def _neighbours(characters: list[Character]) -> Iterator[tuple[int, int]]:
    """Each character and the one that would come next, given characters from top to bottom."""
    x, y = np.array([(character.x, character.y) for character in characters]).reshape(-1, 2).T
    pairs = []
    for left, one in enumerate(characters):
        height = max(one.height, 0.7 * one.step[0] / REACH)
        start, end = np.searchsorted(y, (one.y - 1.5 * height, one.y + 1.5 * height)).tolist()
        run, drift = (
            (x[start:end] - one.x) / height,
            np.abs(y[start:end] - one.y - one.step[1]) / height,
        )
        for index in np.flatnonzero((run > 0) & (run < REACH) & (drift < DRIFT)).tolist():
            pairs.append((run[index] + drift[index], left, start + index))
    lefts, rights = set(), set()
    for _, left, right in sorted(pairs):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right
