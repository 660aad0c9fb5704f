"""Telling when a run has gone wrong, and why."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Note
from digitpad.model.recipe import Loss, Recipe
from digitpad.training.network import MLP
from digitpad.training.presets import PRESETS

# What it costs to give every digit the same answer: ln 10, nine margins, and ten sigmoids at 0.1.
GUESSING: dict[Loss, float] = {"cross-entropy": 2.3, "hinge": 9.0, "one-vs-rest": 3.25}
EXPLODED = 1000.0
# A loss that jumps to this many times its start can leave every unit dead, and then falls back to
# the cost of guessing. A run that is only slow stays within a few percent of its start.
JUMP = 2.0
STEADY = 64  # examples, over which a mean loss no longer doubles by chance
HIGH_RATE = 10  # times the preset's; beyond it, a still higher rate is bad advice
USEFUL = 0.5  # below this accuracy a model is wrong more often than right
VANISHED = 30.0  # the last layer's gradient over the first's; in a healthy network it is under 10


def is_useless(accuracy: float) -> bool:
    return accuracy < USEFUL


def diverged(recipe: Recipe) -> DigitpadError:
    lower = min(PRESETS.get(recipe.preset, recipe).lr, recipe.lr / 10)
    return DigitpadError(
        f"the loss diverged at a learning rate of {recipe.lr:g}, and nothing was saved; "
        f"try a lower rate, such as {lower:g}"
    )


def check_losses(recipe: Recipe, losses: Sequence[float]) -> None:
    if not all(loss < EXPLODED for loss in losses):  # NaN fails this comparison too
        raise diverged(recipe)


def diagnose(
    recipe: Recipe, network: MLP, losses: Sequence[float], accuracy: float
) -> Iterator[Note]:
    """Say why a finished run from scratch is useless, if it is. Raises if its loss diverged."""
    if not is_useless(accuracy):
        return
    span = min(math.ceil(STEADY / recipe.batch_size), len(losses))
    means = [fmean(losses[at : at + span]) for at in range(0, len(losses) - span + 1, span)]
    end = fmean(means[-max(len(means) // 10, 1) :])
    gradients = [layer.weight.grad for layer in network.linears]
    sizes = [float(gradient.abs().mean()) for gradient in gradients if gradient is not None]
    ratio = sizes[-1] / (sizes[0] + 1e-30)
    if end < GUESSING[recipe.loss] / 2:
        advice = (
            "The loss fell, but the test digits are read badly. Check that the labels are right, "
            "and that the test part is like the training part."
        )
    elif max(means) > JUMP * means[0]:
        raise diverged(recipe)
    elif recipe.activation == "sigmoid" and recipe.optimizer == "sgd" and ratio > VANISHED:
        advice = (
            "The network stalled: this is the vanishing gradient. Each sigmoid passes back at "
            f"most a quarter of it, so the first layer's is {ratio:,.0f} "
            "times smaller than the last's. Try ReLU, fewer layers or the quick preset."
        )
    elif recipe.lr > HIGH_RATE * PRESETS.get(recipe.preset, recipe).lr:
        advice = "The network learned too little. Try a lower rate, more epochs or wider layers."
    else:
        advice = (
            "The network learned too little. Try more epochs, a smaller batch, a higher "
            "rate or wider layers."
        )
    yield Note(advice, is_warning=True)
