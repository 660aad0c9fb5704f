"""The row under the bars: one click or key gives the right digit, and the model learns it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from digitpad.store.samples import Sample
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.samples import Edit, SamplesState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choice import DIGIT_NAMES

UNDO_KEYS = QKeySequence("Ctrl+U")  # Ctrl+Z takes back a stroke
READY, LEARNING, WAITING = "Correct it", "Learning…", "Queued"
DIGIT_WIDTH = 22  # the least at which ten buttons and the rest fit beside the smallest pad


class CorrectionBar(QWidget):
    said = Signal(str)  # news for the user

    def __init__(self, reading: ReadingState, samples: SamplesState, teacher: Teacher) -> None:
        super().__init__(accessibleName="Correct the answer")
        self._reading, self._samples, self._teacher = reading, samples, teacher
        self._history: list[Edit] = []
        self.status = controls.caption(READY, wrap=False)
        self.status.setMinimumWidth(self.status.fontMetrics().horizontalAdvance(LEARNING) + 4)
        self.digits = [self._digit_button(name) for name in DIGIT_NAMES]
        self.undo = QToolButton(autoRaise=True)
        self.undo.setText("Undo")
        self.undo.setAccessibleName("Undo the last correction")
        keys = UNDO_KEYS.toString(QKeySequence.SequenceFormat.NativeText)
        self.undo.setToolTip(f"Take back the last correction ({keys})")
        self.undo.clicked.connect(self._undo)
        QShortcut(UNDO_KEYS, self, self.undo.click, autoRepeat=False)

        layout = QHBoxLayout(self)
        layout.setSpacing(2)
        layout.setContentsMargins(0, 2, 0, 2)
        for widget in (self.status, *self.digits, self.undo):
            layout.addWidget(widget)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        reading.changed.connect(self._show_state)
        samples.erased.connect(self._history.clear)
        samples.erased.connect(self._show_state)
        teacher.changed.connect(self._show_state)
        self._show_state()

    def _digit_button(self, name: str) -> QToolButton:
        button = QToolButton()
        button.setText(name)
        button.setMinimumWidth(DIGIT_WIDTH)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        button.setAccessibleName(f"The right digit is {name}")
        button.setToolTip(f"Save this as a {name} and teach the model (press {name})")
        # Each has a key of its own, so ten more stops would only slow the Tab key down.
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(partial(self._correct, int(name)))
        QShortcut(QKeySequence(name), self, button.click, autoRepeat=False)
        return button

    def _obstacle(self) -> str:
        if self._teacher.is_guiding:
            return "The guided minute labels each drawing for you."
        if self._reading.true_label is not None:
            return "This digit already has a label, and learning it would spoil the test."
        return "" if self._reading.digit else "Draw a digit first."

    def _show_state(self) -> None:
        teacher, obstacle = self._teacher, self._obstacle()
        for button in self.digits:
            button.setEnabled(not obstacle)
        self.undo.setEnabled(bool(self._history) and not teacher.is_guiding)
        self.status.setText(
            LEARNING if teacher.is_learning else WAITING if teacher.is_waiting else READY
        )
        self.setToolTip(obstacle or "Wrong answer? Click the right digit, or press its key.")

    def _correct(self, digit: int) -> None:
        assert self._reading.glyph
        edit = Edit(keep=[Sample.of(self._reading.glyph, digit)])
        done = partial(self._learn, f"Saved with the label {digit}.")
        self._samples.edit(edit, self._history).finished.connect(done)

    def _undo(self) -> None:
        done = partial(self._learn, "The correction is taken back.")
        self._samples.undo(self._history).finished.connect(done)

    def _learn(self, news: str, _: object) -> None:
        self._teacher.teach()
        later = " The model will follow when training ends." if self._teacher.is_waiting else ""
        self.said.emit(news + later)
