"""The scores that the Softmax and Losses pages work with, which a student may type over."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.explain.softmax import SoftmaxSteps, Values, leading, softmax_steps
from digitpad_gui.panels.explain.explanation import MOST_ROWS, Explanation

MAX_SCORE = 1000.0  # far past where exp overflows, which is the point of trying it
TEXTBOOK_COUNTS = (2, 3)  # of classes, in the examples that textbooks work through


class Worksheet(QObject):
    """It has a row for each of the model's classes, or for the likeliest two or three.

    Its indices are those of its rows. Nothing here changes the answer on the pad.
    """

    changed = Signal()

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation)
        self.explanation = explanation
        self.factor = 1.0  # by which the slider multiplies the model's temperature
        self._count: int | None = None
        self._classes: list[int] | None = None
        self._shown: list[int] | None = None
        self._edited: Values | None = None
        self._blank_for = self._blank_names()
        explanation.reread.connect(self._follow_reading)
        explanation.changed.connect(self._follow_label)  # before any view hears of it

    @property
    def counts(self) -> list[int]:
        """How many classes it can have."""
        every = len(self.explanation.names)
        return [*(count for count in TEXTBOOK_COUNTS if count < every), every]

    @property
    def classes(self) -> list[int]:
        """The class of each row."""
        if self._classes is None:
            scores, explanation = self._own_scores(), self.explanation
            count = min(self._count or len(scores), len(scores))
            self._classes = leading(scores, count, explanation.answer, explanation.label)
        return self._classes

    @property
    def names(self) -> list[str]:
        return [self.explanation.names[each] for each in self.classes]

    @property
    def shown(self) -> list[int]:
        """The rows that there is room for, with a line to spare if there are others."""
        if len(self.classes) <= MOST_ROWS:
            return list(range(len(self.classes)))
        if self._shown is None:
            self._shown = leading(self._own_scores(), MOST_ROWS - 1, self.answer, self.label)
        return self._shown

    @property
    def others(self) -> list[int]:
        return sorted(set(range(len(self.classes))) - set(self.shown))

    @property
    def answer(self) -> int:
        return self.classes.index(self.explanation.answer)

    @property
    def label(self) -> int:
        return self.classes.index(self.explanation.label)

    @property
    def is_edited(self) -> bool:
        return self._edited is not None

    @property
    def is_partial(self) -> bool:
        return len(self.classes) < len(self.explanation.names)

    @property
    def scores(self) -> Values:
        return self._own_scores()[self.classes] if self._edited is None else self._edited

    @property
    def calibration(self) -> float:
        """Scores that no model made need none."""
        return self.explanation.card.temperature if self.explanation.has_ink else 1.0

    @property
    def steps(self) -> SoftmaxSteps:
        return softmax_steps(self.scores, self.calibration, self.factor)

    def with_rest(self, values: Values) -> Values:
        """A value for each line of a figure: those of the rows shown, then the others' sum."""
        shown, others = values[self.shown], self.others
        return np.append(shown, values[others].sum()) if others else shown

    def set_count(self, count: int) -> None:
        self._count = count if count < len(self.explanation.names) else None
        self._classes = self._edited = None
        self.changed.emit()

    def set_score(self, row: int, score: float) -> None:
        self._edited = self.scores.copy()
        self._edited[row] = min(max(score, -MAX_SCORE), MAX_SCORE)
        self.changed.emit()

    def set_factor(self, factor: float) -> None:
        self.factor = factor
        self.changed.emit()

    def set_label(self, row: int) -> None:
        self.explanation.set_label(self.classes[row])

    def reset(self) -> None:
        self._edited, self.factor = None, 1.0
        self.changed.emit()

    def start_over(self) -> None:
        """With all the classes too."""
        self.set_count(len(self.explanation.names))
        self.reset()

    def _own_scores(self) -> Values:
        """An empty pad has no answer, so it gives equal scores to play with."""
        explanation = self.explanation
        return explanation.trace.scores if explanation.has_ink else np.zeros(len(explanation.names))

    def _blank_names(self) -> tuple[str, ...]:
        return () if self.explanation.has_ink else self.explanation.names

    def _follow_reading(self) -> None:
        """An example that was typed beside an empty pad outlasts the steps of a run."""
        before, self._blank_for = self._blank_for, self._blank_names()
        if not before or before != self._blank_for:
            self._classes = self._edited = None

    def _follow_label(self) -> None:
        self._shown = None
        if self._classes and self.explanation.label not in self._classes:
            self._classes = self._edited = None
        self.changed.emit()
