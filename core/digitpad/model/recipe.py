"""Everything that decides what a run learns.

A field that is annotated with an `Option` is the user's to set: the `train` command, the window's
form, the checks and a model's default name all come from that one declaration.
"""

from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Annotated, Literal, get_args

from digitpad.base.errors import SettingError
from digitpad.base.language import tr, tr_later, trn
from digitpad.model.class_names import MAX_CLASSES, MIN_CLASSES
from digitpad.model.options import (
    LAYER_SIZES,
    SHARE,
    Option,
    number,
    one_of,
    up_to,
    whole,
    whole_or_all,
)

Activation = Literal["relu", "sigmoid", "tanh", "leaky-relu", "gelu", "elu", "silu"]
Loss = Literal["cross-entropy", "hinge", "one-vs-rest"]
Optimizer = Literal["sgd", "adam", "muon", "lars"]

INPUTS, CLASSES = 784, 10
HIDDEN = (512, 256, 128, 64)
HINGE_MARGIN = 1.0
MAX_WEIGHTS, MAX_LR, MAX_TRAIN_SIZE = 25_000_000, 10**12, 2_000_000


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """An instance is always within its limits. Its fields are stored under these names."""

    preset: str
    hidden: Annotated[
        tuple[int, ...],
        Option(
            tr_later("Hidden sizes"),
            tr_later("hidden sizes"),
            tr_later("Neurons in each hidden layer, or none for a linear classifier"),
            LAYER_SIZES,
            lambda sizes: (
                tr("hidden {sizes}", sizes=LAYER_SIZES.format(sizes)) if sizes else tr("linear")
            ),
        ),
    ] = HIDDEN
    activation: Annotated[
        Activation,
        Option(
            tr_later("Activation"),
            tr_later("the activation"),
            tr_later("What bends each hidden neuron's sum"),
            one_of(("relu", "sigmoid"), stored=get_args(Activation)),
            str,
        ),
    ] = "relu"
    loss: Annotated[
        Loss,
        Option(
            tr_later("Loss"),
            tr_later("the loss"),
            tr_later("What training pushes down"),
            one_of(get_args(Loss)),
            str,
        ),
    ] = "cross-entropy"
    optimizer: Annotated[
        Optimizer,
        Option(
            tr_later("Optimizer"),
            tr_later("the optimizer"),
            tr_later("How gradients become a step. Each brings a rate and a momentum that suit it"),
            one_of(("sgd", "adam", "muon"), stored=("lars",)),
            str,
        ),
    ] = "muon"
    train_size: Annotated[
        int | None,
        Option(
            tr_later("Train size"),
            tr_later("the training size"),
            tr_later("Train on only the first so many examples, or on all"),
            whole_or_all(1, MAX_TRAIN_SIZE),
            lambda count: tr("first {count}", count=count),
        ),
    ] = None
    epochs: Annotated[
        int,
        Option(
            tr_later("Epochs"),
            tr_later("the number of epochs"),
            tr_later("Passes over the data"),
            whole(1, 10_000),
            lambda count: trn("{count} epoch", "{count} epochs", count),
        ),
    ]
    batch_size: Annotated[
        int,
        Option(
            tr_later("Batch size"),
            tr_later("the batch size"),
            tr_later("Examples in each step"),
            whole(1, 60_000),
            lambda size: tr("batch {size}", size=size),
        ),
    ]
    lr: Annotated[
        float,
        Option(
            tr_later("Rate"),
            tr_later("the learning rate"),
            tr_later("The learning rate: how far each step moves the weights"),
            number(
                lambda: tr("a number above 0 and at most {high:,}", high=MAX_LR),
                lambda rate: 0 < rate <= MAX_LR,
            ),
            lambda rate: tr("rate {rate:g}", rate=rate),
        ),
    ]
    momentum: Annotated[
        float,
        Option(
            tr_later("Momentum"),
            tr_later("momentum"),
            tr_later("How much of the last step carries on: at least 0 and below 1"),
            SHARE,
            lambda share: tr("momentum {share:g}", share=share),
        ),
    ]
    weight_decay: Annotated[
        float,
        Option(
            tr_later("Weight decay"),
            tr_later("the weight decay"),
            tr_later("How strongly every weight is pulled toward zero"),
            up_to(10),
            lambda pull: tr("decay {pull:g}", pull=pull),
        ),
    ] = 0.0
    dropout: Annotated[
        float,
        Option(
            tr_later("Dropout"),
            tr_later("dropout"),
            tr_later("The share of hidden neurons that are switched off at random in each step"),
            SHARE,
            lambda share: tr("dropout {share:g}", share=share),
        ),
    ] = 0.0
    augmentation: Annotated[
        float,
        Option(
            tr_later("Augmentation"),
            tr_later("the augmentation"),
            tr_later("How strongly each example is warped at random: 0 is off, and 1 is full"),
            up_to(10),
            lambda strength: (
                tr("augmentation {strength:g}", strength=strength)
                if strength
                else tr("no augmentation")
            ),
        ),
    ] = 0.0
    seed: Annotated[
        int,
        Option(
            tr_later("Seed"),
            tr_later("the seed"),
            tr_later("The same seed gives the same model"),
            whole(0, 2**31 - 1),
            lambda seed: tr("seed {seed}", seed=seed),
        ),
    ] = 0
    classes: int = CLASSES  # how many scores the network gives, which the data decides
    even_start: bool = False  # the output layer starts near zero, so the first bars are all equal
    smoothing: float = 0.0  # the share of a target that is spread over all the classes
    synthetic: int = 0  # generated digits that join the data
    non_digits: int = 0  # generated letters, signs and doodles that join the data
    generated_share: float = 0.6  # of those two kinds, how many an epoch takes for each real digit

    def __post_init__(self) -> None:
        for field, option in OPTIONS.items():
            option.check(getattr(self, field))
        if not (0 <= self.smoothing < 1 and 0 <= self.generated_share <= 10):
            raise SettingError(tr("the smoothing or the share of generated frames is out of range"))
        if not MIN_CLASSES <= self.classes <= MAX_CLASSES:
            message = tr_later("there must be 2 to {most} classes, not {count:,}")
            raise SettingError(tr(message, most=MAX_CLASSES, count=self.classes))
        if self.weight_count > MAX_WEIGHTS:
            message = tr_later("the number of weights must be at most {most:,}, not {count:,}")
            raise SettingError(tr(message, most=MAX_WEIGHTS, count=self.weight_count), "hidden")

    @property
    def sizes(self) -> tuple[int, ...]:
        """The width of each layer, from the pixels to the scores."""
        return (INPUTS, *self.hidden, self.classes)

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
    def has_penalty(self) -> bool:
        """Whether the decay is a term of the loss. Muon shrinks the weights directly instead."""
        return bool(self.weight_decay) and self.optimizer in ("sgd", "adam")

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
