"""The window's view of the library, kept true whoever changes the files."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.ink.framing import SIZE
from digitpad.model.modelfile import Model
from digitpad.store.library import Entry, Library
from digitpad.store.settings import settings_path
from digitpad_gui.workers import Task, set_torch_threads

if TYPE_CHECKING:
    from digitpad.recognizer import Recognizer

# Two `stat` calls a second. Unlike a file watcher, they also work before the folder exists, and
# on the network drives that classrooms use.
WATCH_MS = 1000

Change = Callable[[], object]  # runs on a worker


@dataclass(frozen=True)
class Snapshot:
    entries: list[Entry]
    model_id: str
    recognizer: Recognizer
    device: str
    notice: str  # why the built-in model stands in for the active one, if it does


class Shelf(QObject):
    """Makes changes one at a time off the GUI thread, and looks at the library after each."""

    seen = Signal(object)  # a Snapshot
    failed = Signal(str)

    def __init__(self, library: Library, start: Callable[[Task], Task]) -> None:
        super().__init__()
        self._library, self._start = library, start
        self._queue: deque[Change] = deque()
        self._task: Task | None = None
        self._is_outdated = False
        self._device = "auto"
        self._recognizer: Recognizer | None = None
        self._stamps = self._read_stamps()
        self.watch = QTimer(self, interval=WATCH_MS)
        self.watch.timeout.connect(self._look_if_changed)

    def look(self) -> None:
        """Read the library again. A look that is under way may have missed the reason."""
        self._is_outdated = True
        self._queue_up(lambda: None)

    def adopt(self, model: Model) -> Recognizer:
        """A recognizer, at once, for a model that a worker has just made the active one."""
        recognizer = self._recognizer = _ready_recognizer(model, self._device)
        self.look()
        return recognizer

    def choose(self, model_id: str) -> None:
        self._queue_up(lambda: self._library.choose(model_id))

    def rename(self, model_id: str, name: str) -> None:
        self._queue_up(lambda: self._library.rename(model_id, name))

    def delete(self, model_ids: list[str]) -> None:
        def change() -> None:
            for model_id in model_ids:
                self._library.delete(model_id)

        self._queue_up(change)

    def open_file(self, path: Path) -> None:
        """Copy a model into the library, unless it is there already, and make it active."""

        def change() -> None:
            model = self._library.load(path)
            twins = [e for e in self._library.entries() if e.fingerprint == model.fingerprint]
            if twins:
                self._library.choose(twins[0].id)
            else:
                self._library.add(model)

        self._queue_up(change)

    def use_device(self, device: str) -> None:
        def change() -> None:
            self._recognizer = _ready_recognizer(self._library.load_active()[1], device)
            self._device = device

        self._queue_up(change)

    def _queue_up(self, change: Change) -> None:
        self._queue.append(change)
        if self._task is None:
            self._next()

    def _next(self) -> None:
        self._task, self._is_outdated = None, False
        if self._queue:
            change = self._queue.popleft()
            self._task = Task(lambda: self._snapshot_after(change))
            self._task.finished.connect(self._publish)
            self._task.failed.connect(self.failed)
            self._task.ended.connect(self._next)
            self._start(self._task)

    def _publish(self, snapshot: Snapshot) -> None:
        if not self._is_outdated:
            self.seen.emit(snapshot)

    def _snapshot_after(self, change: Change) -> Snapshot:
        change()
        self._stamps = self._read_stamps()
        model_id, model, notice = self._library.load_active()
        if self._recognizer is None or _identity(self._recognizer.model) != _identity(model):
            self._recognizer = _ready_recognizer(model, self._device)
        return Snapshot(self._library.entries(), model_id, self._recognizer, self._device, notice)

    def _look_if_changed(self) -> None:
        if self._task is None and (stamps := self._read_stamps()) != self._stamps:
            self._stamps = stamps
            self.look()

    def _read_stamps(self) -> dict[Path, int]:
        """Every write replaces a file, which also changes its folder's time."""
        stamps = {}
        for path in (self._library.folder, settings_path()):
            with suppress(OSError):
                stamps[path] = path.stat().st_mtime_ns
        return stamps


def _identity(model: Model) -> tuple[str, str]:
    return model.fingerprint, model.card.name


def _ready_recognizer(model: Model, device: str) -> Recognizer:
    """The first call imports torch, which takes seconds."""
    from digitpad.recognizer import Recognizer

    set_torch_threads(all_cores=False)
    recognizer = Recognizer(model, device)
    # A device's first sum is slow, and the pen should not be the one to wait for it.
    recognizer.probabilities(np.zeros((1, SIZE, SIZE), np.uint8))
    return recognizer
