"""The user's saved samples. The store is used off the GUI thread, one change at a time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from digitpad.store.personal import (
    Forgotten,
    SampleStatus,
    forget,
    holders,
    sample_status,
    unchecked,
)
from digitpad.store.samples import Sample, SampleStore
from digitpad_gui.base.tasks import SerialQueue, Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.storage import Storage


@dataclass(frozen=True)
class Edit:
    """A change to the saved samples. What undoes one is another."""

    keep: Sequence[Sample] = ()  # added, or given a new label
    drop: Sequence[Sample] = ()

    def apply(self, store: SampleStore) -> Edit:
        before = {sample.id: sample for sample in store.all()}
        if self.keep:
            store.add(self.keep)
        if self.drop:
            store.delete(sample.id for sample in self.drop)
        return Edit(
            keep=[before[s.id] for s in (*self.keep, *self.drop) if s.id in before],
            drop=[sample for sample in self.keep if sample.id not in before],
        )


@dataclass(frozen=True)
class Saved:
    samples: list[Sample]
    damaged: int  # rows that are left out
    status: SampleStatus  # of the model in use


class SamplesState(QObject):
    changed = Signal()
    outdated = Signal()  # what `read` gave, since the samples or the model have changed
    erased = Signal()  # whoever remembers ink, to undo or to show it, must now let go of it

    def __init__(self, storage: Storage, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self.store = storage.samples
        self._library, self._model, self._queue = storage.library, model, SerialQueue(tasks)
        model.changed.connect(self.outdated)
        self.changed.connect(self.outdated)

    def read(self) -> Task:
        """It finishes with `Saved`."""
        model = self._model.recognizer.model

        def work() -> Saved:
            samples, damaged = self.store.read()
            return Saved(samples, damaged, sample_status(self._library, model, samples))

        return self._queue.put(work)

    def find_holders(self) -> Task:
        """It finishes with the entries of the models that have learned from the samples,
        and those of the models that could not be checked.
        """
        library = self._library
        return self._queue.put(lambda: (holders(library, self.store), unchecked(library)))

    def edit(self, edit: Edit, history: list[Edit]) -> Task:
        """Make a change, and add what undoes it to `history`."""
        return self._change(lambda: history.append(edit.apply(self.store)))

    def undo(self, history: list[Edit]) -> Task:
        def work() -> None:
            if history:
                history[-1].apply(self.store)
                history.pop()

        return self._change(work)

    def erase(self, model_ids: Collection[str], learners: Collection[Task]) -> Task:
        """Erase all, and delete these models, once `learners` can no longer save another."""

        def work() -> Forgotten:
            for learner in learners:
                learner.wait()
            return forget(self._library, self.store, model_ids)

        task = self._queue.put(work)
        task.ended.connect(self.erased)
        task.ended.connect(self.changed)
        return task

    def _change(self, work: Callable[[], None]) -> Task:
        task = self._queue.put(work)
        task.finished.connect(self.changed)
        return task
