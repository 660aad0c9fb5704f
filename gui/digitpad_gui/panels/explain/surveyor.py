"""Runs the test examples through the model on a worker, for the Neurons and Map pages."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.language import tr
from digitpad.data.datasets import Examples
from digitpad.explain.survey import Survey, thinned
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.base.text import capitalized
from digitpad_gui.state.reading import ReadingState

RESTS = 3  # times as long as a survey took, before the next: a run must keep most of the machine


class Surveyor(QObject):
    """One survey at a time, always of the newest model, and only when a page in view asks."""

    changed = Signal()

    def __init__(
        self,
        reading: ReadingState,
        examples_for: Callable[[Card], Examples],
        tasks: Tasks,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._reading, self._examples_for, self._tasks = reading, examples_for, tasks
        self._survey: Survey | None = None
        self._asked: Model | None = None
        self._is_busy, self._failure = False, ""

    @property
    def survey(self) -> Survey | None:
        """It may be a step or two behind a model in training, but it is of the same network."""
        survey, card = self._survey, self._reading.switched.model.card
        return survey if survey and _network(survey.model.card) == _network(card) else None

    @property
    def is_current(self) -> bool:
        return bool(self._survey and self._survey.model is self._reading.switched.model)

    @property
    def excuse(self) -> str:
        """What to say in place of a survey."""
        return self._failure or tr("Reading the test examples…")

    def catch_up(self) -> None:
        model, last = self._reading.switched.model, self._survey
        if self._is_busy or model is self._asked:
            return
        self._asked, self._is_busy, self._failure = model, True, ""
        is_same_set = last and model.card.reads_digits and last.model.card.reads_digits
        started = time.perf_counter()

        def work() -> Survey | None:
            examples = last.examples if last and is_same_set else self._examples_for(model.card)
            return Survey(model, thinned(examples)) if len(examples) else None

        def rest() -> None:
            milliseconds = round(1000 * min(RESTS * (time.perf_counter() - started), 1))
            QTimer.singleShot(milliseconds, self, self._wake)

        task = self._tasks.start(work, on_failure=self._fail)
        task.finished.connect(self._take)
        task.ended.connect(rest)

    def _take(self, survey: Survey | None) -> None:
        self._survey = survey
        self._failure = "" if survey else tr("There are no examples of this model’s classes here.")
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._survey, self._failure = None, capitalized(message)
        self.changed.emit()

    def _wake(self) -> None:
        self._is_busy = False
        if self._asked is not self._reading.switched.model:
            self.changed.emit()


def _network(card: Card) -> tuple[object, ...]:
    return card.recipe.sizes, card.labels
