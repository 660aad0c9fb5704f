"""Long work on a thread of its own, so that the window never waits."""

import functools
import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Progress

PROGRESS_INTERVAL = 0.05  # seconds; a bar that moves more often only takes time from the work


class Task(QObject):
    """Runs `work()` on a thread. Connect to it, then hand it to `Session.start`.

    If `work` gives a generator, each yield is passed on and is a place to stop. Every signal
    arrives on the GUI thread: `yielded` any number of times, then one of `finished`, `failed` and
    `stopped`, then `ended`. Work that trains asks for `all_cores`.
    """

    yielded = Signal(object)
    finished = Signal(object)  # what the function or the generator returned
    failed = Signal(str)  # a message for the user
    stopped = Signal()
    ended = Signal()
    _posted = Signal(object)

    def __init__(self, work: Callable[[], Any], *, all_cores: bool = False) -> None:
        super().__init__()
        self.running = False
        self._work, self._all_cores = work, all_cores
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
        try:
            if self._all_cores:
                set_torch_threads(all_cores=True)
            result = self._work()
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
    return f"something unexpected went wrong ({type(error).__name__}: {error})"


def set_torch_threads(*, all_cores: bool) -> None:
    """Torch keeps a count for each thread. One frame is read fastest on a single core."""
    import torch

    cores = _cores()
    torch.get_num_threads()  # a thread's first call takes the last count set anywhere: use it up
    torch.set_num_threads(cores if all_cores else 1)


@functools.cache
def _cores() -> int:
    """Torch's own choice, which honours OMP_NUM_THREADS, as it was before any change."""
    import torch

    return torch.get_num_threads()
