"""How a model describes itself: the recipe that made it, and how the run went."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from digitpad.base.errors import SettingError

Activation = Literal["relu", "sigmoid"]
Loss = Literal["cross-entropy", "hinge", "one-vs-rest"]
ACTIVATION_NAMES: tuple[Activation, ...] = get_args(Activation)
LOSS_NAMES: tuple[Loss, ...] = get_args(Loss)
DEVICES = ("auto", "cpu", "cuda", "mps")

INPUTS, CLASSES = 784, 10
HIDDEN = (512, 256, 128, 64)
MAX_LAYERS, MAX_WIDTH, MAX_WEIGHTS = 16, 4096, 25_000_000
MAX_LR = 10**12
MAX_EPOCHS, MAX_BATCH_SIZE, MAX_SEED = 10_000, 60_000, 2**31 - 1


@dataclass(frozen=True)
class Recipe:
    """Everything that decides what a run learns. An instance is always within its limits."""

    preset: str
    epochs: int
    batch_size: int
    lr: float
    momentum: float
    seed: int = 0
    hidden: tuple[int, ...] = HIDDEN
    activation: Activation = "relu"
    loss: Loss = "cross-entropy"
    optimizer: Literal["sgd", "muon", "lars"] = "muon"
    augmentation: float = 0.0  # how strongly frames are warped
    smoothing: float = 0.0  # the share of a target that is spread over all ten digits
    synthetic: int = 0  # generated digits that join the data
    non_digits: int = 0  # generated letters, signs and doodles that join the data
    generated_share: float = 0.6  # of those two kinds, how many an epoch takes for each real digit

    def __post_init__(self) -> None:
        _check_whole("the number of epochs", self.epochs, 1, MAX_EPOCHS)
        _check_whole("the batch size", self.batch_size, 1, MAX_BATCH_SIZE)
        _check_whole("the seed", self.seed, 0, MAX_SEED)
        if not 0 < self.lr <= MAX_LR:
            raise SettingError(
                f"the learning rate must be above 0 and at most {MAX_LR:,}, not {self.lr:g}"
            )
        if not 0 <= self.momentum < 1:
            raise SettingError(f"momentum must be at least 0 and below 1, not {self.momentum}")
        if self.activation not in ACTIVATION_NAMES or self.loss not in LOSS_NAMES:
            raise SettingError(f"unknown activation or loss: {self.activation}, {self.loss}")
        if not (0 <= self.augmentation <= 10 and 0 <= self.smoothing < 1):
            raise SettingError("the augmentation or the smoothing is out of its range")
        if not 0 <= self.generated_share <= 10:
            raise SettingError("the share of generated frames is out of its range")
        _check_whole("the number of hidden layers", len(self.hidden), 0, MAX_LAYERS)
        for width in self.hidden:
            _check_whole("a hidden layer's size", width, 1, MAX_WIDTH)
        _check_whole("the number of weights", self.weight_count, 1, MAX_WEIGHTS)

    @property
    def sizes(self) -> tuple[int, ...]:
        return (INPUTS, *self.hidden, CLASSES)

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    @property
    def is_classic(self) -> bool:
        """The tutorial's mathematics: float32, plain SGD, the data alone and no calibration."""
        return self.optimizer == "sgd"

    @property
    def learns_probabilities(self) -> bool:
        """Only cross-entropy teaches the softmax, so only it can be calibrated or learn doubt."""
        return self.loss == "cross-entropy"

    @property
    def learns_non_digits(self) -> bool:
        """If not, flat bars only mean doubt. A linear model is too simple to tell them apart."""
        return self.learns_probabilities and bool(self.non_digits and self.hidden)


def _check_whole(what: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise SettingError(f"{what} must be a whole number from {low} to {high:,}, not {value}")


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


@dataclass(frozen=True)
class Card:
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
