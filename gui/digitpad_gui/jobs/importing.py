"""Brings labelled drawings from files or a folder into the user's samples."""

from collections.abc import Generator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.base.progress import Report
from digitpad.data.datasets import Examples
from digitpad.data.labels import merged, placed
from digitpad.data.own_data import load_examples
from digitpad.data.sources import DataSource
from digitpad.model.class_names import Names, listing
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.state.loading_notes import LoadingNotes
from digitpad_gui.state.samples import Edit, SamplesState


def _load(paths: list[Path], shown: Names) -> Generator[Report, None, Examples]:
    parts = []
    for path in paths:
        parts.append((yield from load_examples(DataSource(path))))
    return placed(merged(parts), shown)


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

    def start(self, paths: list[Path], history: list[Edit]) -> None:
        """What undoes the import is added to `history`. Other classes go to a set of their own."""
        notes, shown = LoadingNotes(), self._samples.class_names

        def keep(examples: Examples) -> None:
            names = examples.class_names
            news = [trn("Imported {count} sample.", "Imported {count:,} samples.", len(examples))]
            if names != shown:
                self._samples.choose(names)
                kept = tr("They are kept apart, as the set of {names}.", names=listing(names))
                news.append(kept if names else tr("They are kept with your digits."))
            text = joined_sentences(*news, notes.summary, *notes.failures[:1])
            saving = self._samples.edit(Edit(examples.samples(), class_names=names), history)
            saving.finished.connect(lambda: self.ended.emit(text, bool(notes.failures)))

        task = self._tasks.start(partial(_load, paths, shown))
        task.yielded.connect(lambda event: notes.take(event))
        task.finished.connect(keep)
        task.ended.connect(partial(self._count, -1))
        self._count(1)

    def _count(self, change: int) -> None:
        self._running += change
        self.changed.emit()
