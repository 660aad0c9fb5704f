"""How probabilities become a verdict."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import Frames
from digitpad.model.recipe import Recipe

SURE = 0.98  # the top probability from which an answer is "sure"; under 1 in 200 of those is wrong
# Non-digits are trained toward ten equal bars, while a doubtful digit has two or three tall ones.
# So ink is no digit when more than this share lies outside the top two.
MAX_SPREAD = 0.2
MIN_HEIGHT = 7  # pixels; anything flatter is a dot or a dash
MAX_INK = 270  # pixels; MNIST's boldest digit has less, and a filled blob more


class Verdict(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    NOT_A_DIGIT = "not_a_digit"


def judge(frames: Frames, probabilities: NDArray[np.floating], recipe: Recipe) -> list[Verdict]:
    """A verdict for each frame [n, 28, 28], given the probabilities [n, 10] of `recipe`'s model."""
    ranked = np.sort(probabilities, axis=1)
    inked = frames > 127
    no_digit = (
        ((ranked[:, :-2].sum(axis=1) > MAX_SPREAD) & recipe.learns_non_digits)
        | (inked.any(axis=2).sum(axis=1) < MIN_HEIGHT)
        | (inked.sum(axis=(1, 2)) > MAX_INK)
    )
    return [
        Verdict.NOT_A_DIGIT if refused else Verdict.SURE if top >= SURE else Verdict.UNSURE
        for refused, top in zip(no_digit.tolist(), ranked[:, -1].tolist(), strict=True)
    ]
