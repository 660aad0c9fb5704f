"""What a run reports as it goes, and keeps on the model's card."""

from dataclasses import dataclass

from digitpad.base.language import tr

REPORT_EVERY = 300  # batches
EXPLODED = 1000.0  # a loss from here on, or one that is no number, means that a run has diverged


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
        percent = 100 * self.accuracy
        return tr("Epoch {epoch}: test accuracy {percent:.2f} %", epoch=self.epoch, percent=percent)


@dataclass(frozen=True)
class Point:
    """A point of the curves: the network scored on unwarped examples, with dropout off."""

    batches_done: int
    seconds: float  # since the run began
    train_loss: float  # of the data alone, with no penalty; at most `EXPLODED`
    train_accuracy: float  # 0 to 1
    test_loss: float
    test_accuracy: float
    penalty: float = 0.0  # what weight decay adds to the loss
