"""Long work on a thread of its own, so that the window never waits."""

import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.libraries import is_load_failure, why_it_cannot_load
from digitpad.base.progress import Progress
from digitpad_gui.base.late_imports import import_torch

PROGRESS_INTERVAL = 0.05  # seconds; a bar that moves more often only takes time from the work


class Task(QObject):
    """Runs `work()` on a thread. `Tasks.start` makes one.

    If `work` gives a generator, each yield is passed on and is a place to stop. Every signal
    arrives on the GUI thread: `yielded` any number of times, then one of `finished`, `failed` and
    `stopped`, then `ended`. For work that `trains`, torch is loaded first.
    """

    yielded = Signal(object)
    finished = Signal(object)  # what the function or the generator returned
    failed = Signal(str)  # a message for the user
    stopped = Signal()
    ended = Signal()
    _posted = Signal(object)

    def __init__(self, work: Callable[[], Any], trains: bool, after: Task | None) -> None:
        super().__init__()
        self.running = False
        self._work: Callable[[], Any] | None = work
        self._trains, self._after = trains, after
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="digitpad-task")
        self._abandoned = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self.running = True
        self._thread.start()

    def stop(self) -> None:
        """Stop at the next yield. Work that has none left still ends with `finished`."""
        self._stop.set()

    def abandon(self) -> None:
        """Stop, and send no more signals: nobody wants the result any longer."""
        self._abandoned = True
        self.stop()

    def wait(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        # A queue remembers its last task, which must not keep all earlier ones and their data.
        work, after, self._work, self._after = self._work, self._after, None, None
        assert work
        try:
            if after:
                after.wait()
            if self._trains:
                import_torch()
            result = work()
            ending = self._drain(result) if isinstance(result, Generator) else ("finished", result)
        except DigitpadError as error:
            ending = ("failed", str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("A task failed")
            ending = ("failed", describe_bug(error))
        self._posted.emit(ending)

    def _drain(self, events: Generator[Any, None, Any]) -> tuple[Any, ...]:
        next_progress = 0.0
        with closing(events):
            while not self._stop.is_set():
                try:
                    event = next(events)
                except StopIteration as end:
                    return "finished", end.value
                if isinstance(event, Progress):
                    is_last = 0 < event.batches == event.batches_done
                    if time.monotonic() < next_progress and not is_last:
                        continue
                    next_progress = time.monotonic() + PROGRESS_INTERVAL
                self._posted.emit(("yielded", event))
        return ("stopped",)

    def _deliver(self, message: tuple[Any, ...]) -> None:
        signal, *arguments = message
        if signal != "yielded":
            self.wait()
            self.running = False
        if not self._abandoned:
            getattr(self, signal).emit(*arguments)
        if signal != "yielded":
            self.ended.emit()
            self.deleteLater()  # which lets go of whatever is connected


def describe_bug(error: BaseException) -> str:
    if is_load_failure(error):
        return why_it_cannot_load(error)
    return tr(
        "something unexpected went wrong ({kind}: {error})", kind=type(error).__name__, error=error
    )


class Tasks(QObject):
    """Starts a window's tasks, and keeps each until it ends, for closing to stop and wait for."""

    failed = Signal(str)  # a failure that no `on_failure` was given for

    def __init__(self) -> None:
        super().__init__()
        self._running: set[Task] = set()
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def start(
        self,
        work: Callable[[], Any],
        *,
        trains: bool = False,
        after: Task | None = None,
        on_failure: Callable[[str], object] | None = None,
    ) -> Task:
        """No signal comes before the event loop's next turn, so connect to the task afterwards."""
        task = Task(work, trains, after)
        task.failed.connect(on_failure or self.failed)
        if not self._is_closed:
            self._running.add(task)
            task.ended.connect(self._forget_ended)
            task.start()
        return task

    def close(self) -> None:
        self._is_closed = True
        for task in self._running:
            task.abandon()
        for task in self._running:
            task.wait()

    def _forget_ended(self) -> None:
        self._running = {task for task in self._running if task.running}


class SerialQueue:
    """Tasks that run, and report, in the order in which they were put. Closing waits for all."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._last: Task | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._last and self._last.running)

    def put(self, work: Callable[[], Any]) -> Task:
        self._last = self._tasks.start(work, after=self._last)
        return self._last
