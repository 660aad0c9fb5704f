"""Join the finder's characters into numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import log

import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.finder import Character, View
from digitpad.paper.gaps import gap_between
from digitpad.paper.links import find_links, without_twins
from digitpad.paper.pyramid import Strip
from digitpad.paper.vocabulary import AFTER, DIGIT_HEIGHT

FAINT = 0.12  # a character that is less likely than this is dropped
OVERLAP = 0.55  # chains that share more of the smaller one are the same ink
ROOM_FOR_ONE = 1.0  # heights: a narrower gap between two numbers hides no digit
SIDE_VIEW = 0.3  # what a chain loses for coming from a view of a part, which may cut it short
CLEAR = 0.4  # a number needs one character that is this likely


@dataclass(frozen=True, eq=False)
class Chain:
    """The characters of one number, from left to right."""

    view: View
    characters: list[Character]
    joins: list[float]  # the chance of a link before each character, and after the last
    missing: tuple[float, float] = (0, 0)  # the chance of a digit that was not found, at each end
    is_spelled: bool = False  # by the recognizer, where the finder saw no number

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
    """Of two chains on the same ink, the clearer, longer and better scaled one is believed."""
    chains = [chain for view in views for chain in _chains(view, view is views[0])]
    chains.sort(key=lambda chain: _misfit(chain) + SIDE_VIEW * (chain.view is not views[0]))
    corners = np.array([chain.bounds for chain in chains]).reshape(-1, 2, 2)
    areas, is_kept = np.ptp(corners, axis=1).prod(axis=1), np.zeros(len(chains), bool)
    for index, (start, end) in enumerate(corners):
        shared = (
            (np.minimum(corners[:, 1], end) - np.maximum(corners[:, 0], start)).clip(0).prod(axis=1)
        )
        is_kept[index] = not (is_kept & (shared > OVERLAP * np.minimum(areas, areas[index]))).any()
    return list(compress(chains, is_kept))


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


def _chains(view: View, is_whole_page: bool) -> Iterator[Chain]:
    characters = without_twins([c for c in view.characters if c.presence > FAINT])
    # Each side's own belief stands where no neighbour was found: the finder may have missed one.
    before = [float(c.before[1 : len(AFTER)].sum()) for c in characters]
    after = [1 - float(c.after[0]) for c in characters]
    following: dict[int, int] = {}
    unseen_before, unseen_after = before.copy(), after.copy()
    for left, right, chance in find_links(view, characters, is_whole_page):
        after[left] = before[right] = chance
        if gap_between(characters[left], characters[right]) < ROOM_FOR_ONE:
            unseen_after[left] = unseen_before[right] = 0
        if chance > 0.5:
            following[left] = right
    for first in sorted(set(range(len(characters))) - set(following.values())):
        members = [first]
        while members[-1] in following:
            members.append(following[members[-1]])
        if any(characters[index].presence > CLEAR for index in members):
            joins = [before[first], *(after[index] for index in members)]
            missing = (unseen_before[first], unseen_after[members[-1]])
            yield Chain(view, [characters[index] for index in members], joins, missing)
