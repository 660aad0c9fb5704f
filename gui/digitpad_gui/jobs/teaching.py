"""Adapts the model to the user's samples, off the GUI thread."""

from collections.abc import Generator, Sequence

from PySide6.QtCore import QObject, Signal

from digitpad.base.language import tr, trn
from digitpad.base.progress import Note
from digitpad.model.card import Card
from digitpad.store.library import BUILT_IN
from digitpad.store.samples import Sample
from digitpad.training.events import Event, Finished
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.storage import Storage


class Teacher(QObject):
    """Shared by the correction bar and the My handwriting tab."""

    changed = Signal()
    said = Signal(str)
    troubled = Signal(str)
    tried = Signal(object)  # a Trial, or None if it did not finish
    taught = Signal(str, object)  # the ID of the model that is now active, and the Model
    train_requested = Signal(object)  # the names of a set, which a new model is to learn

    def __init__(self, storage: Storage, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self._storage, self._model, self._tasks = storage, model, tasks
        self.is_guiding = False  # the guided minute is on, and labels each drawing itself
        self.is_held = self._is_wanted = False
        self._trial: list[Sample] = []
        self._task: Task | None = None
        self._model_id = model.id
        model.changed.connect(self._on_model_changed)

    @property
    def card(self) -> Card:
        """Of the model that it teaches."""
        return self._model.card

    @property
    def is_learning(self) -> bool:
        return self._task is not None

    @property
    def is_waiting(self) -> bool:
        return self._is_wanted and self.is_held

    def hold(self, is_held: bool) -> None:
        """While a run trains: the two would compete for the cores and the active model."""
        self.is_held = is_held
        self._advance()

    def set_guiding(self, is_guiding: bool) -> None:
        self.is_guiding = is_guiding
        self.changed.emit()

    def teach(self, trial: Sequence[Sample] = ()) -> None:
        """Adapt the active model, after measuring the gain on `trial` if there is one.

        However often this is asked during an adaptation, just one more follows it.
        """
        self._is_wanted, self._trial = True, list(trial) or self._trial
        self._advance()

    def stop(self) -> Task | None:
        """Gives the task that is stopping, for whoever must wait for it."""
        if self._task:
            self._task.stop()
        self._give_up()
        self.changed.emit()
        return self._task

    def _advance(self) -> None:
        if self._is_wanted and not (self._task or self.is_held):
            self._model_id = self._model.id
            self._task = self._try_out() if self._trial else self._adapt()
            self._task.ended.connect(self._on_ended)
        self.changed.emit()

    def _try_out(self) -> Task:
        model, device, samples = self._model.recognizer.model, self._model.device, self._trial
        self._trial, library = [], self._storage.library

        def work() -> Generator[Event, None, object]:
            from digitpad.training.trial import try_out  # imports torch

            return (yield from try_out(model, samples, device, library=library, fresh=True))

        task = self._tasks.start(work, trains=True, on_failure=self._on_failure)
        task.finished.connect(self.tried)
        task.failed.connect(self._on_no_trial)
        task.stopped.connect(self._on_no_trial)
        return task

    def _adapt(self) -> Task:
        model_id, device = self._model.id, self._model.device
        library, store = self._storage
        self._is_wanted = False

        def work() -> Generator[Event]:
            from digitpad.training.teaching import teach  # imports torch

            yield from teach(model_id, device, library=library, store=store)

        task = self._tasks.start(work, trains=True, on_failure=self._on_failure)
        task.yielded.connect(self._on_event)
        return task

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Note) and event.is_warning:
            self.troubled.emit(event.text)
        elif isinstance(event, Finished) and event.model_id:
            self._model_id, card = event.model_id, event.model.card
            self.taught.emit(event.model_id, event.model)
            if not self._is_wanted:
                name = tr("Built-in") if event.model_id == BUILT_IN else card.name
                self.said.emit(
                    trn(
                        "“{name}” is updated with {count} sample of yours.",
                        "“{name}” is updated with {count:,} samples of yours.",
                        card.samples,
                        name=card.name,
                    )
                    if card.personal
                    else tr("No samples are left, so “{name}” reads the pad again.", name=name)
                )

    def _on_no_trial(self) -> None:
        self.tried.emit(None)

    def _on_failure(self, message: str) -> None:
        self._give_up()
        self.troubled.emit(
            tr("Your samples are safe, but the model could not learn: {cause}", cause=message)
        )

    def _on_model_changed(self) -> None:
        # Finishing would take away the model that the user has just chosen.
        if self._task and self._model.id != self._model_id:
            self.stop()

    def _give_up(self) -> None:
        self._is_wanted = False
        if self._trial:
            self._trial = []
            self._on_no_trial()

    def _on_ended(self) -> None:
        self._task = None
        self._advance()
