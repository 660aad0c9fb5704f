"""What a run tells whoever is watching. Each event is also a place where it can be stopped."""

from dataclasses import dataclass

from digitpad.base.progress import Note, Progress
from digitpad.model.modelfile import Model
from digitpad.model.reports import EpochReport, LossReport


@dataclass(frozen=True)
class Finished:
    model: Model
    model_id: str | None = None  # its place in the library, once it has been kept there
    is_active: bool = False  # whether it became the active model; a useless one does not

    def __str__(self) -> str:
        return f"Accuracy on test set: {100 * self.model.card.accuracy:.2f} %"


@dataclass(frozen=True)
class Trial:
    """How many drawings, each kept out of the adaptation that read it, were read right."""

    count: int
    right_before: int
    right_after: int


Event = Progress | LossReport | EpochReport | Note | Finished
