"""What a run tells whoever is watching. Each event is also a place where it can be stopped."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Note, Progress
from digitpad.model.modelfile import Model
from digitpad.model.reports import EpochReport, LossReport, Point

if TYPE_CHECKING:  # it imports torch, which whoever only listens does not need
    from digitpad.training.preparing import Run


class DivergedError(DigitpadError):
    """The loss exploded."""


@dataclass(frozen=True)
class Began:
    """The network is made, and has not yet taken a step."""

    run: Run


@dataclass(frozen=True)
class Finished:
    model: Model
    model_id: str | None = None  # its place in the library, once it has been kept there
    is_active: bool = False  # whether it became the active model; a useless one does not

    def __str__(self) -> str:
        card = self.model.card
        shares = {"training": card.train_accuracy, "test": card.accuracy}
        return "\n".join(
            f"Accuracy on {part} set: {100 * share:.2f} %"
            for part, share in shares.items()
            if share is not None
        )


@dataclass(frozen=True)
class Trial:
    """How many drawings, each kept out of the adaptation that read it, were read right."""

    count: int
    right_before: int
    right_after: int


Event = Progress | Began | Point | LossReport | EpochReport | Note | Finished
