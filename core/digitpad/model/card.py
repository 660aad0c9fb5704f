"""How a model describes itself: the recipe that made it, and how the run went."""

from dataclasses import dataclass

from digitpad.model.recipe import Recipe
from digitpad.model.reports import EpochReport, LossReport

MNIST_TEST_SET = "MNIST's test set"
PERSONAL_NAME = "My handwriting"


@dataclass(frozen=True)
class Learned:
    """Which digits a model has learned from, as checksums, from which no ink can be had."""

    mnist: bool  # MNIST's training set
    frames: bytes = b""  # the user's own data and samples, by their frames
    samples: bytes = b""  # the samples alone, by their frames and labels


@dataclass(frozen=True)
class Card:
    """A card goes wherever its model is shared, so it never names a file or a folder."""

    name: str
    created: str  # ISO 8601, with the zone
    recipe: Recipe
    accuracy: float  # on `test_set`, 0 to 1
    test_set: str
    temperature: float  # calibration: probabilities are softmax(logits / temperature)
    seconds: float
    device: str
    reports: tuple[LossReport, ...] = ()
    epochs: tuple[EpochReport, ...] = ()
    samples: int = 0  # how many of the user's own samples it learned from
    parent: str | None = None  # for an adapted model, the fingerprint of the one it began as
    personal: bool = False  # teaching made it for the library, and may replace it
    learned: Learned | None = None  # None if that was not recorded

    @property
    def classes(self) -> int:
        """How many scores the network gives."""
        return self.recipe.sizes[-1]
