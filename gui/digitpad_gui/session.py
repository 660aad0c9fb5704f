"""The state of one window. Widgets show it and ask it for changes; they keep none of their own.

desk (the ink) + shelf (the model) + switches -> reading -> the selected digit -> every view
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from digitpad.ink.framing import Frames, frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.pointing import box_at, middle
from digitpad.ink.strokes import bounding_box
from digitpad.model.modelfile import Model
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Digit, Reading
from digitpad.store.library import BUILT_IN, Entry, Library
from digitpad_gui.desk import Desk, Mode
from digitpad_gui.drawing import PAGE_SIZE
from digitpad_gui.shelf import Shelf, Snapshot
from digitpad_gui.workers import Task, set_torch_threads

if TYPE_CHECKING:
    from digitpad.recognizer import NumberReader, Recognizer


@dataclass(frozen=True)
class Switches:
    """The steps before the network, which a lesson can turn off to watch the answer break."""

    scale: bool = True
    centre: bool = True
    normalize: bool = True


class Session(QObject):
    digit_changed = Signal()
    model_changed = Signal()
    library_changed = Signal()  # `entries` is new
    switches_changed = Signal()
    training_changed = Signal()
    verdict_due = Signal()  # the pen has come to rest; the digit itself is the same
    explain_requested = Signal()
    single_digit_requested = Signal()
    notified = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.library = Library()
        self.entries: list[Entry] = []  # the library's models, read off the GUI thread
        self.recognizer: Recognizer | None = None  # until torch has loaded
        self.model_id = BUILT_IN
        self.device = "auto"  # the user's choice, as core's functions take it
        self.switches = Switches()
        self.is_training = False
        self.reading = Reading("", [])  # all the ink in view, as read under the switches
        self.selected = 0
        self._glyphs: list[Glyph] = []  # the same ink, properly framed
        self._numbers: NumberReader | None = None
        self._tasks: set[Task] = set()
        self._is_closed = False
        self._waiting: list[Callable[[], object]] = []
        self._notice = ""

        self.desk = Desk()
        self.desk.changed.connect(self._read)
        self.desk.pointed.connect(self._reselect)
        self.single_digit_requested.connect(self._go_to_single_digit)
        self.shelf = Shelf(self.library, self.start)
        self.shelf.seen.connect(self._follow)
        self.shelf.failed.connect(self._on_shelf_failure)

    @property
    def digit(self) -> Digit | None:
        """The selected digit, as read under the switches."""
        return self.reading.digits[self.selected] if self.reading.digits else None

    @property
    def glyph(self) -> Glyph | None:
        """The selected ink, properly framed whatever the switches: this is what gets saved."""
        return self._glyphs[self.selected] if self._glyphs else None

    @property
    def verdict(self) -> Verdict | None:
        return self.verdict_of(self.digit) if self.digit else None

    @property
    def true_label(self) -> int | None:
        return self.desk.specimen.label if self.desk.specimen else None

    @property
    def entry(self) -> Entry | None:
        """The active model's."""
        return next((entry for entry in self.entries if entry.id == self.model_id), None)

    @property
    def newest_first(self) -> list[Entry]:
        """The entries, with the built-in model staying on top."""
        return self.entries[:1] + self.entries[:0:-1]

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def verdict_of(self, digit: Digit) -> Verdict | None:
        """None for the digit that is being written, whose verdict would flicker."""
        return None if digit is self.digit and self.desk.is_writing else digit.verdict

    def load(self) -> None:
        """Import torch and open the active model, in the background."""
        self.shelf.look()
        self.shelf.watch.start()

    def when_ready(self, action: Callable[[], object]) -> None:
        """Do something now, or as soon as there is a recognizer."""
        if self.recognizer:
            action()
        else:
            self._waiting.append(action)

    def adopt(self, model_id: str, model: Model) -> None:
        """A worker has made this the library's active model: read the ink again with it."""
        self._use(model_id, self.shelf.adopt(model))

    def set_training(self, is_training: bool) -> None:
        self.is_training = is_training
        self.training_changed.emit()

    def set_switches(self, switches: Switches) -> None:
        self.switches = switches
        self._read()
        self.switches_changed.emit()

    def show_frame(self, frame: Frames, label: int | None = None) -> None:
        """Put a test digit in place of the drawing, until the user draws again."""
        self.desk.show_frame(frame, label)

    def select(self, index: int) -> None:
        if 0 <= index < len(self._glyphs):
            self.desk.point_at(middle(self._glyphs[index].box))

    def clear(self) -> None:
        self.desk.clear()

    def notify(self, text: str, error: bool = False) -> None:
        self.notified.emit(text, error)

    def complain(self, message: str) -> None:
        self.notify(message, error=True)

    def start(self, task: Task) -> Task:
        """Run a task, and keep it until it ends so that closing can stop it and wait."""
        if not self._is_closed:
            self._tasks.add(task)
            task.ended.connect(self._forget_ended)
            task.start()
        return task

    def close(self) -> None:
        self._is_closed = True
        self.shelf.watch.stop()
        for task in self._tasks:
            task.abandon()
        for task in self._tasks:
            task.wait()

    def _forget_ended(self) -> None:
        self._tasks = {task for task in self._tasks if task.running}

    def _go_to_single_digit(self) -> None:
        self.desk.set_mode(Mode.DIGIT)

    def _follow(self, snapshot: Snapshot) -> None:
        self.entries, self.device = snapshot.entries, snapshot.device
        if snapshot.notice and snapshot.notice != self._notice:
            self.complain(snapshot.notice)
        self._notice = snapshot.notice
        if snapshot.recognizer is not self.recognizer or snapshot.model_id != self.model_id:
            self._use(snapshot.model_id, snapshot.recognizer)
        self.library_changed.emit()

    def _on_shelf_failure(self, message: str) -> None:
        self.complain(message)
        self.library_changed.emit()  # so that a picker goes back to what is really in use

    def _use(self, model_id: str, recognizer: Recognizer) -> None:
        set_torch_threads(all_cores=False)
        self.model_id, self.recognizer = model_id, recognizer
        self._numbers = recognizer.number_reader()
        self._read()
        self.model_changed.emit()
        while self._waiting:
            self._waiting.pop(0)()

    def _read(self) -> None:
        desk, recognizer = self.desk, self.recognizer
        strokes = desk.drawing.strokes if desk.drawing else ()
        digits: list[Digit] = []
        if desk.specimen:
            self._glyphs = [desk.specimen.glyph]
        elif desk.page:
            self._glyphs = desk.page.glyphs
        elif strokes and desk.mode is Mode.DIGIT:
            self._glyphs = [Glyph(frame_strokes([strokes])[0], bounding_box(strokes), strokes)]
        else:
            digits = self._numbers.read(strokes).digits if strokes and self._numbers else []
            self._glyphs = [digit.glyph for digit in digits]
        if recognizer and not (digits and self.switches == Switches()):
            glyphs = [self._under_switches(glyph) for glyph in self._glyphs]
            digits = recognizer.classify(glyphs, normalized=self.switches.normalize)
        self.reading = Reading(desk.mode.value, digits)
        self.selected = self._nearest_to_focus()
        self.digit_changed.emit()

    def _under_switches(self, glyph: Glyph) -> Glyph:
        scale, centre = self.switches.scale, self.switches.centre
        if (scale and centre) or not glyph.strokes:
            return glyph
        # On the wide pad, each digit is taken to stand on a square pad of its own.
        left = 0 if self.desk.mode is Mode.DIGIT else middle(glyph.box)[0] - PAGE_SIZE / 2
        page = (left, 0, PAGE_SIZE, PAGE_SIZE)
        frames = frame_strokes([glyph.strokes], scale=scale, centre=centre, page=page)
        return replace(glyph, frame=frames[0])

    def _reselect(self) -> None:
        before, self.selected = self.selected, self._nearest_to_focus()
        (self.verdict_due if self.selected == before else self.digit_changed).emit()

    def _nearest_to_focus(self) -> int:
        if self.desk.focus is None or len(self._glyphs) < 2:
            return 0
        return box_at([glyph.box for glyph in self._glyphs], self.desk.focus) or 0
