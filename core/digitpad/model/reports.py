"""What a run reports as it goes, and keeps on the model's card."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LossReport:
    """The mean loss of the last 300 batches."""

    epoch: int  # from 1
    batch: int
    epochs_done: float  # where the report belongs on a curve
    loss: float

    def __str__(self) -> str:
        return f"[{self.epoch}, {self.batch:5d}] loss: {self.loss:.3f}"


@dataclass(frozen=True)
class EpochReport:
    epoch: int  # from 1
    loss: float  # the mean over the epoch's batches
    accuracy: float  # on the test set, 0 to 1
    seconds: float  # since the run began

    def __str__(self) -> str:
        return f"Epoch {self.epoch}: test accuracy {100 * self.accuracy:.2f} %"
