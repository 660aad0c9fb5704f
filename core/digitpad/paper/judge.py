"""Weigh the finder, the recognizer and the MLP, and settle on a number's text and its chance.

A number is a row of slots, each of which holds a digit, a sign or nothing. The finder and the MLP
give each slot's options their prior, and the recognizer scores the text as a whole. The search
changes one slot at a time for as long as that helps. Scores are natural logs.
"""

from dataclasses import dataclass
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from digitpad.paper.chains import Chain
from digitpad.paper.finder import Character
from digitpad.paper.ocr import COLUMNS, Line
from digitpad.paper.vocabulary import AFTER, BEFORE

# The readers see the same ink and so err alike: each one's logs count for less than their face.
FINDER_WEIGHT, MLP_WEIGHT, OCR_WEIGHT = 0.6, 0.35, 0.8
SIGN_WEIGHT = 0.7  # of what each of the two digits says about the sign between them
MLP_FLOOR, OCR_FLOOR = 0.01, 1e-7  # each can be wholly wrong, on a bad frame or a bad crop
SPECKS = 0.2  # a dot before a number is dirt more often than the generated pages have it
MISSED = 0.01  # the chance of a given digit where the finder saw none,
EXPECTED = 0.03  # and what it adds if the finder is sure that one should be there
CROWDED = 6.0  # times that, between digits that overlap, where one more can hide
WORTH_TRYING = 2e-4  # an option that neither the finder nor the recognizer gives this is left out
DIGITS = "0123456789"


@dataclass(frozen=True)
class Slot:
    priors: dict[str, float]
    place: float  # the index of its character in the chain; a half, if it lies between two
    is_seen: bool = True  # by the finder; if not, only the recognizer can fill it


@dataclass(frozen=True)
class Judgement:
    text: str
    chance: float  # that the text is right, given that the chain is one whole number
    digits: list[tuple[float, list[float]]]  # each one's place, and its ten probabilities
    lines: list[Line]  # what the recognizer made of it, each time that it was asked
    support: float  # its probability of the text


def judge_number(chain: Chain, mlp: NDArray[np.floating], lines: list[Line]) -> Judgement:
    """`mlp` [characters, 10] is the MLP's softmax for each character's frame."""
    slots = _slots(chain, mlp)
    heard = {c for line in lines for c in COLUMNS if line.steps[:, COLUMNS[c]].max() > WORTH_TRYING}
    options = [
        (index, option)
        for index, slot in enumerate(slots)
        for option, prior in slot.priors.items()
        if (slot.is_seen and prior > log(WORTH_TRYING)) or option in heard or not option
    ]
    chosen = [max(slot.priors, key=slot.priors.__getitem__) for slot in slots]
    while True:
        changes = [(0, chosen[0]), *((i, option) for i, option in options if option != chosen[i])]
        texts = ["".join([*chosen[:i], option, *chosen[i + 1 :]]) for i, option in changes]
        scores = np.array([slots[i].priors[o] - slots[i].priors[chosen[i]] for i, o in changes])
        heard_as = np.zeros(len(texts))
        for line in lines:
            heard_as += np.log(line.likelihoods(texts) + OCR_FLOOR) / len(lines)
        scores += OCR_WEIGHT * (heard_as - heard_as[0])
        if scores.max() <= 1e-9:
            break
        index, option = changes[scores.argmax()]
        chosen[index] = option
    odds = np.exp(scores)
    # A point and a comma are one mark: telling them apart is no part of the verdict.
    is_same = [_tidy(text).replace(",", ".") == _tidy(texts[0]).replace(",", ".") for text in texts]
    rivals = dict(zip(changes, odds.tolist(), strict=True))
    digits = [
        (slot.place, _probabilities(slot, i, chosen[i], rivals))
        for i, slot in enumerate(slots)
        if chosen[i].isdigit()
    ]
    chance = float(odds[is_same].sum() / odds.sum())
    return Judgement(_tidy(texts[0]), chance, digits, lines, exp(heard_as[0]))


def _probabilities(
    slot: Slot, index: int, chosen: str, rivals: dict[tuple[int, str], float]
) -> list[float]:
    """Of each digit in one slot, with the rest of the number as it is."""
    untried = np.exp(np.array([slot.priors[digit] for digit in DIGITS]) - slot.priors[chosen])
    odds = np.array([rivals.get((index, digit), 0) for digit in DIGITS])
    odds = np.where(odds, odds.clip(max=0.999), untried.clip(max=WORTH_TRYING))
    odds[int(chosen)] = 1
    return (odds / odds.sum()).tolist()


def _tidy(text: str) -> str:
    """Without the signs that a dropped digit leaves hanging."""
    text = text.rstrip(".,/:-").lstrip(",/:")
    pairs = zip(text, f"{text[1:]}0", strict=False)
    return "".join(c for c, following in pairs if c.isdigit() or c == "-" or following.isdigit())


def _slots(chain: Chain, mlp: NDArray[np.floating]) -> list[Slot]:
    characters = chain.characters
    before = characters[0].before
    lead = (before[: len(AFTER)].sum(), before[BEFORE.index("-")], before[-1] * SPECKS)
    slots = [_slot(("", "-", "."), np.array(lead), -0.5), _gap(-0.5, chain.missing[0])]
    for index, (one, row) in enumerate(zip(characters, mlp, strict=True)):
        slots.append(_digit(one, row, index))
        for other in characters[index + 1 : index + 2]:
            signs = (one.after[1:] * other.before[1 : len(AFTER)]) ** SIGN_WEIGHT + 1e-6
            room = (other.bounds.left - one.bounds.right) / chain.height
            expected = CROWDED if room < 0 else 0.1 * (room > 0.3)
            slots += [_gap(index + 0.5, expected), _slot(("", *".,/:"), signs, index + 0.5)]
    return [*slots, _gap(len(characters) - 0.5, chain.missing[1])]


def _digit(character: Character, mlp: NDArray[np.floating], place: int) -> Slot:
    shares = (character.classes[:10] + 1e-9) ** FINDER_WEIGHT * (mlp + MLP_FLOOR) ** MLP_WEIGHT
    presence = min(character.presence, 0.9999)
    return _slot(
        (*DIGITS, ""), np.array([*(presence * shares / shares.sum()), 1 - presence]), place
    )


def _gap(place: float, expected: float) -> Slot:
    """Room for a digit that the finder missed."""
    return Slot(
        {"": 0.0} | dict.fromkeys(DIGITS, log(MISSED + expected * EXPECTED)), place, is_seen=False
    )


def _slot(options: tuple[str, ...], shares: NDArray[np.floating], place: float) -> Slot:
    priors = np.log(shares / shares.sum() + 1e-6).tolist()
    return Slot(dict(zip(options, priors, strict=True)), place)
