"""The guided minute: each digit three times on the main pad, then what that gained."""

from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.model.card import CLASSES
from digitpad.store.samples import Sample
from digitpad_gui import theme
from digitpad_gui.session import Session
from digitpad_gui.teacher import Edit, Teacher
from digitpad_gui.widgets.figure import (
    HUGE,
    LARGE,
    LEFT,
    MIDDLE,
    RIGHT,
    Figure,
    Sketch,
    centred,
    columns,
    rows,
    square,
    strip,
)
from digitpad_gui.widgets.numbers import counted, percent
from digitpad_gui.widgets.pages import STRETCH, column, row
from digitpad_gui.workers import Task

if TYPE_CHECKING:
    from digitpad.training.teaching import Trial

ROUNDS = 3  # of 0 to 9; three in a row of one digit would come out nearly the same
DRAWINGS = ROUNDS * CLASSES
PROMPT_SIZE = 104


class Stage(Enum):
    READY = auto()
    DRAWING = auto()
    MEASURING = auto()


class Sheet(Figure):
    """What to do now, above the thirty places that fill up."""

    ROOM = QSize(660, 400)

    def __init__(self, guide: Guide) -> None:
        super().__init__("The guided minute")
        self._guide = guide

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        guide, colours = self._guide, sketch.colours
        area = centred(area, self.ROOM.width() - 4, min(area.height(), 430))
        top, places = rows(area, [0, area.width() * ROUNDS / CLASSES], 12)
        if guide.stage is Stage.DRAWING:
            ask, digit, count = rows(strip(top, 170), [24, 0, 20])
            sketch.write(ask, "On the pad, draw", size=LARGE)
            sketch.write(digit, str(guide.digit), MIDDLE, colours.accent, PROMPT_SIZE, bold=True)
            sketch.note(
                count, f"{len(guide.samples) + 1} of {DRAWINGS}. Press Enter when it is finished."
            )
        elif guide.trial:
            self._draw_trial(sketch, centred(top, 520, 170), guide.trial)
        else:
            title, note = rows(strip(top, 70), [0, 24])
            sketch.write(title, guide.headline[0], size=HUGE, bold=True)
            sketch.write(note, guide.headline[1], colour=colours.muted)
        cells = [c for line in rows(places, [0] * ROUNDS) for c in columns(line, [0] * CLASSES)]
        for number, place in enumerate(square(c).adjusted(4, 4, -4, -4) for c in cells):
            if number < len(guide.samples):
                sketch.picture(place, guide.samples[number].frame)
                continue
            is_next = guide.stage is Stage.DRAWING and number == len(guide.samples)
            sketch.block(place, theme.faded(colours.accent, 0.15) if is_next else colours.track, 5)
            colour = colours.accent if is_next else colours.neutral
            sketch.write(place, str(number % CLASSES), MIDDLE, colour, LARGE + 2, bold=is_next)

    def _draw_trial(self, sketch: Sketch, box: QRectF, trial: Trial) -> None:
        colours, gain = sketch.colours, trial.right_after - trial.right_before
        title, before, after, note = rows(box, [46, 0, 0, 40], 4)
        if gain > 0:
            news = f"It now reads {gain} more of your digits"
        elif trial.right_after == trial.count:
            news = "It could read your writing already"
        else:
            news = "No gain this time; more samples may help"
        sketch.write(title, news, size=LARGE + 4, bold=True)
        for line, name, right, colour in (
            (before, "Before", trial.right_before, colours.neutral),
            (after, "After", trial.right_after, colours.accent),
        ):
            label, track, count, share = columns(line, [54, 0, 70, 52], 8)
            sketch.write(label, name, LEFT)
            sketch.gauge(strip(track, 18), right / trial.count, colour)
            sketch.write(count, f"{right} of {trial.count}", RIGHT)
            sketch.write(share, percent(right / trial.count, 0), RIGHT, size=LARGE, bold=True)
        sketch.note(
            note,
            "A fair test: each drawing was read by a copy of the model that had not learned it.",
        )


class Guide(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._teacher = session, Teacher.of(session)
        self.stage = Stage.READY
        self.samples: list[Sample] = []
        self.trial: Trial | None = None
        self._history: list[Edit] = []
        self._is_saving = False
        self.sheet = Sheet(self)
        self.start = theme.button("Start", "Draw each digit three times", self._start)
        self.next = theme.button("Next", "Save this drawing and go on (Enter)", self._next)
        self.back = theme.button("Back", "Throw the last drawing away and do it again", self._back)
        self.stop = theme.button("Stop", "Leave now; what you have drawn stays saved", self._stop)
        for button in self.start, self.next:
            button.setProperty("primary", True)
            button.setMinimumWidth(130)
        # Stop is live all through the minute, so a stray Enter never falls through to the pad.
        enter = QShortcut(self.stop)
        enter.setAutoRepeat(False)
        enter.setKeys([QKeySequence(Qt.Key.Key_Return), QKeySequence(Qt.Key.Key_Enter)])
        enter.activated.connect(self.next.click)
        words = "Everyone writes differently, and a few examples are enough for the model to adapt."
        buttons = row(STRETCH, self.back, self.start, self.next, self.stop, STRETCH)
        column(self, theme.caption(words), self.sheet, buttons)
        session.digit_changed.connect(self._enable_next)
        self._teacher.state_changed.connect(self.sheet.update)
        self._teacher.tried.connect(self._on_tried)
        self._show()

    @property
    def digit(self) -> int:
        return len(self.samples) % CLASSES

    @property
    def headline(self) -> tuple[str, str]:
        saved = f"Saved under Samples: {counted(len(self.samples), 'drawing')}."
        if self.stage is Stage.MEASURING:
            return (
                "Waiting for training to end…" if self._teacher.is_waiting else "Learning…",
                saved,
            )
        if self.samples:
            return "Stopped", saved
        return "Teach it your handwriting", "Draw each digit three times. It takes about a minute."

    def _show(self) -> None:
        is_drawing = self.stage is Stage.DRAWING
        for button in self.next, self.back, self.stop:
            button.setVisible(is_drawing)
        self.start.setVisible(not is_drawing)
        self.start.setEnabled(self.stage is not Stage.MEASURING)
        self.start.setText("Start again" if self.samples else "Start")
        self.back.setEnabled(bool(self.samples))
        self._enable_next()
        self._teacher.set_guiding(is_drawing and self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._teacher.set_guiding(False)

    def _enable_next(self) -> None:
        glyph = self._session.glyph
        self.next.setEnabled(bool(self.stage is Stage.DRAWING and glyph and glyph.strokes))

    def _start(self) -> None:
        self.stage, self.samples, self.trial, self._history = Stage.DRAWING, [], None, []
        self._session.single_digit_requested.emit()
        self._session.clear()
        self._show()

    def _next(self) -> None:
        assert self._session.glyph
        sample = Sample.of(self._session.glyph, self.digit)
        if any(sample.id == earlier.id for earlier in self.samples):
            self._session.notify("That drawing is saved already; please draw a new one.")
        elif not self._is_saving:
            task = self._teacher.edit(Edit([sample]), self._history)
            self._wait_for(task, [*self.samples, sample])

    def _back(self) -> None:
        if not self._is_saving:
            self._wait_for(self._teacher.undo(self._history), self.samples[:-1])

    def _wait_for(self, task: Task, samples: list[Sample]) -> None:
        """The prompt moves on only once the change is safe, so a failed save is asked again."""
        self._is_saving = True
        self._session.clear()  # now, since a slow disk must not wipe the next drawing's start
        task.finished.connect(partial(self._move_to, samples))
        task.ended.connect(self._on_save_ended)

    def _on_save_ended(self) -> None:
        self._is_saving = False

    def _move_to(self, samples: list[Sample], _: object) -> None:
        self.samples = samples
        if len(samples) == DRAWINGS:
            self.stage = Stage.MEASURING
            self._teacher.teach(trial=samples)
        self._show()

    def _stop(self) -> None:
        self.stage = Stage.READY
        self._show()

    def _on_tried(self, trial: Trial | None) -> None:
        self.stage, self.trial = Stage.READY, trial
        self._show()
