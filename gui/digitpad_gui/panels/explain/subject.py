"""What the pages explain: the session's digit, and what a student has changed about it."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.explain.inside import Trace
from digitpad.explain.softmax import SoftmaxSteps, Values, softmax_steps
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.model.card import CLASSES
from digitpad_gui.session import Session

BLANK = np.zeros((SIZE, SIZE), np.uint8)
MAX_SCORE = 1000.0  # far past where exp overflows, which is the point of trying it


class Subject(QObject):
    """Nothing is worked out until a visible page asks, and nothing here reaches the session."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.heat = 1.0  # the temperature slider
        self._trace: Trace | None = None
        self._edited: Values | None = None
        self._label: int | None = None
        self._pair: tuple[int, int] | None = None
        self._identity = _identity(session.glyph)
        session.digit_changed.connect(self._follow_session)
        session.model_changed.connect(self._follow_session)

    @property
    def has_ink(self) -> bool:
        return self.session.digit is not None

    @property
    def trace(self) -> Trace:
        """Of a blank page, if there is no digit."""
        session = self.session
        if self._trace is None:
            assert session.recognizer
            frame = session.digit.glyph.frame if session.digit else BLANK
            self._trace = Trace(session.recognizer, frame, normalized=session.switches.normalize)
        return self._trace

    @property
    def is_edited(self) -> bool:
        return self._edited is not None

    @property
    def scores(self) -> Values:
        """An empty pad has no answer, so it gives ten equal scores to play with."""
        if self._edited is not None:
            return self._edited
        return self.trace.scores if self.has_ink else np.zeros(CLASSES)

    @property
    def calibration(self) -> float:
        """Scores that no model made need none."""
        return self.trace.model.card.temperature if self.has_ink else 1.0

    @property
    def steps(self) -> SoftmaxSteps:
        return softmax_steps(self.scores, self.calibration, self.heat)

    @property
    def answer(self) -> int:
        return self.session.digit.digit if self.session.digit else 0

    @property
    def label(self) -> int:
        """The true digit: the student's choice, else a test digit's label, else the answer."""
        known = (self._label, self.session.true_label, self.answer)
        return next(label for label in known if label is not None)

    @property
    def pair(self) -> tuple[int, int]:
        """The digits to weigh up: by default the answer, and the truth or else the runner-up."""
        runner_up = self.session.digit.runner_up if self.session.digit else 1
        return self._pair or (self.answer, runner_up if self.label == self.answer else self.label)

    def set_score(self, digit: int, score: float) -> None:
        self._edited = self.scores.copy()
        self._edited[digit] = min(max(score, -MAX_SCORE), MAX_SCORE)
        self.changed.emit()

    def set_heat(self, heat: float) -> None:
        self.heat = heat
        self.changed.emit()

    def set_label(self, label: int) -> None:
        self._label, self._pair = label, None
        self.changed.emit()

    def set_pair(self, digit: int, rival: int) -> None:
        self._pair = digit, rival
        self.changed.emit()

    def reset(self) -> None:
        self._edited, self.heat = None, 1.0
        self.changed.emit()

    def _follow_session(self) -> None:
        # Chosen digits outlast further strokes, so that a loss can be watched as the pen moves.
        if (identity := _identity(self.session.glyph)) != self._identity:
            self._identity, self._label, self._pair = identity, None, None
        self._trace = self._edited = None
        self.changed.emit()


def _identity(glyph: Glyph | None) -> bytes:
    """What stays the same while a digit is being written: the point where it began."""
    if glyph is None:
        return b""
    return (glyph.strokes[0][0] if glyph.strokes else glyph.frame).tobytes()
