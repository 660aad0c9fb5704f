"""The row under the bars: one click or key gives the right answer, and the model learns it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QWheelEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from digitpad.base.columns import width
from digitpad.base.language import joined_sentences, tr
from digitpad.model.card import Card
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.store.samples import Sample
from digitpad_gui.base.text import plain_tooltip
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.samples import Edit, SamplesState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.data_choosers import literal

UNDO_KEYS = QKeySequence("Ctrl+U")  # Ctrl+Z takes back a stroke
DIGIT_WIDTH = 22  # the least at which ten buttons and the rest fit beside the smallest pad
ROOM = 30  # columns of text that fit on the buttons there, with two more for each button


class QuietComboBox(QComboBox):
    """A key opens its list, and the wheel does nothing: each would otherwise save a sample."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum() or event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Down):
            self.showPopup()
        else:
            event.ignore()


class CorrectionBar(QWidget):
    said = Signal(str)  # news for the user

    def __init__(self, reading: ReadingState, samples: SamplesState, teacher: Teacher) -> None:
        super().__init__(accessibleName=tr("Correct the answer"))
        self._reading, self._samples, self._teacher = reading, samples, teacher
        self._history: list[Edit] = []
        self.status = controls.caption(wrap=False)
        longest = max(map(self.status.fontMetrics().horizontalAdvance, _states()))
        self.status.setMinimumWidth(longest + 4)
        self.digits = [self._button(place) for place in range(len(DIGIT_NAMES))]
        self._keys = [
            QShortcut(QKeySequence(name), self, button.click, autoRepeat=False)
            for name, button in zip(DIGIT_NAMES, self.digits, strict=True)
        ]
        # For more classes, or longer names, than the buttons have room for.
        self.classes = QuietComboBox(placeholderText=tr("The right class is…"), maxVisibleItems=16)
        self.classes.setAccessibleName(tr("The right class"))
        self.classes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.classes.activated.connect(self._correct)
        self._names: Names | None = None
        self.undo = QToolButton(autoRaise=True)
        self.undo.setText(tr("Undo"))
        self.undo.setAccessibleName(tr("Undo the last correction"))
        keys = UNDO_KEYS.toString(QKeySequence.SequenceFormat.NativeText)
        self.undo.setToolTip(tr("Take back the last correction ({key})", key=keys))
        self.undo.clicked.connect(self._undo)
        QShortcut(UNDO_KEYS, self, self.undo.click, autoRepeat=False)

        layout = QHBoxLayout(self)
        layout.setSpacing(2)
        layout.setContentsMargins(0, 2, 0, 2)
        for widget in (self.status, *self.digits, self.classes, self.undo):
            layout.addWidget(widget, widget is self.classes)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        reading.changed.connect(self._show_state)
        samples.erased.connect(self._history.clear)
        samples.erased.connect(self._show_state)
        teacher.changed.connect(self._show_state)
        self._show_state()

    def _button(self, place: int) -> QToolButton:
        button = QToolButton()
        button.setMinimumWidth(DIGIT_WIDTH)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        button.clicked.connect(partial(self._correct, place))
        return button

    def _show_names(self, card: Card) -> None:
        self._names, names = card.class_names, card.labels
        do_fit = sum(width(name) + 2 for name in names) <= ROOM
        self.classes.clear()
        self.classes.addItems([] if do_fit else names)
        self.classes.setVisible(not do_fit)
        for place, (button, key) in enumerate(zip(self.digits, self._keys, strict=True)):
            key.setEnabled(card.reads_digits)
            button.setVisible(do_fit and place < len(names))
            name = names[place] if place < len(names) else ""
            button.setText(literal(name))
            if card.reads_digits:
                button.setAccessibleName(tr("The right digit is {name}", name=name))
                tip = tr("Save this as a {name} and teach the model (press {name})", name=name)
            else:
                button.setAccessibleName(tr("The right class is {name}", name=name))
                tip = tr("Save this as {name} and teach the model", name=name)
            button.setToolTip(plain_tooltip(tip))
            # A digit has a key of its own, so ten more stops would only slow the Tab key down.
            policy = Qt.FocusPolicy
            button.setFocusPolicy(policy.NoFocus if card.reads_digits else policy.TabFocus)

    def _obstacle(self) -> str:
        if self._teacher.is_guiding:
            return tr("The guided minute labels each drawing for you.")
        if self._reading.true_label is not None:
            return tr("This digit already has a label, and learning it would spoil the test.")
        digit, card = self._reading.digit, self._teacher.card
        if digit is None:
            return tr("Draw a digit first.") if card.reads_digits else tr("Draw something first.")
        if digit.class_names != card.class_names:
            return tr("The model that would learn it has other classes.")
        return ""

    def _show_state(self) -> None:
        teacher, obstacle = self._teacher, self._obstacle()
        if teacher.card.class_names != self._names:
            self._show_names(teacher.card)
        for control in *self.digits, self.classes:
            control.setEnabled(not obstacle)
        self.undo.setEnabled(bool(self._history) and not teacher.is_guiding)
        ready, learning, waiting = _states()
        self.status.setText(
            learning if teacher.is_learning else waiting if teacher.is_waiting else ready
        )
        advice = tr("Wrong answer? Click the right digit, or press its key.")
        self.setToolTip(
            obstacle or (tr("Wrong answer? Choose the right one.") if self._names else advice)
        )

    def _correct(self, label: int) -> None:
        assert self._reading.glyph
        card = self._teacher.card
        self.classes.setCurrentIndex(-1)
        edit = Edit([Sample.of(self._reading.glyph, label)], class_names=card.class_names)
        done = partial(self._learn, tr("Saved with the label {label}.", label=card.labels[label]))
        self._samples.edit(edit, self._history).finished.connect(done)

    def _undo(self) -> None:
        done = partial(self._learn, tr("The correction is taken back."))
        self._samples.undo(self._history).finished.connect(done)

    def _learn(self, news: str, _: object) -> None:
        self._teacher.teach()
        later = tr("The model will follow when training ends.") * self._teacher.is_waiting
        self.said.emit(joined_sentences(news, later))


def _states() -> tuple[str, str, str]:
    return tr("Correct it"), tr("Learning…"), tr("Queued")
