"""The data that the next run will learn from, and what a first look found in it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from digitpad.data.datasets import Examples
from digitpad.data.named_sets import is_at_hand
from digitpad.data.preview import Preview, preview
from digitpad.data.sources import DataSource
from digitpad.model.class_names import Names
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.state.loading_notes import LoadingNotes
from digitpad_gui.state.samples import SamplesState


class TrainingData(QObject):
    chosen = Signal()  # another source
    changed = Signal()  # that, or more is known of it

    def __init__(self, samples: SamplesState, tasks: Tasks) -> None:
        super().__init__()
        self.source: DataSource | None = None  # MNIST, if there is none
        self.preview: Preview | None = None
        self.problem = ""
        self.notes = LoadingNotes()
        self.samples, self._tasks = samples, tasks
        self._task: Task | None = None
        samples.changed.connect(self._on_samples_changed)
        samples.moved.connect(self._on_set_moved)

    @property
    def is_loading(self) -> bool:
        return self._task is not None

    @property
    def can_download(self) -> bool:
        source = self.source
        if not (source and source.named and self.problem):
            return False
        return not is_at_hand(source.named, source.path)

    def test_set(self, class_names: Names) -> Examples | None:
        """What a run on this data is tested on, if it has these classes of its own."""
        test = self.preview.test if self.preview else None
        return test if test and class_names and test.class_names == class_names else None

    def use(self, source: DataSource | None) -> None:
        # The wish to download is for this once, and never for a later run.
        self.source, self.preview = source and replace(source, download=False), None
        self._look_at(source)
        self.chosen.emit()

    def follow_set(self, names: Names) -> None:
        """Whoever turns to their own classes and presses Train means those, and not MNIST."""
        if names:
            self.use(DataSource(drawn=names))
        elif self.source and self.source.drawn:
            self.use(None)

    def _look_at(self, source: DataSource | None) -> None:
        if self._task:
            self._task.abandon()
        self._task, self.problem, self.notes = None, "", LoadingNotes()
        if source:
            work = partial(preview, source)
            self._task = self._tasks.start(work, trains=bool(source.named), on_failure=self._fail)
            self._task.yielded.connect(self._on_event)
            self._task.finished.connect(self._finish)
        self.changed.emit()

    def _on_event(self, event: object) -> None:
        if self.notes.take(event):
            self.changed.emit()

    def _finish(self, found: Preview) -> None:
        self._task, self.preview = None, found
        self.changed.emit()

    def _fail(self, problem: str) -> None:
        self._task, self.preview, self.problem = None, None, problem
        self.changed.emit()

    def _on_samples_changed(self) -> None:
        if self.source and self.source.drawn:
            self._look_at(self.source)

    def _on_set_moved(self, old: Names, new: Names) -> None:
        if self.source and self.source.drawn and set(self.source.drawn) == set(old):
            self.use(DataSource(drawn=new) if new else None)
