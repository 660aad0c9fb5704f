"""What reading gives back, and how probabilities become a verdict."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.strokes import Box
from digitpad.model.card import Recipe

SURE = 0.98  # the top probability from which an answer is "sure"; under 1 in 200 of those is wrong
RIVAL = 0.05  # the probability from which a second digit is worth naming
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


@dataclass(frozen=True, eq=False)
class Digit:
    """One character as the network read it."""

    digit: int  # always the top class, whatever the verdict
    verdict: Verdict
    probabilities: list[float]  # ten, calibrated
    glyph: Glyph

    @property
    def box(self) -> Box:
        return self.glyph.box

    @property
    def runner_up(self) -> int:
        others = (digit for digit in range(10) if digit != self.digit)
        return max(others, key=self.probabilities.__getitem__)

    @property
    def candidates(self) -> list[int]:
        """The top class, and the runner-up too if it is a real rival."""
        return [self.digit, self.runner_up][: 1 + (self.probabilities[self.runner_up] >= RIVAL)]

    @property
    def character(self) -> str:
        return "?" if self.verdict is Verdict.NOT_A_DIGIT else str(self.digit)

    @property
    def summary(self) -> str:
        """The answer in words: "7", "7?", "4 or 9?" or "not a digit"."""
        if self.verdict is Verdict.NOT_A_DIGIT:
            return "not a digit"
        sure = self.verdict is Verdict.SURE
        return str(self.digit) if sure else " or ".join(map(str, self.candidates)) + "?"


@dataclass(frozen=True, eq=False)
class Reading:
    """One drawing or picture, as text and digit by digit."""

    source: str
    digits: list[Digit]

    @property
    def text(self) -> str:
        return "".join(digit.glyph.before + digit.character for digit in self.digits)

    def as_dict(self) -> dict[str, Any]:
        """The line that `digitpad read --json` prints."""
        digits = [
            {
                "digit": digit.digit,
                "verdict": digit.verdict.value,
                "probabilities": digit.probabilities,
                "box": list(digit.box),
            }
            for digit in self.digits
        ]
        return {"source": self.source, "text": self.text, "digits": digits}
