"""Telling when a run has gone wrong, and why."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Note
from digitpad.model.recipe import Recipe
from digitpad.training.network import MLP
from digitpad.training.presets import PRESETS

EXPLODED = 1000.0  # guessing costs under 10 with any of the losses
# A loss that jumps to this many times its start can leave every unit dead, and then falls back to
# the cost of guessing. A run that is only slow stays within a few percent of its start.
JUMP = 2.0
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
    tenth = max(len(losses) // 10, 1)
    start, end = losses[0], fmean(losses[-tenth:])
    gradients = [layer.weight.grad for layer in network.linears]
    sizes = [float(gradient.abs().mean()) for gradient in gradients if gradient is not None]
    ratio = sizes[-1] / (sizes[0] + 1e-30)
    if end < start / JUMP:
        advice = (
            "The loss fell, but the test digits are read badly. Check that the labels are right, "
            "and that the test part is like the training part."
        )
    elif max(losses) > JUMP * start:
        raise diverged(recipe)
    elif recipe.activation == "sigmoid" and recipe.optimizer == "sgd" and ratio > VANISHED:
        advice = (
            "The network stalled: this is the vanishing gradient. Each sigmoid passes back at "
            f"most a quarter of it, so the first layer's is {ratio:,.0f} "
            "times smaller than the last's. Try ReLU, fewer layers or the quick preset."
        )
    else:
        advice = (
            "The network learned too little. Try more epochs, a smaller batch, a higher "
            "rate or wider layers."
        )
    yield Note(advice, is_warning=True)
