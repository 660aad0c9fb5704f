"""What reading gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from digitpad.base.language import tr, tr_later
from digitpad.ink.glyph import Glyph
from digitpad.ink.strokes import Box
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.model.verdicts import Verdict

RIVAL = 0.05  # the probability from which a second digit is worth naming
SIGN_NAMES = {".": tr_later("a point"), ",": tr_later("a comma"), "-": tr_later("a minus")}


@dataclass(frozen=True, eq=False)
class Digit:
    """One character as the network read it."""

    digit: int  # always the top class, whatever the verdict
    verdict: Verdict
    probabilities: list[float]  # one for each class, calibrated
    glyph: Glyph
    class_names: Names = ()  # the model's; none for digits

    @classmethod
    def of(
        cls, probabilities: list[float], verdict: Verdict, glyph: Glyph, class_names: Names = ()
    ) -> Digit:
        """Correct the network's verdict by what its frame does not show: size and place."""
        if not glyph.is_digit:
            verdict = Verdict.NOT_A_DIGIT
        elif glyph.is_several and verdict is Verdict.SURE:
            verdict = Verdict.UNSURE
        return cls(
            probabilities.index(max(probabilities)), verdict, probabilities, glyph, class_names
        )

    @property
    def labels(self) -> Names:
        """What each probability stands for."""
        return self.class_names or DIGIT_NAMES

    @property
    def label(self) -> str:
        """The top class's name."""
        return self.labels[self.digit]

    @property
    def box(self) -> Box:
        return self.glyph.box

    @property
    def runner_up(self) -> int:
        others = (digit for digit in range(len(self.labels)) if digit != self.digit)
        return max(others, key=self.probabilities.__getitem__)

    @property
    def candidates(self) -> list[int]:
        """The top class, and the runner-up too if it is a real rival."""
        return [self.digit, self.runner_up][: 1 + (self.probabilities[self.runner_up] >= RIVAL)]

    @property
    def character(self) -> str:
        """The digit, its sign if it is a point, a comma or a minus, or else "?"."""
        return self.glyph.sign or ("?" if self.verdict is Verdict.NOT_A_DIGIT else self.label)

    @property
    def summary(self) -> str:
        """The answer in words: "7", "7?", "4 or 9?", "a comma" or "not a digit"."""
        if self.glyph.sign:
            return tr(SIGN_NAMES.get(self.glyph.sign, self.glyph.sign))
        if self.verdict is Verdict.NOT_A_DIGIT:
            return tr("none of these") if self.class_names else tr("not a digit")
        sure = self.verdict is Verdict.SURE
        names = (self.labels[candidate] for candidate in self.candidates)
        return self.label if sure else tr(" or ").join(names) + "?"


@dataclass(frozen=True, eq=False)
class Number:
    """Digits with their signs, judged as a whole."""

    text: str
    verdict: Verdict
    confidence: float
    box: Box
    digits: list[Digit]
    printed: bool = False

    @classmethod
    def of(cls, digits: list[Digit]) -> Number:
        """From characters that the MLP alone has read."""
        text, lowest = "".join(digit.character for digit in digits), 1.0
        verdicts = {digit.verdict for digit in digits if not digit.glyph.sign}
        for digit in digits:
            lowest = min(lowest, 1.0 if digit.glyph.sign else digit.probabilities[digit.digit])
        if verdicts <= {Verdict.NOT_A_DIGIT}:
            verdict = Verdict.NOT_A_DIGIT
        else:
            verdict = Verdict.SURE if verdicts == {Verdict.SURE} else Verdict.UNSURE
        return cls(text, verdict, lowest, _around([digit.box for digit in digits]), digits)


@dataclass(frozen=True)
class Word:
    """A word, or several that stand together."""

    text: str
    box: Box
    printed: bool = True


@dataclass(frozen=True)
class Cell:
    text: str  # its written numbers if it has any, and else all that it holds; "" is blank
    box: Box
    contents: list[Number | Word]  # a number in boxes is in the cell of each of its digits


@dataclass(frozen=True)
class Table:
    box: Box
    rows: list[list[Cell]]  # all of one length

    @property
    def cells(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]


@dataclass(frozen=True, eq=False)
class Reading:
    """One drawing or page. Boxes are in the input's own units, however it was turned."""

    source: str
    digits: list[Digit]  # those of `text`
    numbers: Sequence[Number] = ()  # in reading order, printed ones too
    words: Sequence[Word] = ()
    tables: Sequence[Table] = ()
    rotation: int = 0  # the clockwise turn, in degrees, that makes the page upright
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, source: str, digits: list[Digit]) -> Reading:
        """From the characters of a drawing, or of a lone digit's picture."""
        starts = [i for i, digit in enumerate(digits) if digit.glyph.before or not i]
        spans = pairwise([*starts, len(digits)])
        return cls(source, digits, [Number.of(digits[start:end]) for start, end in spans])

    @property
    def text(self) -> str:
        """The handwritten numbers, or the printed ones of a page that has only print."""
        return "".join(digit.glyph.before + digit.character for digit in self.digits)

    def as_dict(self) -> dict[str, Any]:
        """The line that `digitpad read --json` prints."""
        return {
            "source": self.source,
            "text": self.text,
            "digits": [
                {
                    "digit": digit.digit,
                    **({"label": digit.label} if digit.class_names else {}),
                    "verdict": digit.verdict.value,
                    "probabilities": digit.probabilities,
                    "box": list(digit.box),
                }
                for digit in self.digits
            ],
            "rotation": self.rotation,
            "numbers": [
                {
                    "text": number.text,
                    "verdict": number.verdict.value,
                    "confidence": number.confidence,
                    "box": list(number.box),
                    "printed": number.printed,
                }
                for number in self.numbers
            ],
            "words": [{"text": word.text, "box": list(word.box)} for word in self.words],
            "tables": [{"box": list(table.box), "cells": table.cells} for table in self.tables],
            "notes": list(self.notes),
        }


def _around(boxes: list[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)
