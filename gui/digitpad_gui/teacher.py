"""Keeps the user's samples, and adapts the model to them, both off the GUI thread."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from digitpad.base.progress import Note
from digitpad.store.samples import Sample, SampleStore
from digitpad.training.events import Event, Finished
from digitpad_gui.session import Session
from digitpad_gui.widgets.numbers import counted
from digitpad_gui.workers import Task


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


class Teacher(QObject):
    """One for each window, shared by the correction bar and the My handwriting tab."""

    samples_changed = Signal()
    state_changed = Signal()
    tried = Signal(object)  # a Trial, or None if it did not finish

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.store = SampleStore()
        self.is_guiding = False  # the guided minute is on, and labels each drawing itself
        self.is_behind = False  # the samples have changed since a model last learned them
        self._is_wanted = False
        self._trial: list[Sample] = []
        self._task: Task | None = None
        # One thread, so that changes reach the store in the order in which they were made.
        self._clerk = ThreadPoolExecutor(1, "digitpad-samples")
        # Queued, so that a run's new model has been adopted before it is taught.
        session.training_changed.connect(self._advance, Qt.ConnectionType.QueuedConnection)
        session.model_changed.connect(self._on_model_changed)
        self._model_id = session.model_id

    @classmethod
    def of(cls, session: Session) -> Teacher:
        return session.findChild(cls) or cls(session)

    @property
    def is_learning(self) -> bool:
        return self._task is not None

    @property
    def is_waiting(self) -> bool:
        """For a training run to end: the two would compete for the cores and the active model."""
        return self._is_wanted and self.session.is_training

    def set_guiding(self, is_guiding: bool) -> None:
        self.is_guiding = is_guiding
        self.state_changed.emit()

    def in_turn(self, work: Callable[[], Any]) -> Task:
        """Use the store after all that was asked before. Closing the window waits for it."""
        task = Task(self._clerk.submit(work).result)
        task.failed.connect(self.session.complain)
        return self.session.start(task)

    def edit(self, edit: Edit, history: list[Edit]) -> Task:
        """Make a change, and add what undoes it to `history`."""
        return self._change(lambda: history.append(edit.apply(self.store)))

    def undo(self, history: list[Edit]) -> Task:
        def work() -> None:
            if history:
                history[-1].apply(self.store)
                history.pop()

        return self._change(work)

    def teach(self, trial: Sequence[Sample] = ()) -> None:
        """Adapt the active model, after measuring the gain on `trial` if there is one.

        However often this is asked during an adaptation, just one more follows it.
        """
        self._is_wanted, self._trial = True, list(trial) or self._trial
        self.session.when_ready(self._advance)

    def _change(self, work: Callable[[], None]) -> Task:
        task = self.in_turn(work)
        task.finished.connect(self._on_changed)
        return task

    def _on_changed(self) -> None:
        self.is_behind = True
        self.samples_changed.emit()
        self.state_changed.emit()

    def _advance(self) -> None:
        session = self.session
        if self._is_wanted and session.recognizer and not (self._task or session.is_training):
            self._model_id = session.model_id
            self._task = self._try_out() if self._trial else self._adapt()
            self._task.failed.connect(self._on_failure)
            self._task.ended.connect(self._on_ended)
            session.start(self._task)
        self.state_changed.emit()

    def _try_out(self) -> Task:
        assert self.session.recognizer
        model, device, samples = self.session.recognizer.model, self.session.device, self._trial
        self._trial = []

        def work() -> Generator[Event, None, object]:
            from digitpad.training.teaching import try_out

            return (yield from try_out(model, samples, device))

        task = Task(work, all_cores=True)
        task.finished.connect(self.tried)
        task.failed.connect(self._on_no_trial)
        task.stopped.connect(self._on_no_trial)
        return task

    def _adapt(self) -> Task:
        model_id, device = self.session.model_id, self.session.device
        self._is_wanted = self.is_behind = False

        def work() -> Generator[Event]:
            from digitpad.training.teaching import teach

            yield from teach(model_id, device)

        task = Task(work, all_cores=True)
        task.yielded.connect(self._on_event)
        return task

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Note) and event.is_warning:
            self.session.complain(event.text)
        elif isinstance(event, Finished) and event.model_id:
            self._model_id, card = event.model_id, event.model.card
            self.session.adopt(event.model_id, event.model)
            if not self._is_wanted:
                self.session.notify(
                    f"“{card.name}” is updated with {counted(card.samples, 'sample')} of yours."
                    if card.parent
                    else "No samples are left, so the model is as it was before."
                )

    def _on_no_trial(self) -> None:
        self.tried.emit(None)

    def _on_failure(self, message: str) -> None:
        self._give_up()
        self.session.complain(f"Your samples are safe, but the model could not learn: {message}")

    def _on_model_changed(self) -> None:
        # Finishing would take away the model that the user has just chosen.
        if self._task and self.session.model_id != self._model_id:
            self._task.stop()
            self._give_up()

    def _give_up(self) -> None:
        self._is_wanted, self.is_behind = False, True
        if self._trial:
            self._trial = []
            self._on_no_trial()

    def _on_ended(self) -> None:
        self._task = None
        self._advance()
