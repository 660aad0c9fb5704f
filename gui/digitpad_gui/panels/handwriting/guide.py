"""The guided minute: each class a few times on the main pad, and then the learning."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.base.language import tr, trn
from digitpad.model.class_names import brief
from digitpad.store.samples import Sample
from digitpad.training.events import Trial
from digitpad_gui.base.tasks import Task
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.panels.handwriting.guide_figure import FEW_CLASSES, GuideFigure, Minute, Phase
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.samples import Edit, SamplesState, Saved
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.layout import STRETCH, column, row


class Guide(QWidget):
    said = Signal(str)  # news for the user

    def __init__(
        self, ink: InkState, reading: ReadingState, saved: SamplesState, teacher: Teacher
    ) -> None:
        super().__init__()
        self._ink, self._reading, self._saved, self._teacher = ink, reading, saved, teacher
        self.minute = Minute(saved.class_names)
        self._history: list[Edit] = []
        self._is_saving = False
        self.figure, self.caption = GuideFigure(self.minute), controls.caption()
        self.start = controls.button(tr("Start"), tr("Draw each one a few times"), self._start)
        self.next = controls.button(
            tr("Next"), tr("Save this drawing and go on (Enter)"), self._next
        )
        self.back = controls.button(
            tr("Back"), tr("Throw the last drawing away and do it again"), self._back
        )
        self.stop = controls.button(
            tr("Stop"), tr("Leave now; what you have drawn stays saved"), self._stop
        )
        self.train = controls.button(
            tr("Train"), tr("Train a new model on all your drawings of these classes"), self._train
        )
        for button in self.start, self.next, self.train:
            button.setProperty("primary", True)
            button.setMinimumWidth(130)
        # Stop is live all through the minute, so a stray Enter never falls through to the pad.
        enter = QShortcut(self.stop)
        enter.setAutoRepeat(False)
        enter.setKeys([QKeySequence(Qt.Key.Key_Return), QKeySequence(Qt.Key.Key_Enter)])
        enter.activated.connect(self.next.click)
        buttons = row(STRETCH, self.back, self.start, self.train, self.next, self.stop, STRETCH)
        column(self, self.caption, self.figure, buttons)
        reading.changed.connect(self._enable_next)
        teacher.changed.connect(self._show_words)
        saved.erased.connect(self._reset)
        saved.shown_changed.connect(self._reset)
        saved.outdated.connect(self._show_words)
        teacher.tried.connect(self._on_tried)
        self._show()

    def _headline(self) -> tuple[str, str]:
        minute, teacher = self.minute, self._teacher
        saved = trn(
            "Saved under Samples: {count} drawing.",
            "Saved under Samples: {count:,} drawings.",
            len(minute.samples),
        )
        if minute.phase is Phase.MEASURING:
            return tr("Waiting for training to end…") if teacher.is_waiting else tr(
                "Learning…"
            ), saved
        if not minute.class_names:
            if minute.samples:
                return tr("Stopped"), saved
            advice = tr("Draw each digit three times. It takes about a minute.")
            return tr("Teach it your handwriting"), advice
        if teacher.is_held:
            return tr("Training…"), tr("It takes a few seconds.")
        if (
            set(teacher.card.class_names) == set(minute.labels)
            and teacher.card != minute.drawn_under
        ):
            advice = tr("Draw one on the pad. More drawings, and Train again, make it better.")
            return tr("The pad reads these classes"), advice
        if minute.samples:
            return tr("Now press Train"), saved
        advice = tr(
            "Draw each of {names} {count} times.",
            names=brief(minute.labels),
            count=minute.rounds,
        )
        return tr("Teach it your own symbols"), advice

    def _show_words(self) -> None:
        self.minute.headline = self._headline()
        self.train.setEnabled(not self._teacher.is_held)
        self.figure.update()

    def _show(self) -> None:
        minute = self.minute
        is_drawing, is_own = minute.phase is Phase.DRAWING, bool(minute.class_names)
        for button in self.next, self.back, self.stop:
            button.setVisible(is_drawing)
        self.start.setVisible(not is_drawing)
        self.train.setVisible(is_own and not is_drawing)
        self.start.setEnabled(minute.phase is not Phase.MEASURING)
        again = tr("Draw more") if is_own else tr("Start again")
        self.start.setText(again if minute.samples else tr("Start"))
        is_time_to_train = is_own and bool(minute.samples)
        for button, is_next in (self.start, not is_time_to_train), (self.train, is_time_to_train):
            button.setProperty("primary", is_next)
            button.style().polish(button)
        self.caption.setText(
            tr("A new network learns from your drawings alone, so let them differ a little.")
            if is_own
            else tr(
                "Everyone writes differently, and a few examples are enough for the model to adapt."
            )
        )
        self.back.setEnabled(bool(minute.samples))
        self._enable_next()
        self._guide(is_drawing and self.isVisible())

    def _guide(self, is_guiding: bool) -> None:
        minute = self.minute
        self._ink.ask_for(minute.labels[minute.label] if is_guiding and minute.class_names else "")
        self._teacher.set_guiding(is_guiding)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._guide(False)

    def _enable_next(self) -> None:
        glyph = self._reading.glyph
        self.next.setEnabled(bool(self.minute.phase is Phase.DRAWING and glyph and glyph.strokes))

    def _begin(self, phase: Phase) -> None:
        self.minute = self.figure.minute = Minute(self._saved.class_names, phase)
        self._history = []
        self._show()

    def _start(self) -> None:
        self._ink.set_mode(Mode.DIGIT)
        self._ink.clear()
        self._begin(Phase.DRAWING)
        if len(self.minute.class_names) > FEW_CLASSES:
            self._saved.read().finished.connect(partial(self._go_on, self.minute))

    def _go_on(self, minute: Minute, saved: Saved) -> None:
        """Many classes take several sittings, and each must not begin with the same ones."""
        if not minute.samples:
            counts = Counter(sample.label for sample in saved.samples)
            minute.first = min(range(len(minute.labels)), key=counts.__getitem__)
            self._show()

    def _reset(self) -> None:
        self._begin(Phase.READY)

    def _next(self) -> None:
        assert self._reading.glyph
        minute = self.minute
        sample = Sample.of(self._reading.glyph, minute.label)
        if any(sample.id == earlier.id for earlier in minute.samples):
            self.said.emit(tr("That drawing is saved already; please draw a new one."))
        elif not self._is_saving:
            task = self._saved.edit(Edit([sample], class_names=minute.class_names), self._history)
            self._wait_for(task, [*minute.samples, sample])

    def _back(self) -> None:
        if not self._is_saving:
            self._wait_for(self._saved.undo(self._history), self.minute.samples[:-1])

    def _wait_for(self, task: Task, samples: list[Sample]) -> None:
        """The prompt moves on only once the change is safe, so a failed save is asked again."""
        self._is_saving = True
        self._ink.clear()  # now, since a slow disk must not wipe the next drawing's start
        task.finished.connect(partial(self._move_to, self.minute, samples))
        task.ended.connect(self._on_save_ended)

    def _on_save_ended(self) -> None:
        self._is_saving = False

    def _move_to(self, minute: Minute, samples: list[Sample], _: object) -> None:
        minute.samples, minute.drawn_under = samples, self._teacher.card
        if len(samples) == minute.drawings and minute.class_names:
            minute.phase = Phase.READY
        elif len(samples) == minute.drawings and not self._teacher.card.reads_digits:
            minute.phase = Phase.READY
            self.said.emit(tr("To teach these digits, first choose a model that reads digits."))
        elif len(samples) == minute.drawings:
            minute.phase = Phase.MEASURING
            self._teacher.teach(trial=samples)
        self._show()

    def _stop(self) -> None:
        self.minute.phase = Phase.READY
        self._show()

    def _train(self) -> None:
        self._teacher.train_requested.emit(self.minute.class_names)

    def _on_tried(self, trial: Trial | None) -> None:
        if self.minute.phase is Phase.MEASURING:
            self.minute.phase, self.minute.trial = Phase.READY, trial
            self._show()
