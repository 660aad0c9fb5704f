"""How probabilities become a verdict."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import Frames
from digitpad.model.card import Card

SURE = 0.98  # the top probability from which an answer is "sure"; under 1 in 200 of those is wrong
# Non-digits are trained toward ten equal bars, while a doubtful digit has two or three tall ones.
# So ink is no digit when more than this share lies outside the top two.
MAX_SPREAD = 0.2
FLAT_SHARE = 0.4  # of what equal bars would leave there, if that is less
MIN_HEIGHT = 7  # pixels; anything flatter is a dot or a dash
MAX_INK = 270  # pixels; MNIST's boldest digit has less, and a filled blob more


class Verdict(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    NOT_A_DIGIT = "not_a_digit"


def judge(frames: Frames, probabilities: NDArray[np.floating], card: Card) -> list[Verdict]:
    """A verdict for each frame [n, 28, 28], given the probabilities [n, classes] of `card`'s model.

    For other classes than digits, "not a digit" means that it is none of them.
    """
    ranked = np.sort(probabilities, axis=1)
    # Of three equal bars only a third lies outside the top two. Two can only ever show doubt.
    most = min(MAX_SPREAD, FLAT_SHARE * (1 - 2 / card.classes))
    is_none = (ranked[:, :-2].sum(axis=1) > most) & card.recipe.learns_non_digits
    if card.reads_digits:  # another class may well be a dash, or a coat
        inked = frames > 127
        is_none |= inked.any(axis=2).sum(axis=1) < MIN_HEIGHT
        is_none |= inked.sum(axis=(1, 2)) > MAX_INK
    return [
        Verdict.NOT_A_DIGIT if refused else Verdict.SURE if top >= SURE else Verdict.UNSURE
        for refused, top in zip(is_none.tolist(), ranked[:, -1].tolist(), strict=True)
    ]
