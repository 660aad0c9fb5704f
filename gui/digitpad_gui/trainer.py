"""One training run at a time, off the GUI thread, and the story of the last one."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.progress import PREPARING, Note, Progress
from digitpad.model.card import Card, EpochReport, LossReport, Recipe
from digitpad.training.events import Event, Finished
from digitpad.training.presets import describe
from digitpad_gui.session import Session
from digitpad_gui.workers import Task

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

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.progress = PREPARING
        self.run: Card | None = None  # what is known of the last run, until another model is chosen
        self.kept = False  # whether that run gave a model
        self.failure = ""
        self._task: Task | None = None
        self._replot = QTimer(self, singleShot=True, interval=REPLOT_MS)
        self._replot.timeout.connect(self.curves_changed)
        session.model_changed.connect(self._forget_run)

    @property
    def card(self) -> Card | None:
        """The run to show: the last one, or else the one that made the active model."""
        recognizer = self.session.recognizer
        return self.run or (recognizer.model.card if recognizer else None)

    def start(self, plan: Plan) -> None:
        session, recipe, device = self.session, plan.recipe, self.session.device
        if session.is_training:
            return

        def work() -> Generator[Event]:
            from digitpad.training.runs import train_and_keep

            yield from train_and_keep(
                recipe, data=plan.data, device=device, use_samples=plan.use_samples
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
        self._task = Task(work, all_cores=True)
        self._task.yielded.connect(self._on_event)
        self._task.failed.connect(self._on_failure)
        self._task.ended.connect(self._end)
        session.set_training(True)
        self.began.emit()
        self.curves_changed.emit()
        session.when_ready(self._launch)

    def stop(self) -> None:
        if self._task and self._task.running:
            self._task.stop()
        elif self._task:  # it is still waiting for torch
            self._end()

    def _launch(self) -> None:
        if self._task and not self._task.running:
            self.session.start(self._task)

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
            case LossReport():
                self.run = replace(self.run, reports=(*self.run.reports, event))
            case EpochReport():
                self.run = replace(self.run, epochs=(*self.run.epochs, event))
            case Finished():
                assert event.model_id
                self.run, self.kept = event.model.card, True
                self.session.adopt(event.model_id, event.model)
        self.logged.emit(str(event))
        if not self._replot.isActive():
            self._replot.start()

    def _on_failure(self, message: str) -> None:
        self.failure = message

    def _end(self) -> None:
        self._task = None
        self.session.set_training(False)
        self.curves_changed.emit()
        self.ended.emit()

    def _forget_run(self) -> None:
        assert self.session.recognizer
        card = self.session.recognizer.model.card
        # The library may give the run's own model another name.
        is_its_model = self.run and (card.created, card.epochs) == (
            self.run.created,
            self.run.epochs,
        )
        if not (self._task or is_its_model):
            self.run, self.kept, self.failure = None, False, ""
            self.curves_changed.emit()
