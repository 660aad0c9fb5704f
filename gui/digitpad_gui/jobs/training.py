"""One training run at a time, off the GUI thread, and the story of the last one."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.progress import PREPARING, Note, Progress
from digitpad.model.card import Card
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EpochReport, LossReport, Point
from digitpad.training.events import Began, Event, Finished
from digitpad.training.ingredients import learned_from
from digitpad.training.presets import describe
from digitpad_gui.base.late_imports import has_torch
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.storage import Storage

REPLOT_MS = 150  # a small data set can end hundreds of epochs a second


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    data: Path | None = None  # MNIST, if there is none
    use_samples: bool = True


class Trainer(QObject):
    began = Signal()
    progressed = Signal()
    curves_changed = Signal()
    logged = Signal(str)
    warned = Signal(str)
    ended = Signal()
    busy_changed = Signal(bool)
    trained = Signal(str, object)  # the ID of the model that is now active, and the Model

    def __init__(self, storage: Storage, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self._storage, self._model, self._tasks = storage, model, tasks
        self.progress = PREPARING
        self.run: Card | None = None  # what is known of the last run, until another model is chosen
        self.kept = False  # whether that run gave a model
        self.is_in_use = False  # whether that model was good enough to become the active one
        self.failure = ""
        self._task: Task | None = None
        self._replot = QTimer(self, singleShot=True, interval=REPLOT_MS)
        self._replot.timeout.connect(self.curves_changed)
        model.changed.connect(self._forget_run)

    @property
    def is_training(self) -> bool:
        return self._task is not None

    @property
    def card(self) -> Card:
        """The run to show: the last one, or else the one that made the active model."""
        return self.run or self._model.card

    def start(self, plan: Plan) -> None:
        recipe, device = plan.recipe, self._model.device
        library, store = self._storage
        if self.is_training:
            return

        def work() -> Generator[Event]:
            from digitpad.training.runs import train_and_keep  # imports torch

            yield from train_and_keep(
                recipe,
                library=library,
                store=store,
                data=plan.data,
                device=device,
                use_samples=plan.use_samples,
            )

        self.run = Card(
            describe(recipe),
            "",
            recipe,
            accuracy=0,
            test_set="",
            temperature=1,
            seconds=0,
            device="",
        )
        self.progress, self.kept, self.failure = PREPARING, False, ""
        self._task = self._tasks.start(work, trains=True, on_failure=self._on_failure)
        self._task.yielded.connect(self._on_event)
        self._task.ended.connect(self._end)
        self.busy_changed.emit(True)
        self.began.emit()
        self.curves_changed.emit()

    def stop(self) -> Task | None:
        """Gives the task that is stopping, for whoever must wait for it."""
        task = self._task
        if task and not has_torch():  # an import cannot be stopped, but nobody need wait for it
            task.ended.disconnect(self._end)
            task.abandon()
            self._end()
        elif task:
            task.stop()
        return task

    def _on_event(self, event: Event) -> None:
        assert self.run
        match event:
            case Progress():
                self.progress = event
                self.progressed.emit()
                return
            case Note():
                self.logged.emit(event.text)
                if event.is_warning:
                    self.warned.emit(event.text)
                return
            case Began():
                self.logged.emit(learned_from(event.run.card))
                return
            case Point():
                return
            case LossReport():
                self.run = replace(self.run, reports=(*self.run.reports, event))
            case EpochReport():
                self.run = replace(self.run, epochs=(*self.run.epochs, event))
            case Finished():
                assert event.model_id
                self.run, self.kept, self.is_in_use = event.model.card, True, event.is_active
                if event.is_active:
                    self.trained.emit(event.model_id, event.model)
        self.logged.emit(str(event))
        if not self._replot.isActive():
            self._replot.start()

    def _on_failure(self, message: str) -> None:
        self.failure = message

    def _end(self) -> None:
        self._task = None
        self.busy_changed.emit(False)
        self.curves_changed.emit()
        self.ended.emit()

    def _forget_run(self) -> None:
        card = self._model.card
        # The library may give the run's own model another name.
        is_its_model = self.run and (card.created, card.epochs) == (
            self.run.created,
            self.run.epochs,
        )
        if not (self._task or is_its_model):
            self.run, self.kept, self.failure = None, False, ""
            self.curves_changed.emit()
