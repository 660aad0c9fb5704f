"""What a run tells whoever is watching. Each event is also a place where it can be stopped."""

from dataclasses import dataclass

from digitpad.base.progress import Note, Progress
from digitpad.model.card import EpochReport, LossReport
from digitpad.model.modelfile import Model


@dataclass(frozen=True)
class Finished:
    model: Model
    model_id: str | None = None  # its place in the library, once it has been kept there

    def __str__(self) -> str:
        return f"Accuracy on test set: {100 * self.model.card.accuracy:.2f} %"


Event = Progress | LossReport | EpochReport | Note | Finished
