"""PP-OCR's recognizer, which reads one line of writing at a time.

For each eighth of its width the recognizer gives a probability for every character and for a blank
(connectionist temporal classification, CTC). A text's probability is the sum over all the ways of
spelling it with repeats and blanks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import Raster
from digitpad.paper.sessions import recognizer_session

HEIGHT = 48  # pixels
STEP = 16  # widths are multiples of this, so that crops can share a batch
MAX_WIDTH, BATCH_WIDTH = 1600, 960  # pixels: of a crop, and of a batch's crops together
# What a number can hold, each with the characters that are taken for it. The recognizer often
# writes a point for a comma, so it has no say between those two.
LOOK_ALIKES = {
    "0": "0OoD。°Q",
    "1": "1lI|i!丨",
    "2": "2Zz乙",
    "3": "3з",
    "4": "4чЧHhu",
    "5": "5SsJ",
    "6": "6bG",
    "7": "7ㄱフ",
    "8": "8B&",
    "9": "9gqP",
    ".": ".,·、'’\N{FULLWIDTH COMMA}",
    "/": "/",
    ":": ":;\N{FULLWIDTH COLON}",
    "-": "-—–−一_",
}
LIKE_DIGITS = "oOlIiSsgqzZb"  # letters that it often gives for a clear digit
LIKE_A_DIGIT = 0.3  # what such a letter counts for
COLUMNS = {character: index for index, character in enumerate(LOOK_ALIKES, 1)} | {",": 11}


@dataclass(frozen=True, eq=False)
class Line:
    text: str  # the likeliest character at each step
    confidence: float  # the mean probability of those
    places: list[float]  # of those, as shares of the line's length
    steps: NDArray[np.float64]  # [steps, 15]: a blank or a space, then LOOK_ALIKES

    @property
    def letters(self) -> float:
        """How many more letters, and signs of no number, the text has than digits."""
        others = [c for c in self.text if c.isalpha() or c in "+?()"]
        count = sum(LIKE_A_DIGIT if c in LIKE_DIGITS else 1 for c in others)
        return max(count - LIKE_A_DIGIT - sum(map(str.isdigit, self.text)), 0)

    def likelihoods(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """The probability of each text of digits and signs, by the CTC forward sum."""
        states = np.zeros((len(texts), 2 * max(map(len, texts)) + 1), int)  # blanks between
        for row, text in zip(states, texts, strict=True):
            row[1 : 2 * len(text) : 2] = [COLUMNS[character] for character in text]
        may_skip = (states != 0) & (states != np.roll(states, 2, axis=1))
        paths = np.zeros((len(texts), states.shape[1] + 2))  # with two states that are never in use
        paths[:, 2] = 1
        for emitted in self.steps[:, states]:
            paths[:, 2:] = (paths[:, 2:] + paths[:, 1:-1] + paths[:, :-2] * may_skip) * emitted
        rows, ends = np.arange(len(texts)), 2 * np.array([len(text) for text in texts]) + 2
        return paths[rows, ends] + paths[rows, ends - 1]


def width_for(aspect: float) -> int:
    """The width at which to give a crop that is `aspect` times as long as it is high."""
    return min(max(round(HEIGHT * aspect / STEP), 2) * STEP, MAX_WIDTH)


def read_lines(crops: Sequence[Raster]) -> list[Line]:
    """Each crop is RGB [HEIGHT, width, 3]."""
    lines: dict[int, Line] = {}
    by_width = sorted(range(len(crops)), key=lambda index: crops[index].shape[1])
    for width, group in groupby(by_width, lambda index: crops[index].shape[1]):
        indices, size = list(group), max(BATCH_WIDTH // width, 1)
        for batch in (indices[start : start + size] for start in range(0, len(indices), size)):
            pixels = np.stack([crops[index][..., ::-1].transpose(2, 0, 1) for index in batch])
            [probabilities] = recognizer_session().run(None, {"x": pixels / np.float32(127.5) - 1})
            lines.update(zip(batch, map(_line, probabilities), strict=True))
    return [lines[index] for index in range(len(crops))]


def _line(probabilities: NDArray[np.float32]) -> Line:
    characters, columns, starts = _alphabet()
    tops = probabilities.argmax(axis=1)
    spoken = np.flatnonzero((tops != 0) & (np.diff(tops, prepend=0) != 0))
    confidence = float(probabilities[spoken, tops[spoken]].mean()) if len(spoken) else 0.0
    steps = np.add.reduceat(probabilities[:, columns].astype(np.float64), starts, axis=1)
    steps[:, 0] += 0.05 * (1 - steps.sum(axis=1)).clip(0)  # a stray mark may be passed over
    text = "".join(characters[top] for top in tops[spoken])
    return Line(text, confidence, ((spoken + 0.5) / len(tops)).tolist(), steps)


@cache
def _alphabet() -> tuple[list[str], list[int], list[int]]:
    """The recognizer's characters; the columns to add up, and where each group of those starts."""
    listed = recognizer_session().get_modelmeta().custom_metadata_map["character"]
    characters = ["", *listed.removesuffix("\n").split("\n"), " "]
    places = {character: index for index, character in enumerate(characters)}
    groups = [[0, len(characters) - 1]]
    groups += [[places[c] for c in alike if c in places] for alike in LOOK_ALIKES.values()]
    starts = np.cumsum([0, *map(len, groups[:-1])]).tolist()
    return characters, [column for group in groups for column in group], starts
