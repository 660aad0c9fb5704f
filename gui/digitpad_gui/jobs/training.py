"""One training run at a time, off the GUI thread, and the story of the last one."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.language import tr
from digitpad.base.progress import PREPARING, Note, Progress
from digitpad.data.sources import DataSource
from digitpad.model.card import Card, Ending
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EpochReport, LossReport, Point
from digitpad.training.events import Began, DivergedError, Finished
from digitpad.training.ingredients import learned_from
from digitpad.training.presets import describe, what_differs
from digitpad.training.setups import Setup
from digitpad.training.watching import Moment, Paused, Sight, Watch
from digitpad_gui.base.late_imports import has_torch
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.storage import Storage
from digitpad_gui.state.timeline import Timeline

# At full speed the window is redrawn this seldom, since drawing takes its time from the run.
REDRAW_MS = 400
MOST_POINTS = 600  # of a curve that is still growing; beyond it, every other one goes


class Start(Enum):
    NO = auto()
    PAUSED = auto()
    NOW = auto()


class Pace(Enum):
    FULL = auto()
    SLOW = auto()
    PAUSED = auto()


@dataclass(frozen=True)
class Plan:
    setup: Setup  # which must be sound
    data: DataSource | None = None  # MNIST, if there is none
    rivals: tuple[Setup, ...] = ()  # trained afterwards, as in a sweep

    @property
    def recipes(self) -> list[Recipe]:
        return [recipe for setup in (self.setup, *self.rivals) for recipe in setup.recipes()]


class Trainer(QObject):
    began = Signal()
    progressed = Signal()
    pace_changed = Signal()
    curves_changed = Signal()
    logged = Signal(str)
    warned = Signal(str)
    ended = Signal()
    busy_changed = Signal(bool)
    trained = Signal(str, object)  # the ID of the model that is now active, and the Model

    def __init__(
        self, storage: Storage, model: ModelInUse, timeline: Timeline, tasks: Tasks
    ) -> None:
        super().__init__()
        self._storage, self._model, self._tasks = storage, model, tasks
        self.timeline, self.progress, self.pace = timeline, PREPARING, Pace.FULL
        self.run: Card | None = None  # what is known of the last run, until another model is chosen
        self.kept = False  # whether that run gave a model
        self.is_in_use = False  # whether that model was good enough to become the active one
        self.failure = ""
        self.offer: Ending | None = None  # how it ended early, while it can still be kept
        self.is_keeping = False
        self.runs, self.run_number, self.run_title = 1, 1, ""  # in a sweep
        self.series: list[str] = []  # IDs of models to compare: a sweep's, or a lesson's
        self._is_in_lesson = False
        self._plan, self._waiting = Plan(Setup()), list[Recipe]()
        self._task: Task | None = None
        self._watch, self._offers, self._is_discarding = Watch(), False, False
        self._newest: Moment | None = None  # not yet shown
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self._catch_up)
        model.changed.connect(self._on_model_changed)

    @property
    def is_training(self) -> bool:
        return self._task is not None

    @property
    def is_rushing(self) -> bool:
        """Whether the shown model keeps changing by itself."""
        return self.is_training and self.pace is not Pace.PAUSED

    @property
    def has_unsaved_work(self) -> bool:
        """Whether a run or a sweep has got some way, which starting another would throw away."""
        has_begun = self.progress.batches_done > 0 or self.run_number > 1
        return self.is_training and has_begun and not (self.is_keeping or self._is_discarding)

    @property
    def card(self) -> Card:
        """The run to show: the last one, or else the one that made the active model."""
        return self.run or self._model.card

    def start(self, plan: Plan, *, paused: bool = False) -> None:
        if self.is_training:
            return
        self._plan, self._waiting, self._is_discarding = plan, plan.recipes, False
        self.runs, self.run_number = len(self._waiting), 0
        if self.runs > 1 or not self._is_in_lesson:
            self.series = []
        self._start_next(paused)
        self.busy_changed.emit(True)
        self.began.emit()

    def begin_lesson(self, is_open: bool) -> None:
        """A lesson begins with the active model, and compares only the runs that it makes."""
        self._is_in_lesson = is_open
        if is_open and not self.is_training:
            self.series = []
            self.timeline.leave(ends_in_use=self.is_in_use)

    def set_pace(self, pace: Pace) -> None:
        if pace is Pace.PAUSED:
            self._watch.pause()
        else:
            self._watch.resume(slowly=pace is Pace.SLOW)
        self._show_pace(pace)

    def step(self) -> None:
        self._watch.step()
        self._show_pace(Pace.PAUSED)

    def step_epoch(self) -> None:
        self._watch.step_epoch()
        self._show_pace(Pace.PAUSED)

    def stop(self, *, offer: bool = False) -> Task | None:
        """Gives the task that is stopping, for whoever must wait for it.

        Without `offer`, nothing is left of what the run learned, nor of the run before.
        """
        task, self._waiting = self._task, []
        self._offers, self._is_discarding = offer, not offer
        if task and not has_torch():  # an import cannot be stopped, but nobody need wait for it
            task.ended.disconnect(self._end)
            task.abandon()
            self._end()
        elif task:
            task.stop()
        else:
            self.dismiss()
        return task

    def keep(self) -> None:
        """Take up the `offer`."""
        run, has_diverged = self._watch.run, self.offer == "diverged"
        if self.is_training or not (run and self.offer):
            return

        def work() -> Generator[Sight]:
            from digitpad.training.runs import keep_unfinished  # imports torch

            yield keep_unfinished(run, self._storage.library, has_diverged=has_diverged)

        self.is_keeping, self.failure = True, ""
        if self.timeline.moment:  # it is the last one that is kept, whichever was in view
            self.timeline.scrub(len(self.timeline.moments) - 1)
        self._launch(work)
        self.busy_changed.emit(True)
        self.progressed.emit()

    def dismiss(self) -> None:
        """Let go of the last run's timeline, and of its model if that was not kept."""
        if not self.is_training:
            self._watch, self.offer = Watch(), None
            self.timeline.clear()
            self.curves_changed.emit()

    def _start_next(self, paused: bool) -> None:
        recipe, plan, device = self._waiting.pop(0), self._plan, self._model.device
        library, store = self._storage
        watch, is_sweep = Watch(paused=paused), self.runs > 1

        def work() -> Generator[Sight, None, DivergedError | None]:
            from digitpad.training.runs import keep_unfinished, train_and_keep  # imports torch

            events = train_and_keep(
                recipe,
                library=library,
                store=store,
                data=plan.data,
                device=device,
                use_samples=plan.setup.samples,
            )
            try:
                yield from watch.follow(events)
            except DivergedError as error:
                if not (is_sweep and watch.run):
                    return error
                yield Note(tr("The loss diverged. Its curves are kept for comparing."))
                yield keep_unfinished(watch.run, library, has_diverged=True)
            return None

        self.run = Card(describe(recipe), "", recipe, 0, "", temperature=1, seconds=0, device="")
        self.progress, self.kept, self.is_in_use, self.failure = PREPARING, False, False, ""
        self._watch, self._offers, self.offer = watch, False, None
        self.warned.emit("")  # in a sweep, the last warning was about another run
        self.run_number += 1
        self.run_title = what_differs(recipe, plan.recipes)
        self.timeline.clear()
        self._launch(work).finished.connect(self._on_return)
        self._show_pace(Pace.PAUSED if paused else Pace.FULL)
        self.curves_changed.emit()

    def _launch(self, work: Callable[[], Any]) -> Task:
        task = self._task = self._tasks.start(work, trains=True, on_failure=self._on_failure)
        task.yielded.connect(self._on_event)
        task.ended.connect(self._end)
        return task

    def _show_pace(self, pace: Pace) -> None:
        self.pace = pace
        self.pace_changed.emit()

    def _on_event(self, event: Sight) -> None:
        assert self.run
        match event:
            case Progress() | Paused():
                progress = event.progress if isinstance(event, Paused) else event
                if progress == self.progress:
                    return
                self.progress = progress
            case Moment():
                self.timeline.follow(event, show=self.pace is not Pace.FULL)
                self._newest = event if self.pace is Pace.FULL else None
            case Began():
                self.run = event.run.card
                self.logged.emit(learned_from(self.run))
            case Point():
                self.run = replace(self.run, points=(*_thinned(self.run.points), event))
            case Note():
                self.logged.emit(event.text)
                if event.is_warning:
                    self.warned.emit(event.text)
            case LossReport():
                self.run = replace(self.run, reports=(*self.run.reports, event))
                self.logged.emit(str(event))
            case EpochReport():
                self.run = replace(self.run, epochs=(*self.run.epochs, event))
                self.logged.emit(str(event))
            case Finished():
                self._on_finished(event)
        if not self._redraw.isActive():
            self._redraw.start(REDRAW_MS if self.pace is Pace.FULL else 0)

    def _catch_up(self) -> None:
        if self._newest:
            self.timeline.follow(replace(self._newest, is_on_timeline=False))
            self._newest = None
        self.progressed.emit()
        self.curves_changed.emit()

    def _on_finished(self, event: Finished) -> None:
        assert event.model_id
        self.run, self.kept, self.is_in_use = event.model.card, True, event.is_active
        self.offer = None
        if self.runs > 1 or self._is_in_lesson:
            self.series = [*self.series, event.model_id]
        if event.is_active:
            self.trained.emit(event.model_id, event.model)
        if self.run.ending != "diverged":
            self.logged.emit(str(event))

    def _on_return(self, error: DivergedError | None) -> None:
        if error:
            self.failure, self.offer = str(error), "diverged"

    def _on_failure(self, message: str) -> None:
        self.failure, self._waiting = message, []

    def _end(self) -> None:
        self._newest = None
        if self._waiting:
            self._start_next(paused=self.pace is Pace.PAUSED)
            return
        last, self._task, self.is_keeping = self._watch.last, None, False
        if last:
            self.timeline.follow(last, show=False)
            self.progress = replace(self.progress, batches_done=last.batches_done)
        if self._offers and last and last.batches_done and not (self.kept or self.failure):
            self.offer = "stopped"
            self.timeline.follow(last)
        else:
            self.timeline.leave(ends_in_use=self.is_in_use)
        if not self.offer:
            self._watch = Watch()  # which lets go of the run's data
        if self._is_discarding:
            self.dismiss()
        self._show_pace(Pace.FULL)
        self.busy_changed.emit(False)
        self._catch_up()
        self.ended.emit()

    def _on_model_changed(self) -> None:
        card, run = self._model.card, self.run
        # The library may give the run's own model another name.
        if self._task or (run and (card.created, card.points) == (run.created, run.points)):
            return
        if self.offer:  # teaching may change the model while the user is still deciding
            self.timeline.leave()
        else:
            self.run, self.kept, self.failure = None, False, ""
            self.dismiss()


def _thinned(points: tuple[Point, ...]) -> tuple[Point, ...]:
    return points if len(points) < MOST_POINTS else points[::2]
