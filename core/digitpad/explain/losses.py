"""The three losses of one example, term by term, and the curves that the terms lie on.

They are in NumPy, so that a lesson need not wait for torch. A test holds them to training's own.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from digitpad.explain.softmax import SoftmaxSteps, Values
from digitpad.model.forward import sigmoid, softmax
from digitpad.model.recipe import HINGE_MARGIN, Loss

NATS, BITS = 1.0, math.log(2)  # what a loss in nats is divided by
CURVE_POINTS = 120  # enough for a curve to look smooth across a screen


@dataclass(frozen=True, eq=False)
class LossTerms:
    inputs: Values  # what each term is worked out from: p, a lead over the true score, or σ(z)
    terms: Values

    @property
    def total(self) -> float:
        return float(self.terms.sum())


def cross_entropy(steps: SoftmaxSteps, label: int, unit: float = NATS) -> LossTerms:
    """-log p of the true class. It is taken from the scores, so it is finite where p is 0."""
    surprises = np.logaddexp.reduce(steps.scaled) - steps.scaled
    return LossTerms(steps.probabilities, _one_hot(label, surprises) * surprises / unit)


def cross_entropy_gradient(steps: SoftmaxSteps, label: int, unit: float = NATS) -> Values:
    """(p - y) / T: how the cross-entropy changes with each score z."""
    return (steps.probabilities - _one_hot(label, steps.scores)) / steps.temperature / unit


def hinge(scores: Values, label: int, margin: float = HINGE_MARGIN) -> LossTerms:
    """Each wrong class pays max(0, its lead over the true class + margin)."""
    leads = scores - scores[label]
    return LossTerms(leads, np.maximum(leads + margin, 0) * (1 - _one_hot(label, scores)))


def one_vs_rest(scores: Values, label: int, unit: float = NATS) -> LossTerms:
    """Each class answers yes or no by a sigmoid of its own, and pays -log of the right answer."""
    # -log σ(z) = log(1 + exp(-z)) for a yes, and -log(1 - σ(z)) = log(1 + exp(z)) for a no.
    terms = np.logaddexp(0, np.where(_one_hot(label, scores), -scores, scores))
    return LossTerms(sigmoid(scores), terms / unit)


def loss_and_gradient(
    loss: Loss, scores: Values, label: int, temperature: float = 1.0
) -> tuple[float, Values]:
    """One example's loss, and how it changes with each score. Nothing is rounded."""
    truth = _one_hot(label, scores)
    if loss == "hinge":
        terms = hinge(scores, label)
        is_paying = terms.terms > 0
        return terms.total, is_paying - truth * is_paying.sum()
    if loss == "one-vs-rest":
        return one_vs_rest(scores, label).total, sigmoid(scores) - truth
    scaled = scores / temperature
    surprise = float(np.logaddexp.reduce(scaled - scaled[label]))
    return surprise, (softmax(scaled) - truth) / temperature


@cache
def log_loss_curve(unit: float = NATS) -> tuple[Values, Values]:
    """p and -log p, with the points closest together near 0, where the curve is steep."""
    probabilities = np.geomspace(1e-6, 1, CURVE_POINTS)
    return probabilities, -np.log(probabilities) / unit


def hinge_curve(margin: float, low: float, high: float) -> tuple[Values, Values]:
    """A wrong class's lead and its term, at the ends of the range and at the hinge itself."""
    leads = np.array([low, -margin, high])
    return leads, hinge(np.append(leads, 0.0), len(leads), margin).terms[:-1]


def sigmoid_curve(low: float, high: float) -> tuple[Values, Values]:
    scores = np.linspace(low, high, CURVE_POINTS)
    return scores, sigmoid(scores)


def _one_hot(label: int, like: Values) -> Values:
    return np.eye(len(like))[label]
