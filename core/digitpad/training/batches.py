"""The training data, resident on the device as bytes, served as shuffled and warped batches."""

import math
from collections.abc import Iterator

import torch
from torch import Generator, Tensor

from digitpad.model.recipe import Recipe
from digitpad.training.augment import Warps
from digitpad.training.pool import Pool


class Batches:
    def __init__(
        self, pool: Pool, recipe: Recipe, generator: Generator, device: torch.device
    ) -> None:
        self.real = pool.real
        self.generated = min(len(pool.labels) - pool.real, int(pool.real * recipe.generated_share))
        self.recipe, self.generator = recipe, generator
        self.frames = torch.from_numpy(pool.frames).to(device)
        self.targets = _target_of_each_label(recipe)[torch.from_numpy(pool.labels)].to(device)
        self.warps = Warps(recipe.augmentation, generator, device) if recipe.augmentation else None

    def __len__(self) -> int:
        return math.ceil((self.real + self.generated) / self.recipe.batch_size)

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        """One epoch of frames [n, 28, 28] from 0 to 255, with their targets [n, classes]."""
        order, size = self._shuffled(), self.recipe.batch_size
        if self.recipe.optimizer in ("muon", "lars") and len(order) > size:
            # Fill the last batch: these optimizers would take a full step on a few examples' word.
            order = torch.cat([order, order[: -len(order) % size]])
        for indices in order.split(size):
            yield self._frames(indices), self.targets.index_select(0, indices)

    def sample(self, count: int) -> Tensor:
        """Random frames, warped as a batch's are."""
        return self._frames(self._shuffled()[:count])

    def _frames(self, indices: Tensor) -> Tensor:
        frames = self.frames.index_select(0, indices).float()
        return self.warps(frames) if self.warps else frames

    def _shuffled(self) -> Tensor:
        """Every real example, and a fresh pick of the generated ones."""
        picked = torch.randperm(len(self.frames) - self.real, generator=self.generator)
        rows = torch.cat([torch.arange(self.real), self.real + picked[: self.generated]])
        return rows[torch.randperm(len(rows), generator=self.generator)].to(self.frames.device)


def _target_of_each_label(recipe: Recipe) -> Tensor:
    """[classes + 1, classes]: nearly one-hot for each class, then equal shares for a non-digit."""
    classes = recipe.classes
    flat = torch.full((1, classes), 1 / classes)
    smoothing = recipe.smoothing if recipe.learns_probabilities else 0.0
    return torch.cat([torch.eye(classes).lerp(flat, smoothing), flat])
