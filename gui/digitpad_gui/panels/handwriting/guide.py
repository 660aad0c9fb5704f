"""The guided minute: each digit three times on the main pad, then what that gained."""

from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from digitpad.model.recipe import CLASSES
from digitpad.store.samples import Sample
from digitpad.training.events import Trial
from digitpad_gui.base.colours import faded
from digitpad_gui.base.tasks import Task
from digitpad_gui.base.text import counted, percent
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.samples import Edit, SamplesState
from digitpad_gui.widgets import controls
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
from digitpad_gui.widgets.layout import STRETCH, column, row

ROUNDS = 3  # of 0 to 9; three in a row of one digit would come out nearly the same
DRAWINGS = ROUNDS * CLASSES
PROMPT_SIZE = 104


class Phase(Enum):
    READY = auto()
    DRAWING = auto()
    MEASURING = auto()


class GuideFigure(Figure):
    """What to do now, above the thirty places that fill up."""

    ROOM = QSize(660, 400)

    def __init__(self, guide: Guide) -> None:
        super().__init__("The guided minute")
        self._guide = guide

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        guide, colours = self._guide, sketch.colours
        area = centred(area, self.ROOM.width() - 4, min(area.height(), 430))
        top, places = rows(area, [0, area.width() * ROUNDS / CLASSES], 12)
        if guide.phase is Phase.DRAWING:
            prompt, digit, count = rows(strip(top, 170), [24, 0, 20])
            sketch.write(prompt, "On the pad, draw", size=LARGE)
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
            is_next = guide.phase is Phase.DRAWING and number == len(guide.samples)
            sketch.block(place, faded(colours.accent, 0.15) if is_next else colours.track, 5)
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
    said = Signal(str)  # news for the user

    def __init__(
        self, ink: InkState, reading: ReadingState, saved: SamplesState, teacher: Teacher
    ) -> None:
        super().__init__()
        self._ink, self._reading, self._saved, self._teacher = ink, reading, saved, teacher
        self.phase = Phase.READY
        self.samples: list[Sample] = []
        self.trial: Trial | None = None
        self._history: list[Edit] = []
        self._is_saving = False
        self.figure = GuideFigure(self)
        self.start = controls.button("Start", "Draw each digit three times", self._start)
        self.next = controls.button("Next", "Save this drawing and go on (Enter)", self._next)
        self.back = controls.button(
            "Back", "Throw the last drawing away and do it again", self._back
        )
        self.stop = controls.button(
            "Stop", "Leave now; what you have drawn stays saved", self._stop
        )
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
        column(self, controls.caption(words), self.figure, buttons)
        reading.changed.connect(self._enable_next)
        teacher.changed.connect(self.figure.update)
        saved.erased.connect(self._on_erased)
        teacher.tried.connect(self._on_tried)
        self._show()

    @property
    def digit(self) -> int:
        return len(self.samples) % CLASSES

    @property
    def headline(self) -> tuple[str, str]:
        saved = f"Saved under Samples: {counted(len(self.samples), 'drawing')}."
        if self.phase is Phase.MEASURING:
            return (
                "Waiting for training to end…" if self._teacher.is_waiting else "Learning…",
                saved,
            )
        if self.samples:
            return "Stopped", saved
        return "Teach it your handwriting", "Draw each digit three times. It takes about a minute."

    def _show(self) -> None:
        is_drawing = self.phase is Phase.DRAWING
        for button in self.next, self.back, self.stop:
            button.setVisible(is_drawing)
        self.start.setVisible(not is_drawing)
        self.start.setEnabled(self.phase is not Phase.MEASURING)
        self.start.setText("Start again" if self.samples else "Start")
        self.back.setEnabled(bool(self.samples))
        self._enable_next()
        self._teacher.set_guiding(is_drawing and self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._teacher.set_guiding(False)

    def _enable_next(self) -> None:
        glyph = self._reading.glyph
        self.next.setEnabled(bool(self.phase is Phase.DRAWING and glyph and glyph.strokes))

    def _start(self) -> None:
        self.phase, self.samples, self.trial, self._history = Phase.DRAWING, [], None, []
        self._ink.set_mode(Mode.DIGIT)
        self._ink.clear()
        self._show()

    def _next(self) -> None:
        assert self._reading.glyph
        sample = Sample.of(self._reading.glyph, self.digit)
        if any(sample.id == earlier.id for earlier in self.samples):
            self.said.emit("That drawing is saved already; please draw a new one.")
        elif not self._is_saving:
            task = self._saved.edit(Edit([sample]), self._history)
            self._wait_for(task, [*self.samples, sample])

    def _back(self) -> None:
        if not self._is_saving:
            self._wait_for(self._saved.undo(self._history), self.samples[:-1])

    def _wait_for(self, task: Task, samples: list[Sample]) -> None:
        """The prompt moves on only once the change is safe, so a failed save is asked again."""
        self._is_saving = True
        self._ink.clear()  # now, since a slow disk must not wipe the next drawing's start
        task.finished.connect(partial(self._move_to, samples))
        task.ended.connect(self._on_save_ended)

    def _on_save_ended(self) -> None:
        self._is_saving = False

    def _move_to(self, samples: list[Sample], _: object) -> None:
        self.samples = samples
        if len(samples) == DRAWINGS:
            self.phase = Phase.MEASURING
            self._teacher.teach(trial=samples)
        self._show()

    def _stop(self) -> None:
        self.phase = Phase.READY
        self._show()

    def _on_erased(self) -> None:
        self.phase, self.samples, self.trial, self._history = Phase.READY, [], None, []
        self._show()

    def _on_tried(self, trial: Trial | None) -> None:
        self.phase, self.trial = Phase.READY, trial
        self._show()
