"""Weigh the finder, the recognizer and the MLP, and settle on a number's text and its confidence.

A number is a row of slots, each of which holds a digit, a sign or nothing. The finder and the MLP
give each slot's options their prior, and the recognizer scores the text as a whole. The search
changes one slot at a time for as long as that helps. Scores are natural logs.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from digitpad.paper.chains import Chain
from digitpad.paper.finder import Character
from digitpad.paper.ocr import COLUMNS, Line
from digitpad.paper.vocabulary import AFTER, BEFORE

FINDER_WEIGHT, MLP_WEIGHT, OCR_WEIGHT = 0.8, 0.4, 0.8
MLP_FLOOR, OCR_FLOOR = 0.01, 1e-7  # each can be wholly wrong, on a bad frame or a bad crop
MISSED = -5.0  # the prior of a digit where the finder saw none
WORTH_TRYING = 1e-3  # an option that neither the finder nor the recognizer gives this is left out
DIGITS = "0123456789"


@dataclass(frozen=True)
class Slot:
    priors: dict[str, float]
    place: float  # the index of its character in the chain; a half, if it lies between two


@dataclass(frozen=True)
class Judgement:
    text: str
    chance: float  # that the text is right, given that the chain is one whole number
    digits: list[tuple[float, list[float]]]  # each one's place, and its ten probabilities
    support: float  # the recognizer's probability of the text


def judge_number(chain: Chain, mlp: NDArray[np.floating], line: Line) -> Judgement:
    """`mlp` [characters, 10] is the MLP's softmax for each character's frame."""
    slots = _slots(chain, mlp)
    heard = {"": 0.0} | dict(
        zip(COLUMNS, line.steps.max(axis=0)[list(COLUMNS.values())].tolist(), strict=True)
    )
    options = [
        [
            o
            for o, prior in slot.priors.items()
            if prior > log(WORTH_TRYING) or heard[o] > WORTH_TRYING or not o
        ]
        for slot in slots
    ]
    chosen = [max(slot.priors, key=slot.priors.__getitem__) for slot in slots]
    while True:
        changes = [
            (0, chosen[0]),
            *((i, o) for i, each in enumerate(options) for o in each if o != chosen[i]),
        ]
        texts = ["".join([*chosen[:i], option, *chosen[i + 1 :]]) for i, option in changes]
        likelihoods = line.likelihoods(texts)
        scores = OCR_WEIGHT * np.log(likelihoods + OCR_FLOOR)
        scores += [slots[i].priors[option] - slots[i].priors[chosen[i]] for i, option in changes]
        best = int(scores.argmax())
        if scores[best] <= scores[0] + 1e-9:
            break
        chosen[changes[best][0]] = changes[best][1]
    odds = dict(zip(changes, np.exp(scores - scores[0]).tolist(), strict=True))
    text = _tidy(texts[0])
    is_same = [_tidy(other).replace(",", ".") == text.replace(",", ".") for other in texts]
    digits = []
    for index, (slot, digit) in enumerate(zip(slots, chosen, strict=True)):
        if digit.isdigit():
            unheard = {
                d: min(exp(slot.priors[d] - slot.priors[digit]), 1) * WORTH_TRYING for d in DIGITS
            }
            row = np.array(
                [1 if d == digit else min(odds.get((index, d), unheard[d]), 0.999) for d in DIGITS]
            )
            digits.append((slot.place, (row / row.sum()).tolist()))
    weights = np.array(list(odds.values()))
    return Judgement(
        text, float(weights[is_same].sum() / weights.sum()), digits, float(likelihoods[0])
    )


def _tidy(text: str) -> str:
    """Without the signs that a dropped digit leaves hanging."""
    text = text.rstrip(".,/:-").lstrip(",/:")
    return "".join(
        c
        for c, following in zip(text, f"{text[1:]}0", strict=False)
        if c.isdigit() or c == "-" or following.isdigit()
    )


def _slots(chain: Chain, mlp: NDArray[np.floating]) -> list[Slot]:
    characters, first = chain.characters, chain.characters[0]
    lead = {
        "": first.before[: len(AFTER)].sum(),
        "-": first.before[BEFORE.index("-")],
        ".": first.before[-1],
    }
    slots = [Slot(_logs(lead), -0.5), _gap(-0.5, chain.joins[0])]
    for index, ((one, other), row) in enumerate(
        zip(pairwise([*characters, None]), mlp, strict=True)
    ):
        assert one
        slots.append(_digit(one, row, index))
        if other:
            signs = np.sqrt(one.after[1:] * other.before[1 : len(AFTER)]) + 1e-6
            room = (other.bounds.left - one.bounds.right) / chain.height
            slots += [
                _gap(index + 0.5, 0.1 * (room > 0.3)),
                Slot(
                    _logs(dict(zip(("", *".,/:"), signs / signs.sum(), strict=True))), index + 0.5
                ),
            ]
    return [*slots, _gap(len(characters) - 0.5, chain.joins[-1])]


def _digit(character: Character, mlp: NDArray[np.floating], place: int) -> Slot:
    shares = (character.classes[:10] + 1e-9) ** FINDER_WEIGHT * (mlp + MLP_FLOOR) ** MLP_WEIGHT
    presence = min(character.presence, 0.9999)
    return Slot(
        _logs(
            dict(zip(DIGITS, presence * shares / shares.sum(), strict=True)) | {"": 1 - presence}
        ),
        place,
    )


def _gap(place: float, suspicion: float) -> Slot:
    """Room for a digit that the finder missed, which is likelier where it expected one."""
    return Slot({"": 0.0} | dict.fromkeys(DIGITS, log(exp(MISSED) + suspicion / 10)), place)


def _logs(chances: dict[str, float]) -> dict[str, float]:
    return {option: log(chance + 1e-6) for option, chance in chances.items()}
