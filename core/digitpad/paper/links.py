"""Which character follows which, and how likely the two are to be of one number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import sigmoid
from digitpad.paper.finder import Character, View
from digitpad.paper.vocabulary import AFTER, BLANK, Kind

# Lengths are in digit heights.
REACH, DRIFT = 3.3, 0.55  # how far along and how far off the line the next digit may be
TWINS = 0.22  # peaks that lie nearer than this are one digit
ECHO = 0.6  # the two sides of a link see the same gap, so their logits do not simply add up
WIDE, SAME_COLUMN, SUREST = 0.45, 0.45, 5.0  # a gap; how far its likes may stray; a logit
EVEN, SPACED, FEWEST_SPACED = 0.42, 2.3, 4  # the widest gap is of the usual step; and is; digits
SPACED_CHANCE = 0.7  # evenly spaced digits may be one number or many, so they are never sure
BARE = 0.25  # of a digit's ink: a gap with nothing darker is empty


class Link(NamedTuple):
    left: int
    right: int
    chance: float


def without_twins(characters: list[Character]) -> list[Character]:
    """From top to bottom."""
    characters = sorted(characters, key=lambda character: character.y)
    ys, dropped = np.array([character.y for character in characters]), set()
    for one in characters:
        start, end = np.searchsorted(ys, (one.y - 0.45 * one.height, one.y + 0.45 * one.height))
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
    chances = sigmoid(_with_those_above_and_below(logits, sides)).tolist()
    links = [Link(*pair, chance) for pair, chance in zip(pairs, chances, strict=True)]
    return (is_whole_page and _evenly_spaced(view, characters, links)) or links


def _neighbours(characters: list[Character]) -> Iterator[tuple[int, int]]:
    """Each character and the one that would come next, given characters from top to bottom."""
    x, y = np.array([(character.x, character.y) for character in characters]).reshape(-1, 2).T
    pairs = []
    for left, one in enumerate(characters):
        start, end = np.searchsorted(y, (one.y - 2 * one.height, one.y + 2 * one.height)).tolist()
        for right in (
            start + np.flatnonzero(np.abs(x[start:end] - one.x - 2 * one.height) < 2 * one.height)
        ).tolist():
            other = characters[right]
            height = max(one.height, other.height)
            run, drift = (other.x - one.x) / height, abs(other.y - one.y - one.step[1]) / height
            if run < REACH and drift < DRIFT:
                pairs.append((run + drift, left, right))
    lefts, rights = set(), set()
    for _, left, right in sorted(pairs):
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right


def gap_between(a: Character, b: Character) -> float:
    return (b.bounds.left - a.bounds.right) / max(a.height, b.height)


def _with_those_above_and_below(
    logits: NDArray[np.float64], sides: list[tuple[Character, Character]]
) -> NDArray[np.float64]:
    """A wall between boxes means the same all the way down its table."""
    wide = np.flatnonzero(
        [gap_between(a, b) > WIDE and min(a.presence, b.presence) > 0.5 for a, b in sides]
    )
    lefts, rights, y, heights = np.array([(a.x, b.x, a.y, a.height) for a, b in sides])[wide].T
    pooled = logits.copy()
    for index, left, right, level, height in zip(wide, lefts, rights, y, heights, strict=True):
        strays = np.maximum(np.abs(lefts - left), np.abs(rights - right)) / height
        likes = logits[wide[strays < SAME_COLUMN + 0.03 * np.abs(y - level) / height]]
        if len(likes) > 1:
            pooled[index] = 0.3 * logits[index] + 0.9 * likes.clip(-SUREST, SUREST).mean()
    return pooled


def _evenly_spaced(view: View, characters: list[Character], links: list[Link]) -> list[Link] | None:
    """On a page of nothing but evenly spaced digits, no gap means more than another."""
    clear = [
        link
        for link in links
        if min(characters[link.left].presence, characters[link.right].presence) > 0.5
    ]
    sides = [(characters[link.left], characters[link.right]) for link in clear]
    words = np.isin(view.kinds, (Kind.WRITTEN_WORDS, Kind.PRINTED_WORDS)).sum()
    if len(clear) < FEWEST_SPACED - 1 or words > 0.1 * np.count_nonzero(view.kinds):
        return None
    if np.mean([_is_bare(view, a, b) for a, b in sides]) < 0.9:
        return None
    steps = np.array([(b.x - a.x) / max(a.height, b.height) for a, b in sides])
    usual = float(np.median(steps))
    is_even = np.log(steps / usual) < 1.1 * EVEN
    if not (1 < usual < SPACED + 0.6 and is_even.mean() > 0.85 and np.log(steps).std() < EVEN):
        return None
    joined = {link for link, even in zip(clear, is_even, strict=True) if even}
    return [
        link._replace(chance=max(link.chance, SPACED_CHANCE)) if link in joined else link
        for link in links
    ]


def _is_bare(view: View, a: Character, b: Character) -> bool:
    """Whether nothing stands between two digits: no sign, no operator and no line."""

    def ink(bounds: Bounds) -> int:
        pixels = view.pixels[view.within(bounds, stride=1)].sum(axis=2, dtype=int)
        return int(np.abs(pixels - 3 * BLANK).max(initial=0))

    spare = 0.2 * a.height
    between = Bounds.around((a, b))._replace(
        left=a.bounds.right + spare, right=b.bounds.left - spare
    )
    return between.width <= 0 or ink(between) < BARE * ink(a.bounds)
