"""Everything that decides what a run learns.

A field that is annotated with an `Option` is the user's to set: the `train` command, the window's
form, the checks and a model's default name all come from that one declaration.
"""

from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Annotated, Literal, get_args

from digitpad.base.errors import SettingError
from digitpad.model.options import LAYER_SIZES, Option, number, one_of, whole

Activation = Literal["relu", "sigmoid"]
Loss = Literal["cross-entropy", "hinge", "one-vs-rest"]

INPUTS, CLASSES = 784, 10
HIDDEN = (512, 256, 128, 64)
HINGE_MARGIN = 1.0
MAX_WEIGHTS, MAX_LR = 25_000_000, 10**12


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """An instance is always within its limits. Its fields are stored under these names."""

    preset: str
    hidden: Annotated[
        tuple[int, ...],
        Option(
            "Hidden sizes",
            "hidden sizes",
            "Neurons in each hidden layer, or none for a linear classifier",
            LAYER_SIZES,
            lambda sizes: f"hidden {LAYER_SIZES.format(sizes)}" if sizes else "linear",
        ),
    ] = HIDDEN
    activation: Annotated[
        Activation,
        Option(
            "Activation",
            "the activation",
            "What bends each hidden neuron's sum",
            one_of(get_args(Activation)),
            str,
        ),
    ] = "relu"
    loss: Annotated[
        Loss, Option("Loss", "the loss", "What training pushes down", one_of(get_args(Loss)), str)
    ] = "cross-entropy"
    epochs: Annotated[
        int,
        Option(
            "Epochs",
            "the number of epochs",
            "Passes over the data",
            whole(1, 10_000),
            lambda count: f"{count} epoch{'s' * (count != 1)}",
        ),
    ]
    batch_size: Annotated[
        int,
        Option(
            "Batch size",
            "the batch size",
            "Examples in each step",
            whole(1, 60_000),
            "batch {}".format,
        ),
    ]
    lr: Annotated[
        float,
        Option(
            "Rate",
            "the learning rate",
            "The learning rate: how far each step moves the weights",
            number(f"above 0 and at most {MAX_LR:,}", lambda rate: 0 < rate <= MAX_LR),
            "rate {:g}".format,
        ),
    ]
    momentum: Annotated[
        float,
        Option(
            "Momentum",
            "momentum",
            "How much of the last step carries on: at least 0 and below 1",
            number("of at least 0 and below 1", lambda share: 0 <= share < 1),
            "momentum {:g}".format,
        ),
    ]
    seed: Annotated[
        int,
        Option(
            "Seed",
            "the seed",
            "The same seed gives the same model",
            whole(0, 2**31 - 1),
            "seed {}".format,
        ),
    ] = 0
    optimizer: Literal["sgd", "muon", "lars"] = "muon"
    augmentation: float = 0.0  # how strongly frames are warped
    smoothing: float = 0.0  # the share of a target that is spread over all the classes
    synthetic: int = 0  # generated digits that join the data
    non_digits: int = 0  # generated letters, signs and doodles that join the data
    generated_share: float = 0.6  # of those two kinds, how many an epoch takes for each real digit

    def __post_init__(self) -> None:
        for field, option in OPTIONS.items():
            option.check(getattr(self, field))
        if not (0 <= self.augmentation <= 10 and 0 <= self.smoothing < 1):
            raise SettingError("the augmentation or the smoothing is out of its range")
        if not 0 <= self.generated_share <= 10:
            raise SettingError("the share of generated frames is out of its range")
        if self.weight_count > MAX_WEIGHTS:
            raise SettingError(
                f"the number of weights must be at most {MAX_WEIGHTS:,}, not {self.weight_count:,}",
                "hidden",
            )

    @property
    def sizes(self) -> tuple[int, ...]:
        """The width of each layer, from the pixels to the scores."""
        return (INPUTS, *self.hidden, CLASSES)

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    @property
    def is_classic(self) -> bool:
        """The tutorial's ways: float32, the data alone, a constant rate and no calibration."""
        return self.preset == "classic"

    @property
    def has_constant_rate(self) -> bool:
        """If not, the learning rate warms up and then falls to zero."""
        return self.is_classic

    @property
    def learns_probabilities(self) -> bool:
        """Only cross-entropy teaches the softmax, so only it can be calibrated or learn doubt."""
        return self.loss == "cross-entropy"

    @property
    def learns_non_digits(self) -> bool:
        """If not, flat bars only mean doubt. A linear model is too simple to tell them apart."""
        return self.learns_probabilities and bool(self.non_digits and self.hidden)


OPTIONS: dict[str, Option] = {
    field.name: option.of(field.name)
    for field in fields(Recipe)
    for option in getattr(field.type, "__metadata__", ())
}
