"""Brings labelled digits from a file or a folder into the user's samples."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.data.own_data import load_samples
from digitpad.store.samples import Sample
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.base.text import counted
from digitpad_gui.jobs.notes import LoadingNotes
from digitpad_gui.state.samples import Edit, SamplesState


class Importer(QObject):
    changed = Signal()
    ended = Signal(str, bool)  # news for the user, and whether anything was left out

    def __init__(self, samples: SamplesState, tasks: Tasks) -> None:
        super().__init__()
        self._samples, self._tasks = samples, tasks
        self._running = 0

    @property
    def is_busy(self) -> bool:
        return self._running > 0

    def start(self, path: Path, history: list[Edit]) -> None:
        """What undoes the import is added to `history`."""
        notes = LoadingNotes()

        def keep(samples: list[Sample]) -> None:
            news = f"Imported {counted(len(samples), 'sample')}. {notes.summary}"
            news = " ".join([news, *notes.failures[:1]]).strip()
            saving = self._samples.edit(Edit(keep=samples), history)
            saving.finished.connect(lambda: self.ended.emit(news, bool(notes.failures)))

        task = self._tasks.start(partial(load_samples, path))
        task.yielded.connect(lambda event: notes.take(event))
        task.finished.connect(keep)
        task.ended.connect(partial(self._count, -1))
        self._count(1)

    def _count(self, change: int) -> None:
        self._running += change
        self.changed.emit()
