"""The user's saved samples. The store is used off the GUI thread, one change at a time."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from digitpad.model.class_names import Names
from digitpad.store.class_sets import change_classes, delete_set
from digitpad.store.personal import (
    Forgotten,
    SampleStatus,
    forget,
    holders,
    sample_status,
    unchecked,
)
from digitpad.store.samples import Sample, SampleStore
from digitpad.store.set_folders import save_set, set_folder
from digitpad_gui.base.tasks import SerialQueue, Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.storage import Storage


@dataclass(frozen=True)
class Edit:
    """A change to the saved samples. What undoes one is another."""

    keep: Sequence[Sample] = ()  # added, or given a new label
    drop: Sequence[Sample] = ()
    class_names: Names = ()  # of their set; none for the digits

    def apply(self, store: SampleStore) -> Edit:
        store = store.of(self.class_names)
        before = {sample.id: sample for sample in store.all()}
        if self.keep:
            store.add(self.keep)
        if self.drop:
            store.delete(sample.id for sample in self.drop)
        return Edit(
            keep=[before[s.id] for s in (*self.keep, *self.drop) if s.id in before],
            drop=[sample for sample in self.keep if sample.id not in before],
            class_names=self.class_names,
        )


@dataclass(frozen=True)
class Saved:
    samples: list[Sample]
    damaged: int  # rows that are left out
    status: SampleStatus | None  # of the model in use, if it has these classes


class SamplesState(QObject):
    changed = Signal()
    outdated = Signal()  # what `read` gave, since the samples or the model have changed
    erased = Signal()  # whoever remembers ink, to undo or to show it, must now let go of it
    shown_changed = Signal()  # `class_names` is another set's
    sets_changed = Signal()
    chosen = Signal(object)  # the user has turned to the set of these names
    created = Signal()  # the set that is shown is a new one
    moved = Signal(object, object)  # a set's names, and its new ones, or none if it was deleted

    def __init__(self, storage: Storage, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self.store = storage.samples  # the digits'
        self.sets: list[Names] = []
        # The set that is shown. It follows the model, until the user turns to another.
        self.class_names = self._model_names = model.card.class_names
        self._library, self._model, self._queue = storage.library, model, SerialQueue(tasks)
        model.changed.connect(self._follow_model)
        for signal in model.changed, self.changed, self.shown_changed:
            signal.connect(self.outdated)
        self.changed.connect(self.list_sets)
        self.list_sets()

    @property
    def shown(self) -> SampleStore:
        return self.store.of(self.class_names)

    def read(self) -> Task:
        """It finishes with `Saved`, of the set that is shown."""
        model, store = self._model.recognizer.model, self.shown

        def work() -> Saved:
            samples, damaged = store.read()
            is_its = model.card.class_names == store.class_names
            status = sample_status(self._library, model, samples) if is_its else None
            return Saved(samples, damaged, status)

        return self._queue.put(work)

    def list_sets(self) -> None:
        task = self._queue.put(lambda: [each.class_names for each in self.store.every()[1:]])
        task.finished.connect(self._on_listed)

    def choose(self, names: Names) -> None:
        self._show(names)
        self.chosen.emit(self.class_names)

    def create_set(self, names: Names) -> None:
        task = self._change(lambda: save_set(names))
        task.finished.connect(lambda: self.choose(names))
        task.finished.connect(self.created)

    def change_set(self, names: Names) -> None:
        """Rename the classes that are shown, or add to them."""
        store = self.shown
        task = self._change(lambda: change_classes(store, names))
        task.finished.connect(lambda: self._on_moved(store.class_names, names))

    def delete_set(self, names: Names) -> None:
        task = self._change(lambda: delete_set(set_folder(names)))
        task.finished.connect(lambda: self._on_moved(names, ()))

    def _on_moved(self, old: Names, new: Names) -> None:
        self.erased.emit()  # an undo would bring the old set back
        self._show(new)
        self.moved.emit(old, new)

    def _on_listed(self, sets: list[Names]) -> None:
        if sets != self.sets:
            self.sets = sets
            self.sets_changed.emit()

    def _follow_model(self) -> None:
        if self._model.card.class_names != self._model_names:
            self._model_names = self._model.card.class_names
            self._show(self._model_names)

    def _show(self, names: Names) -> None:
        # In the model's order, so that a label means the same to both.
        names = self._model_names if set(names) == set(self._model_names) else names
        if names != self.class_names:
            self.class_names = names
            self.shown_changed.emit()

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
        task.ended.connect(lambda: self._on_moved(self.class_names, ()))
        task.ended.connect(self.changed)
        return task

    def _change(self, work: Callable[[], object]) -> Task:
        task = self._queue.put(work)
        task.finished.connect(self.changed)
        return task
