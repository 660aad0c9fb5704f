"""Forgets the user's writing: the saved ink, and the models that learned from it."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QObject, Signal

from digitpad.store.library import Entry
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.state.samples import SamplesState


class Forgetter(QObject):
    forgot = Signal(str)  # what was done, and what is left

    def __init__(self, samples: SamplesState, trainer: Trainer, teacher: Teacher) -> None:
        super().__init__()
        self._samples, self._trainer, self._teacher = samples, trainer, teacher

    def find_holders(self, then: Callable[[list[Entry], list[Entry]], object]) -> None:
        self._samples.find_holders().finished.connect(lambda found: then(*found))

    def forget(self, model_ids: Collection[str]) -> None:
        """What is learning now is stopped, or it would put the writing into a new model."""
        learners = [task for task in (self._teacher.stop(), self._trainer.stop()) if task]
        task = self._samples.erase(model_ids, learners)
        task.finished.connect(lambda forgotten: self.forgot.emit(forgotten.message))
