"""The state of one window. Widgets show it and ask it for changes; they keep none of their own."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from digitpad.ink.framing import SIZE, Frames, frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.strokes import bounding_box
from digitpad.library import BUILT_IN, Entry, Library
from digitpad.network.modelfile import Model
from digitpad.reading import Digit
from digitpad_gui.drawing import PAGE, Drawing
from digitpad_gui.workers import Task, set_torch_threads

if TYPE_CHECKING:
    from digitpad.recognizer import Recognizer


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
    explain_requested = Signal()
    single_digit_requested = Signal()
    notified = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.library = Library()
        self.entries: list[Entry] = []  # the library's models, read off the GUI thread
        self.recognizer: Recognizer | None = None
        self.model_id = BUILT_IN
        self.device = "auto"  # the user's choice, as core's functions take it
        self.switches = Switches()
        self.is_training = False
        self.drawing = Drawing()
        self.digit: Digit | None = None  # the selected digit, as read under the switches
        self.glyph: Glyph | None = None  # the same ink, properly framed
        self.true_label: int | None = None
        self._tasks: set[Task] = set()
        self.drawing.changed.connect(self._frame_drawing)

    def load(self) -> None:
        def work() -> tuple[str, Model, str]:
            set_torch_threads(all_cores=False)
            self.entries = self.library.entries()
            return self.library.load_active()

        task = Task(work)
        task.finished.connect(lambda result: self.adopt(*result[:2]))
        self.start(task)

    def adopt(self, model_id: str, model: Model) -> None:
        """A worker has made this the library's active model: read the ink again with it."""
        from digitpad.recognizer import Recognizer

        self.recognizer, self.model_id = Recognizer(model, self.device), model_id
        self.entries = self.library.entries()
        self._read()
        self.model_changed.emit()
        self.library_changed.emit()

    def set_switches(self, switches: Switches) -> None:
        self.switches = switches
        self._read()
        self.switches_changed.emit()

    def show_frame(self, frame: Frames, label: int | None = None) -> None:
        """Put a test digit in place of the drawing, until the user draws again."""
        self.glyph, self.true_label = Glyph(frame, (0, 0, SIZE, SIZE)), label
        self._read()

    def clear(self) -> None:
        self.drawing.clear()
        self._frame_drawing()

    def notify(self, text: str, error: bool = False) -> None:
        self.notified.emit(text, error)

    def start(self, task: Task) -> Task:
        """Run a task, and keep it until it ends so that closing can stop it and wait."""
        self._tasks.add(task)
        task.ended.connect(self._forget_ended)
        task.start()
        return task

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    def close(self) -> None:
        for task in self._tasks:
            task.abandon()
        for task in self._tasks:
            task.wait()

    def _forget_ended(self) -> None:
        self._tasks = {task for task in self._tasks if task.running}

    def _frame_drawing(self) -> None:
        strokes = self.drawing.strokes
        self.true_label = None
        self.glyph = (
            Glyph(frame_strokes([strokes])[0], bounding_box(strokes), strokes) if strokes else None
        )
        self._read()

    def _read(self) -> None:
        glyph, on = self.glyph, self.switches
        self.digit = None
        if glyph and self.recognizer:
            if glyph.strokes and not (on.scale and on.centre):
                frames = frame_strokes([glyph.strokes], scale=on.scale, centre=on.centre, page=PAGE)
                glyph = replace(glyph, frame=frames[0])
            self.digit = self.recognizer.classify([glyph], normalized=on.normalize)[0]
        self.digit_changed.emit()
