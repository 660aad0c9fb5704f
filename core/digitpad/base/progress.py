"""What long work tells whoever is watching. Each report is also a place to stop."""

from collections.abc import Callable, Generator
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    batches_done: int  # 0 while the data is being prepared
    batches: int
    seconds_left: float | None = None


@dataclass(frozen=True)
class Note:
    """A sentence for the log: what is being tested on, a skipped file, why a run stalled."""

    text: str
    is_warning: bool = False  # worth showing outside the log too
    is_failure: bool = False  # an input could not be read, and the run goes on without it


Report = Progress | Note
PREPARING = Progress(0, 0)


def run_through[Result](
    work: Generator[object, None, Result], on_note: Callable[[str], object]
) -> Result:
    """The result of work that nobody watches."""
    while True:
        try:
            report = next(work)
        except StopIteration as end:
            return end.value
        if isinstance(report, Note):
            on_note(report.text)
