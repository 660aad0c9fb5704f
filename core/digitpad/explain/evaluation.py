"""Scoring a model on labelled digits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from digitpad.data.datasets import Examples
from digitpad.data.overlap import already_learned
from digitpad.model.recipe import Recipe
from digitpad.model.verdicts import Verdict, judge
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
    recipe: Recipe  # of the model that gave them
    learned: NDArray[np.bool_] | None = None  # [n]: which of them it learned from, if that is known

    @property
    def caveat(self) -> str:
        """Why the accuracy is no test of the model, if it is not."""
        if self.learned is None:
            return "The model may have learned from these digits, which would flatter it."
        if not self.learned.any():
            return ""
        others = self.right[~self.learned]
        if not len(others):
            return "The model learned from all of these digits, so this is no test of it."
        return (
            f"The model learned from {self.learned.sum():,} of these digits, which flatters it. "
            f"Of the other {len(others):,} it reads {100 * others.mean():.2f} % right."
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
        given = np.array(judge(self.examples.frames, self.probabilities, self.recipe))
        return {v: (int((given == v).sum()), int(self.right[given == v].sum())) for v in Verdict}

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
    return Evaluation(examples, probabilities, card.recipe, already_learned(card, examples))
