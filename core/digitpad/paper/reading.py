"""What reading gives back."""

from dataclasses import dataclass
from typing import Any

from digitpad.ink.glyph import Glyph
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict

RIVAL = 0.05  # the probability from which a second digit is worth naming
SIGN_NAMES = {".": "a point", ",": "a comma", "-": "a minus"}


@dataclass(frozen=True, eq=False)
class Digit:
    """One character as the network read it."""

    digit: int  # always the top class, whatever the verdict
    verdict: Verdict
    probabilities: list[float]  # ten, calibrated
    glyph: Glyph

    @classmethod
    def of(cls, probabilities: list[float], verdict: Verdict, glyph: Glyph) -> Digit:
        """Correct the network's verdict by what its frame does not show: size and place."""
        if not glyph.is_digit:
            verdict = Verdict.NOT_A_DIGIT
        elif glyph.is_several and verdict is Verdict.SURE:
            verdict = Verdict.UNSURE
        return cls(probabilities.index(max(probabilities)), verdict, probabilities, glyph)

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
        """The digit, its sign if it is a point, a comma or a minus, or else "?"."""
        return self.glyph.sign or ("?" if self.verdict is Verdict.NOT_A_DIGIT else str(self.digit))

    @property
    def summary(self) -> str:
        """The answer in words: "7", "7?", "4 or 9?", "a comma" or "not a digit"."""
        if self.glyph.sign:
            return SIGN_NAMES.get(self.glyph.sign, self.glyph.sign)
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
