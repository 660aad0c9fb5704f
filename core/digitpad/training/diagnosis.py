"""Telling when a run has gone wrong, and why."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.model.recipe import HINGE_MARGIN, Recipe
from digitpad.training.events import DivergedError
from digitpad.training.network import MLP
from digitpad.training.presets import PRESETS, make_recipe

# A loss that jumps to this many times its start can leave every unit dead, and then falls back to
# the cost of guessing. A run that is only slow stays within a few percent of its start.
JUMP = 2.0
STEADY = 64  # examples, over which a mean loss no longer doubles by chance
HIGH_RATE = 10  # times the preset's; beyond it, a still higher rate is bad advice
USEFUL = 0.5  # below this accuracy a model is wrong more often than right
ABOVE_CHANCE = 1.25  # times a guess's accuracy; with two classes, a guess is right half the time
VANISHED = 30.0  # the last layer's gradient over the first's; in a healthy network it is under 10
HEAVY_DROPOUT, HEAVY_DECAY = 0.6, 0.015  # beyond these, either alone can keep a network down


def is_useless(accuracy: float, classes: int) -> bool:
    return accuracy < max(USEFUL, ABOVE_CHANCE / classes)


def guessing_loss(recipe: Recipe) -> float:
    """What it costs to give every example the same answer: 2.30 for ten classes' cross-entropy."""
    classes = recipe.classes
    return {
        "cross-entropy": math.log(classes),
        "hinge": (classes - 1) * HINGE_MARGIN,
        "one-vs-rest": math.log(classes) - (classes - 1) * math.log(1 - 1 / classes),
    }[recipe.loss]


def diverged(recipe: Recipe) -> DivergedError:
    return DivergedError(
        tr(
            "the loss diverged at a learning rate of {rate:g}, and nothing was saved; "
            "try a lower rate, such as {lower:g}",
            rate=recipe.lr,
            lower=min(_usual_rate(recipe), recipe.lr / 10),
        )
    )


def diagnose(
    recipe: Recipe, network: MLP, losses: Sequence[float], accuracy: float
) -> Iterator[Note]:
    """Say why a finished run from scratch is useless, if it is. Raises if its loss diverged."""
    if not is_useless(accuracy, recipe.classes):
        return
    span = min(math.ceil(STEADY / recipe.batch_size), len(losses))
    means = [fmean(losses[at : at + span]) for at in range(0, len(losses) - span + 1, span)]
    end = fmean(means[-max(len(means) // 10, 1) :])
    gradients = [layer.weight.grad for layer in network.linears]
    sizes = [float(gradient.abs().mean()) for gradient in gradients if gradient is not None]
    ratio = sizes[-1] / (sizes[0] + 1e-30)
    if end < guessing_loss(recipe) / 2 and recipe.train_size:
        advice = tr(
            "The loss fell, but the test examples are read badly: the network has learned its few "
            "examples by heart. Try a larger training size."
        )
    elif end < guessing_loss(recipe) / 2:
        advice = tr(
            "The loss fell, but the test digits are read badly. Check that the labels are right, "
            "and that the test part is like the training part."
        )
    elif max(means) > JUMP * means[0]:
        raise diverged(recipe)
    elif recipe.activation == "sigmoid" and recipe.optimizer == "sgd" and ratio > VANISHED:
        advice = tr(
            "The network stalled: this is the vanishing gradient. Each sigmoid passes back at "
            "most a quarter of it, so the first layer's is {ratio:,.0f} "
            "times smaller than the last's. Try ReLU, fewer layers or the quick preset.",
            ratio=ratio,
        )
    elif recipe.dropout > HEAVY_DROPOUT or (
        recipe.has_penalty and recipe.weight_decay > HEAVY_DECAY
    ):
        advice = tr("The network learned too little. Try less dropout or less weight decay.")
    elif recipe.lr > HIGH_RATE * _usual_rate(recipe):
        advice = tr(
            "The network learned too little. Try a lower rate, more epochs or wider layers."
        )
    else:
        advice = tr(
            "The network learned too little. Try more epochs, a smaller batch, a higher "
            "rate or wider layers."
        )
    yield Note(advice, is_warning=True)


def _usual_rate(recipe: Recipe) -> float:
    if recipe.preset not in PRESETS:
        return recipe.lr
    return make_recipe(recipe.preset, optimizer=recipe.optimizer).lr
