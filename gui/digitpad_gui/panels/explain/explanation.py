"""What the steps explain: the selected digit, and what a student has changed about it."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.explain.inside import Trace
from digitpad.explain.softmax import SoftmaxSteps, Values, softmax_steps
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState

BLANK = np.zeros((SIZE, SIZE), np.uint8)
MAX_SCORE = 1000.0  # far past where exp overflows, which is the point of trying it


class Explanation(QObject):
    """Nothing is worked out until a visible page asks, and nothing here changes the answer."""

    changed = Signal()

    def __init__(self, reading: ReadingState, model: ModelInUse, parent: QObject) -> None:
        super().__init__(parent)
        self.reading, self._model = reading, model
        self.factor = 1.0  # by which the slider multiplies the model's temperature
        self._trace: Trace | None = None
        self._edited: Values | None = None
        self._label: int | None = None
        self._pair: tuple[int, int] | None = None
        self._identity = _identity(reading.glyph)
        reading.changed.connect(self._follow_reading)

    @property
    def classes(self) -> int:
        return self._model.card.classes

    @property
    def has_ink(self) -> bool:
        return self.reading.digit is not None

    @property
    def trace(self) -> Trace:
        """Of a blank page, if there is no digit."""
        reading = self.reading
        if self._trace is None:
            frame = reading.digit.glyph.frame if reading.digit else BLANK
            self._trace = Trace(
                self._model.recognizer, frame, normalized=reading.switches.normalize
            )
        return self._trace

    @property
    def is_edited(self) -> bool:
        return self._edited is not None

    @property
    def scores(self) -> Values:
        """An empty pad has no answer, so it gives ten equal scores to play with."""
        if self._edited is not None:
            return self._edited
        return self.trace.scores if self.has_ink else np.zeros(self.classes)

    @property
    def calibration(self) -> float:
        """Scores that no model made need none."""
        return self.trace.model.card.temperature if self.has_ink else 1.0

    @property
    def steps(self) -> SoftmaxSteps:
        return softmax_steps(self.scores, self.calibration, self.factor)

    @property
    def answer(self) -> int:
        return self.reading.digit.digit if self.reading.digit else 0

    @property
    def label(self) -> int:
        """The true digit: the student's choice, else a test digit's label, else the answer."""
        known = (self._label, self.reading.true_label, self.answer)
        return next(label for label in known if label is not None)

    @property
    def pair(self) -> tuple[int, int]:
        """The digits to weigh up: by default the answer, and the truth or else the runner-up."""
        runner_up = self.reading.digit.runner_up if self.reading.digit else 1
        return self._pair or (self.answer, runner_up if self.label == self.answer else self.label)

    def set_score(self, digit: int, score: float) -> None:
        self._edited = self.scores.copy()
        self._edited[digit] = min(max(score, -MAX_SCORE), MAX_SCORE)
        self.changed.emit()

    def set_factor(self, factor: float) -> None:
        self.factor = factor
        self.changed.emit()

    def set_label(self, label: int) -> None:
        self._label, self._pair = label, None
        self.changed.emit()

    def set_pair(self, digit: int, rival: int) -> None:
        self._pair = digit, rival
        self.changed.emit()

    def reset(self) -> None:
        self._edited, self.factor = None, 1.0
        self.changed.emit()

    def _follow_reading(self) -> None:
        # Chosen digits outlast further strokes, so that a loss can be watched as the pen moves.
        if (identity := _identity(self.reading.glyph)) != self._identity:
            self._identity, self._label, self._pair = identity, None, None
        self._trace = self._edited = None
        self.changed.emit()


def _identity(glyph: Glyph | None) -> bytes:
    """What stays the same while a digit is being written: the point where it began."""
    if glyph is None:
        return b""
    return (glyph.strokes[0][0] if glyph.strokes else glyph.frame).tobytes()
