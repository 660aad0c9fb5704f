"""Keeps a run's losses and scores, turns them into events, and says when it has gone wrong."""

import time
from collections.abc import Iterator, Sequence
from statistics import fmean

import torch
from torch import Tensor

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Note, Progress
from digitpad.model.card import EpochReport, LossReport, Recipe
from digitpad.training.events import Event
from digitpad.training.presets import PRESETS

REPORT_EVERY = 300  # batches
READ_BACK_EVERY = 20  # batches; reading a loss makes the host wait for a GPU
DIVERGED = 1000.0  # guessing costs under 10 with any of the losses
CHANCE = 0.2  # an accuracy that shows that next to nothing was learned


class History:
    def __init__(self, recipe: Recipe, batches_per_epoch: int, started: float) -> None:
        self.recipe, self.per_epoch, self.started = recipe, batches_per_epoch, started
        self.first_batch_time = time.perf_counter()
        self.done, self.total = 0, recipe.epochs * batches_per_epoch
        self.reports: list[LossReport] = []
        self.epochs: list[EpochReport] = []
        self._counted = 0  # the batch number that reports show
        self._on_device: list[Tensor] = []
        self._since_report: list[float] = []
        self._this_epoch: list[float] = []

    @property
    def progress(self) -> float:
        """The middle of the coming batch, as a share of the run."""
        return (self.done + 0.5) / self.total

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def after_batch(self, loss: Tensor) -> Iterator[Event]:
        self._on_device.append(loss.detach())
        self.done += 1
        self._counted += 1
        if self._counted % READ_BACK_EVERY == 0:
            self._read_back()
        if self._counted % REPORT_EVERY == 0:
            epoch, mean = len(self.epochs) + 1, fmean(self._since_report)
            self.reports.append(LossReport(epoch, self._counted, self.done / self.per_epoch, mean))
            self._since_report.clear()
            yield self.reports[-1]
        pace = (time.perf_counter() - self.first_batch_time) / self.done
        yield Progress(self.done, self.total, pace * (self.total - self.done))

    def after_epoch(self, accuracy: float) -> EpochReport:
        self._read_back()
        loss = fmean(self._this_epoch)
        self.epochs.append(EpochReport(len(self.epochs) + 1, loss, accuracy, self.seconds))
        self._this_epoch.clear()
        if self.per_epoch >= REPORT_EVERY:  # otherwise the count runs on, or nothing would show
            self._counted = 0
            self._since_report.clear()
        return self.epochs[-1]

    def diagnosis(self, weight_gradients: Sequence[Tensor]) -> Iterator[Note]:
        """Say why a run from scratch is no better than guessing, if it is."""
        if self.epochs[-1].accuracy >= CHANCE or self.recipe.preset not in PRESETS:
            return
        recipe = self.recipe
        if recipe.is_classic and recipe.activation == "sigmoid" and recipe.hidden:
            sizes = [float(gradient.abs().mean()) for gradient in weight_gradients]
            ratio = sizes[-1] / (sizes[0] + 1e-30)
            yield Note(
                "The network stalled: this is the vanishing gradient. Each sigmoid passes back at "
                f"most a quarter of it, so the first layer's is {ratio:,.0f} "
                "times smaller than the last's. Try ReLU, fewer layers or the quick preset.",
                is_warning=True,
            )
        elif recipe.lr > PRESETS[recipe.preset].lr:
            raise self.diverged()
        else:
            yield Note(
                "The network learned next to nothing. Try more epochs, a smaller batch, a higher "
                "rate or wider layers.",
                is_warning=True,
            )

    def diverged(self) -> DigitpadError:
        usual = PRESETS.get(self.recipe.preset, self.recipe).lr
        lower = min(usual, self.recipe.lr / 10)
        return DigitpadError(
            f"the loss diverged at a learning rate of {self.recipe.lr:g}, and nothing was saved; "
            f"try a lower rate, such as {lower:g}"
        )

    def _read_back(self) -> None:
        losses = torch.stack(self._on_device).tolist() if self._on_device else []
        self._on_device.clear()
        if not all(loss < DIVERGED for loss in losses):  # NaN fails this comparison too
            raise self.diverged()
        self._since_report += losses
        self._this_epoch += losses
