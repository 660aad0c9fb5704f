"""Measuring a network in training: its accuracy, and the temperature that makes it honest."""

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.data.datasets import Examples
from digitpad.model.card import CLASSES
from digitpad.training.learner import Learner
from digitpad.training.losses import cross_entropy_terms

CHUNK = 1000  # frames scored together: what stays in the processor's cache
TEMPERATURE_RANGE, TEMPERATURE_STEPS = (-2, 2), 81  # powers of two: 0.25 to 4


@torch.no_grad()
def _logits(learner: Learner, examples: Examples) -> Tensor:
    device = learner.parameters[0].device
    chunks = torch.from_numpy(examples.frames).split(CHUNK)
    return torch.cat([learner(frames.to(device)) for frames in chunks]).cpu()


def accuracy(learner: Learner, examples: Examples) -> float:
    return float((_logits(learner, examples).argmax(dim=1).numpy() == examples.labels).mean())


def fit_temperature(learner: Learner, held_back: Examples) -> float:
    """The T for which softmax(logits / T) best predicts digits that the network has not seen."""
    logits = _logits(learner, held_back)
    targets = functional.one_hot(torch.from_numpy(held_back.labels), CLASSES)
    # Two decimals, so that the division that the Explain tab shows can be checked by hand.
    candidates = [
        round(t, 2) for t in torch.logspace(*TEMPERATURE_RANGE, TEMPERATURE_STEPS, 2).tolist()
    ]
    return min(candidates, key=lambda t: float(cross_entropy_terms(logits / t, targets).sum()))
