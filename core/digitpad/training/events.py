"""What a run tells whoever is watching. Each event is also a place where it can be stopped."""

from dataclasses import dataclass

from digitpad.model.card import EpochReport, LossReport
from digitpad.model.modelfile import Model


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


@dataclass(frozen=True)
class Finished:
    model: Model
    model_id: str | None = None  # its place in the library, once it has been kept there

    def __str__(self) -> str:
        return f"Accuracy on test set: {100 * self.model.card.accuracy:.2f} %"


Event = Progress | LossReport | EpochReport | Note | Finished
PREPARING = Progress(0, 0)
