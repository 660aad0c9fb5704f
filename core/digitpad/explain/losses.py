"""The three losses of one example, term by term, and the curves that the terms lie on."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

from digitpad.explain.softmax import SoftmaxSteps, Values
from digitpad.training.losses import (
    HINGE_MARGIN,
    cross_entropy_terms,
    hinge_terms,
    one_vs_rest_terms,
)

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
    logits = torch.from_numpy(steps.scaled)
    terms = cross_entropy_terms(logits, _one_hot(label, logits)).numpy()
    return LossTerms(steps.probabilities, terms / unit)


def cross_entropy_gradient(steps: SoftmaxSteps, label: int) -> Values:
    """p - y: how the cross-entropy, in nats, changes with each scaled score."""
    return steps.probabilities - np.eye(len(steps.probabilities))[label]


def hinge(scores: Values, label: int, margin: float = HINGE_MARGIN) -> LossTerms:
    """Each wrong class pays max(0, its lead over the true class + margin)."""
    logits = torch.from_numpy(scores)
    terms = hinge_terms(logits, _one_hot(label, logits), margin).numpy()
    return LossTerms(scores - scores[label], terms)


def one_vs_rest(scores: Values, label: int, unit: float = NATS) -> LossTerms:
    """Each class answers yes or no by a sigmoid of its own, and pays -log of the right answer."""
    logits = torch.from_numpy(scores)
    terms = one_vs_rest_terms(logits, _one_hot(label, logits)).numpy()
    return LossTerms(logits.sigmoid().numpy(), terms / unit)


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
    scores = torch.linspace(low, high, CURVE_POINTS, dtype=torch.float64)
    return scores.numpy(), scores.sigmoid().numpy()


def _one_hot(label: int, like: torch.Tensor) -> torch.Tensor:
    return torch.eye(len(like), dtype=like.dtype)[label]
