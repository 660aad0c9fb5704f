"""Scoring a model on labelled examples, and answering unlabelled ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from digitpad.base.language import joined_sentences, tr
from digitpad.data.datasets import Examples
from digitpad.data.labels import Unlabelled
from digitpad.data.overlap import already_learned
from digitpad.model.card import Card
from digitpad.model.verdicts import Verdict, judge
from digitpad.paper.spreadsheet import csv_line
from digitpad.recognizer import Recognizer

CALIBRATION_BINS = 15


@dataclass(frozen=True)
class Bin:
    """The answers whose confidence lay between `low` and `high`: a bar of a reliability diagram."""

    low: float
    high: float
    count: int
    confidence: float
    accuracy: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    examples: Examples
    probabilities: NDArray[np.float32]  # [n, classes]
    card: Card  # of the model that gave them
    learned: NDArray[np.bool_] | None = None  # [n]: which of them it learned from, if that is known

    @property
    def caveat(self) -> str:
        """Why the accuracy is no test of the model, if it is not."""
        is_digits = self.card.reads_digits
        if self.learned is None and is_digits:
            return tr("The model may have learned from these digits, which would flatter it.")
        if self.learned is None:
            return tr("The model may have learned from these examples, which would flatter it.")
        if not self.learned.any():
            return ""
        others, count = self.right[~self.learned], self.learned.sum()
        if not len(others) and is_digits:
            return tr("The model learned from all of these digits, so this is no test of it.")
        if not len(others):
            return tr("The model learned from all of these examples, so this is no test of it.")
        return joined_sentences(
            tr("The model learned from {count:,} of these digits, which flatters it.", count=count)
            if is_digits
            else tr("The model learned from {count:,} of these, which flatters it.", count=count),
            tr(
                "Of the other {count:,} it reads {percent:.2f} % right.",
                count=len(others),
                percent=100 * others.mean(),
            ),
        )

    @cached_property
    def answers(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(axis=1)

    @cached_property
    def confidences(self) -> NDArray[np.float32]:
        return self.probabilities.max(axis=1)

    @cached_property
    def right(self) -> NDArray[np.bool_]:
        return self.answers == self.examples.labels

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def confusion(self) -> NDArray[np.intp]:
        """[true digit, answer]: how many."""
        classes = self.probabilities.shape[1]
        cells = self.examples.labels * classes + self.answers
        return np.bincount(cells, minlength=classes**2).reshape(classes, classes)

    @property
    def per_digit_accuracy(self) -> list[float | None]:
        """None for a digit that the set lacks."""
        rows = enumerate(self.confusion)
        return [float(row[digit] / row.sum()) if row.any() else None for digit, row in rows]

    @cached_property
    def bins(self) -> list[Bin]:
        """The bins that hold any answers."""
        index = np.minimum((self.confidences * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
        return [
            Bin(
                low=number / CALIBRATION_BINS,
                high=(number + 1) / CALIBRATION_BINS,
                count=int(inside.sum()),
                confidence=float(self.confidences[inside].mean()),
                accuracy=float(self.right[inside].mean()),
            )
            for number in range(CALIBRATION_BINS)
            if (inside := index == number).any()
        ]

    @property
    def calibration_error(self) -> float:
        """The expected calibration error: the mean gap between confidence and accuracy."""
        return sum(b.count * abs(b.confidence - b.accuracy) for b in self.bins) / len(self.right)

    @cached_property
    def verdicts(self) -> dict[Verdict, tuple[int, int]]:
        """For each verdict, how often it was given and how often its top class was right."""
        given = np.array(judge(self.examples.frames, self.probabilities, self.card))
        return {v: (int((given == v).sum()), int(self.right[given == v].sum())) for v in Verdict}

    def most_confused(self, count: int) -> list[int]:
        """That many classes, in their order, taken pair by pair from the commonest mistakes."""
        wrong = self.confusion * ~np.eye(len(self.confusion), dtype=bool)
        cells = np.argsort(-wrong, axis=None, kind="stable")[: np.count_nonzero(wrong)]
        ranked = [
            *np.column_stack(np.divmod(cells, len(wrong))).ravel().tolist(),
            *range(len(wrong)),
        ]
        return sorted(list(dict.fromkeys(ranked))[:count])

    def mistakes(self) -> NDArray[np.intp]:
        """The indices of the wrong answers, most confident first."""
        return self._by_confidence(~self.right)

    def cell(self, label: int, answer: int) -> NDArray[np.intp]:
        """The indices behind one cell of the confusion matrix, most confident first."""
        return self._by_confidence((self.examples.labels == label) & (self.answers == answer))

    def _by_confidence(self, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        indices = np.flatnonzero(chosen)
        return indices[np.argsort(-self.confidences[indices], kind="stable")]


def evaluate(recognizer: Recognizer, examples: Examples) -> Evaluation:
    card = recognizer.model.card
    probabilities = recognizer.score(examples.frames)
    return Evaluation(examples, probabilities, card, already_learned(card, examples))


def answers_csv(recognizer: Recognizer, pictures: Unlabelled) -> str:
    """The two columns that Kaggle asks for."""
    answers, names = recognizer.score(pictures.frames).argmax(axis=1), recognizer.labels
    rows = zip(map(str, pictures.ids), (names[answer] for answer in answers), strict=True)
    return "".join(map(csv_line, [("ImageId", "Label"), *rows]))
