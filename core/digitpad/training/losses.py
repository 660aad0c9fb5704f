"""The three losses, term by term.

Each loss takes `logits` [..., classes] and `targets` of the same shape (one-hot, or any
distribution) and gives one term for each class. An example's loss is the sum of its terms.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.model.recipe import HINGE_MARGIN, Loss


def cross_entropy_terms(logits: Tensor, targets: Tensor) -> Tensor:
    """-y log p, in nats."""
    return -targets * torch.log_softmax(logits, dim=-1)


def hinge_terms(logits: Tensor, targets: Tensor, margin: float = HINGE_MARGIN) -> Tensor:
    """How far each wrong class's score reaches into the margin below the true class's."""
    true_score = (logits * targets).sum(dim=-1, keepdim=True)
    return (logits - true_score + margin).relu() * (1 - targets)


def one_vs_rest_terms(logits: Tensor, targets: Tensor) -> Tensor:
    """The binary log loss of each class's own sigmoid, in nats."""
    return functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")


LOSS_TERMS: dict[Loss, Callable[[Tensor, Tensor], Tensor]] = {
    "cross-entropy": cross_entropy_terms,
    "hinge": hinge_terms,
    "one-vs-rest": one_vs_rest_terms,
}


def make_criterion(loss: Loss) -> Callable[[Tensor, Tensor], Tensor]:
    """The mean loss of a batch, in float32 whatever the precision of its logits."""
    return lambda logits, targets: LOSS_TERMS[loss](logits.float(), targets).sum() / len(logits)
