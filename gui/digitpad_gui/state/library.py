"""The window's view of the library, kept true whoever changes the files."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.language import joined_sentences, tr
from digitpad.base.progress import Report, run_through
from digitpad.ink.framing import SIZE
from digitpad.model.assumptions import Assumptions
from digitpad.model.checkpoint_kind import is_checkpoint
from digitpad.model.modelfile import Model
from digitpad.recognizer import Recognizer
from digitpad.store.library import Entry, Library
from digitpad.store.settings import settings_path
from digitpad_gui.base.late_imports import import_torch
from digitpad_gui.base.tasks import SerialQueue, Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.model_list import ModelList

# Two `stat` calls a second. Unlike a file watcher, they also work before the folder exists, and
# on the network drives that classrooms use.
WATCH_MS = 1000


@dataclass(frozen=True)
class Snapshot:
    entries: list[Entry]
    model_id: str
    recognizer: Recognizer
    device: str
    notice: str  # why the built-in model stands in for the active one, if it does


class LibraryState(QObject):
    """Makes changes one at a time off the GUI thread, and looks at the library after each."""

    changed = Signal()  # `entries` and `rows` are new
    troubled = Signal(str)  # the active model cannot be used
    said = Signal(str)  # what was guessed of a checkpoint; any thread may send it

    def __init__(self, library: Library, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self.entries: list[Entry] = []  # from the first look on
        self.rows = ModelList()
        self._library, self._model, self._queue = library, model, SerialQueue(tasks)
        self._adoptions = 0
        self._notice = ""
        # The worker's own, which run ahead of the model in use while changes are queued.
        self._device, self._recognizer = model.device, model.recognizer
        self._stamps = self._read_stamps()
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._look_if_changed)
        self._watch.start()

    @property
    def entry_in_use(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == self._model.id), None)

    def look(self) -> None:
        self._change(lambda: None)

    def adopt(self, model_id: str, model: Model) -> None:
        """Use, at once, a model that a worker has just made the active one."""
        self._adoptions += 1
        self._recognizer = _ready_recognizer(model, self._model.device)
        self._model.use(model_id, self._recognizer)
        self.look()

    def choose(self, model_id: str) -> None:
        self._change(lambda: self._library.choose(model_id))

    def rename(self, model_id: str, name: str) -> None:
        self._change(lambda: self._library.rename(model_id, name))

    def delete(self, model_ids: list[str]) -> Task:
        def change() -> None:
            for model_id in model_ids:
                self._library.delete(model_id)

        return self._change(change)

    def open_file(self, path: Path) -> None:
        """Copy a model into the library, unless it is there already, and make it active."""

        def change() -> None:
            if not is_checkpoint(path):
                self._library.import_file(path)
                return
            import_torch()
            from digitpad.training.checkpoints import add_checkpoint

            self._tell(add_checkpoint(path, self._library))

        self._change(change)

    def reconsider(self, model_id: str, given: Assumptions) -> None:
        def change() -> None:
            import_torch()
            from digitpad.training.checkpoints import reconsider

            run_through(reconsider(model_id, self._library, given), self.said.emit)

        self._change(change)

    def _tell(self, adding: Generator[Report, None, Entry]) -> None:
        notes: list[str] = []
        run_through(adding, notes.append)
        self.said.emit(joined_sentences(*notes, tr("Model > Checkpoint settings changes that.")))

    def use_device(self, device: str) -> None:
        def change() -> None:
            if device not in ("auto", "cpu"):
                import_torch()
            self._recognizer = _ready_recognizer(self._recognizer.model, device)
            self._device = device

        self._change(change)

    def _change(self, change: Callable[[], object]) -> Task:
        task = self._queue.put(partial(self._snapshot_after, change))
        task.finished.connect(partial(self._follow, self._adoptions))
        task.failed.connect(self.changed)  # so that a picker goes back to what is really in use
        return task

    def _snapshot_after(self, change: Callable[[], object]) -> Snapshot:
        change()
        self._stamps = self._read_stamps()
        entries, (model_id, model, notice) = self._library.overview()
        known = self._recognizer.model
        if _identity(known) != _identity(model):
            self._recognizer = _ready_recognizer(model, self._device)
        return Snapshot(entries, model_id, self._recognizer, self._device, notice)

    def _follow(self, adoptions: int, snapshot: Snapshot) -> None:
        if adoptions != self._adoptions:  # it may show the model from before; another look follows
            return
        if snapshot.notice and snapshot.notice != self._notice:
            self.troubled.emit(snapshot.notice)
        self.entries, self._notice = snapshot.entries, snapshot.notice
        self.rows.show_entries(snapshot.entries, snapshot.model_id)
        self._model.device = snapshot.device
        self._model.use(snapshot.model_id, snapshot.recognizer)
        self.changed.emit()

    def _look_if_changed(self) -> None:
        if not self._queue.is_busy and (stamps := self._read_stamps()) != self._stamps:
            self._stamps = stamps
            self.look()

    def _read_stamps(self) -> dict[Path, int]:
        """Every write replaces a file, which also changes its folder's time."""
        stamps = {}
        for path in (self._library.folder, settings_path()):
            with suppress(OSError):
                stamps[path] = path.stat().st_mtime_ns
        return stamps


def _identity(model: Model) -> tuple[object, ...]:
    return model.fingerprint, model.card, model.path


def _ready_recognizer(model: Model, device: str) -> Recognizer:
    recognizer = Recognizer(model, device)
    # A device's first sum is slow, and the pen should not be the one to wait for it.
    recognizer.probabilities(np.zeros((1, SIZE, SIZE), np.uint8))
    return recognizer
