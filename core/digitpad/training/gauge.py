"""Measures a network in training for its curves. Nothing here has a say in what it learns."""

from typing import Literal

import numpy as np
import torch

from digitpad.data.datasets import Examples
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EXPLODED, Point
from digitpad.training.network import MLP
from digitpad.training.scoring import score

SAMPLE = 1000  # examples that stand for a larger set: an accuracy to within a point or two


class Gauge:
    def __init__(
        self, network: MLP, recipe: Recipe, train: Examples, test: Examples, precision: torch.dtype
    ) -> None:
        self.network, self.recipe, self.precision = network, recipe, precision
        self.train, self.test = train, test
        self._train_sample, self._test_sample = _sample(train), _sample(test)

    def point(
        self, batches_done: int, seconds: float, at: Literal["batch", "epoch", "last"] = "batch"
    ) -> Point:
        """A batch's point scores samples, an epoch's the whole test set, and the last one all."""
        train = self.train if at == "last" else self._train_sample
        test = self._test_sample if at == "batch" else self.test
        network, loss = self.network, self.recipe.loss
        return Point(
            batches_done,
            seconds,
            *score(network, train, loss, self.precision),
            *score(network, test, loss, torch.float32 if at == "last" else self.precision),
            self._penalty(),
        )

    @torch.no_grad()
    def _penalty(self) -> float:
        if not self.recipe.has_penalty:
            return 0.0
        squares = sum(parameter.square().sum() for parameter in self.network.parameters())
        penalty = self.recipe.weight_decay / 2 * float(squares)
        return penalty if penalty < EXPLODED else EXPLODED


def _sample(examples: Examples) -> Examples:
    """Always the same ones, from all over the set, which may be sorted by class or by writer."""
    if len(examples) <= SAMPLE:
        return examples
    return examples.take(np.random.default_rng(0).choice(len(examples), SAMPLE, replace=False))
