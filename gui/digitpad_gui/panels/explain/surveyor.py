"""Runs labelled examples through the model on a worker, for the Neurons and Map pages."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.language import tr
from digitpad.data.own_data import examples_for
from digitpad.explain.survey import Survey, thinned
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad.store.samples import SampleStore
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.base.text import capitalized
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.training_data import TrainingData

RESTS = 3  # times as long as a survey took, before the next: a run must keep most of the machine
LONGEST_REST = 1.0  # seconds


class Surveyor(QObject):
    """One survey at a time, always of the newest model, and only when a page in view asks.

    Digits are MNIST's test set. Other classes are the test part of the data that is chosen for
    training, or else the user's drawings of them.
    """

    changed = Signal()

    def __init__(
        self, reading: ReadingState, data: TrainingData, store: SampleStore, tasks: Tasks
    ) -> None:
        super().__init__()
        self._reading, self._data, self._store, self._tasks = reading, data, store, tasks
        self._survey: Survey | None = None
        self._asked: Model | None = None
        self._task: Task | None = None  # until the rest after it is over
        self._failure = ""
        self.is_of_drawings = False
        for signal in data.changed, data.samples.changed:
            signal.connect(self._forget_own_examples)

    @property
    def _model(self) -> Model:
        return self._reading.switched.model

    @property
    def survey(self) -> Survey | None:
        """It may be a step or two behind a model in training, but it is of the same network."""
        survey = self._survey
        return survey if survey and _shape(survey.model.card) == _shape(self._model.card) else None

    @property
    def is_current(self) -> bool:
        return bool(self._survey and self._survey.model is self._model)

    @property
    def excuse(self) -> str:
        """What to say in place of a survey."""
        return self._failure or tr("Reading the examples…")

    def catch_up(self) -> None:
        model, source = self._model, self._data.source
        if self._task or model is self._asked:
            return
        self._asked, started = model, time.perf_counter()
        at_hand = self.survey.examples if self.survey else None
        if at_hand is None:
            is_drawn = bool(source and source.drawn)
            at_hand = None if is_drawn else self._data.test_set(model.card.class_names)
            self.is_of_drawings = not (at_hand or model.card.reads_digits)

        def work() -> Survey | None:
            examples = at_hand or examples_for(model.card, self._store)
            return Survey(model, thinned(examples)) if len(examples) else None

        def rest() -> None:
            seconds = min(RESTS * (time.perf_counter() - started), LONGEST_REST)
            QTimer.singleShot(round(1000 * seconds), self, self._wake)

        self._task = self._tasks.start(work, on_failure=self._fail)
        self._task.finished.connect(self._take)
        self._task.ended.connect(rest)

    def _take(self, survey: Survey | None) -> None:
        self._survey, self._failure = survey, ""
        if survey is None:
            self._failure = tr(
                "This needs examples of the classes. Choose their data under Training."
            )
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._survey, self._failure = None, capitalized(message)
        self.changed.emit()

    def _wake(self) -> None:
        self._task = None
        if self._asked is not self._model:
            self.changed.emit()

    def _forget_own_examples(self) -> None:
        """A drawing that has been deleted must not stay on the map."""
        if self._asked and not self._asked.card.reads_digits:
            if self._task:
                self._task.abandon()
            self._survey, self._asked, self._failure = None, None, ""
            self.changed.emit()


def _shape(card: Card) -> tuple[object, ...]:
    return card.recipe.sizes, card.class_names
