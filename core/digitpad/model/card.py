"""How a model describes itself: the recipe that made it, and how the run went."""

from dataclasses import dataclass
from typing import Literal

from digitpad.base.language import tr_later
from digitpad.ink.framing import MEAN, STD
from digitpad.model.class_names import DIGIT_NAMES
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EpochReport, LossReport, Point

MNIST_TEST_SET = tr_later("MNIST's test set")
PERSONAL_NAME = tr_later("My handwriting")

Ending = Literal["finished", "stopped", "diverged"]


@dataclass(frozen=True)
class Learned:
    """Which digits a model has learned from, as checksums, from which no ink can be had."""

    mnist: bool  # MNIST's training set
    frames: bytes = b""  # the user's own data and samples, by their frames
    samples: bytes = b""  # the samples alone, by their frames and labels


@dataclass(frozen=True)
class Mix:
    """How many of each kind of example a run learned from."""

    examples: int  # of the data, each counted once
    held_back: int = 0  # of the data too, but only used to calibrate
    repeats: int = 1  # times that each example comes in an epoch
    samples: int = 0  # the user's own
    synthetic: int = 0  # generated, and picked from afresh in each epoch
    non_digits: int = 0  # likewise


@dataclass(frozen=True)
class Card:
    """A card goes wherever its model is shared, so it never names a file or a folder."""

    name: str
    created: str  # ISO 8601, with the zone
    recipe: Recipe
    accuracy: float  # on `test_set`, 0 to 1
    test_set: str  # empty if the model was never scored
    temperature: float  # calibration: probabilities are softmax(logits / temperature)
    seconds: float
    device: str
    reports: tuple[LossReport, ...] = ()
    epochs: tuple[EpochReport, ...] = ()
    samples: int = 0  # how many of the user's own samples it learned from
    parent: str | None = None  # for an adapted model, the fingerprint of the one it began as
    personal: bool = False  # teaching made it for the library, and may replace it
    learned: Learned | None = None  # None if that was not recorded
    mix: Mix | None = None  # likewise
    train_accuracy: float | None = None  # on the examples that `mix` counts first
    points: tuple[Point, ...] = ()
    batches_per_epoch: int = 0  # 0 if that is not known
    ending: Ending = "finished"
    class_names: tuple[str, ...] = ()  # users' text; none for the ten digits
    mean: float = MEAN  # a pixel from 0 to 1 is normalized as (pixel - mean) / std
    std: float = STD
    imported: bool = False  # trained elsewhere, so its recipe holds the layers and nothing more

    @property
    def classes(self) -> int:
        """How many scores the network gives."""
        return self.recipe.classes

    @property
    def is_repeatable(self) -> bool:
        """Whether its recipe would train it again from scratch."""
        return not (self.parent or self.imported)

    @property
    def is_scored(self) -> bool:
        """Whether `accuracy` means anything. A diverged run has no weights left to score."""
        return bool(self.test_set) and self.ending != "diverged"

    @property
    def reads_digits(self) -> bool:
        return not self.class_names

    @property
    def labels(self) -> tuple[str, ...]:
        """What each score stands for."""
        return self.class_names or DIGIT_NAMES
