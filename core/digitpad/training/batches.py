"""The training data, resident on the device as bytes, served as shuffled and warped batches."""

import math
from collections.abc import Iterator

import torch
from torch import Generator, Tensor

from digitpad.network.card import CLASSES, Recipe
from digitpad.training.augment import Warps
from digitpad.training.datasets import Examples


class Batches:
    def __init__(
        self, pool: Examples, recipe: Recipe, generator: Generator, device: torch.device
    ) -> None:
        self.size, self.generator = recipe.batch_size, generator
        self.frames = torch.from_numpy(pool.frames).to(device)
        # A digit's target is one-hot. The last row is a non-digit's: ten equal probabilities.
        targets = torch.cat([torch.eye(CLASSES), torch.full((1, CLASSES), 1 / CLASSES)])
        self.targets = targets[torch.from_numpy(pool.labels)].to(device)
        strength = recipe.augmentation
        self.warps = (
            Warps(strength, min(self.size, len(pool)), generator, device) if strength else None
        )

    def __len__(self) -> int:
        return math.ceil(len(self.frames) / self.size)

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        """One epoch of frames [n, 28, 28] from 0 to 255, with their targets [n, 10]."""
        for indices in (
            self._shuffled().tensor_split(len(self))
            if self.warps
            else self._shuffled().split(self.size)
        ):
            frames = self.frames.index_select(0, indices).float()
            yield (
                self.warps(frames) if self.warps else frames,
                self.targets.index_select(0, indices),
            )

    def sample(self, count: int) -> Tensor:
        frames = self.frames[self._shuffled()[:count]].float()
        return self.warps(frames) if self.warps else frames

    def _shuffled(self) -> Tensor:
        return torch.randperm(len(self.frames), generator=self.generator).to(self.frames.device)
