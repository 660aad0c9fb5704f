"""Keeps a run's losses and scores, and turns them into events."""

import math
import time
from array import array
from collections.abc import Iterator
from statistics import fmean

import torch
from torch import Tensor

from digitpad.base.progress import Progress
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EXPLODED, REPORT_EVERY, EpochReport, LossReport, Point
from digitpad.training.diagnosis import diverged
from digitpad.training.events import Event
from digitpad.training.gauge import Gauge

READ_BACK_EVERY = 20  # batches; reading a loss makes the host wait for a GPU
EARLY_SPACING = 1.6  # before the first epoch's report, each point is this many times as far in
MOST_SHORT_EPOCHS = 30  # that are reported, where the test set is larger than `train_size`


class History:
    def __init__(
        self, recipe: Recipe, gauge: Gauge, batches_per_epoch: int, started: float, *, curves: bool
    ) -> None:
        self.recipe, self.gauge, self.per_epoch = recipe, gauge, batches_per_epoch
        self.done, self.total = 0, recipe.epochs * batches_per_epoch
        self.losses = array("f")  # of every batch
        self.reports: list[LossReport] = []
        self.epochs: list[EpochReport] = []
        self.points: list[Point] = []
        self._started, self._first_batch_time = started, time.perf_counter()
        self._curves, self._next_early = curves, 1
        # Testing after each of many short epochs would take far longer than the training.
        is_short = recipe.train_size and batches_per_epoch * recipe.batch_size < len(gauge.test)
        self._epochs_apart = math.ceil(recipe.epochs / MOST_SHORT_EPOCHS) if is_short else 1
        self._counted = 0  # the batch number that reports show
        self._on_device: list[Tensor] = []

    @property
    def progress(self) -> float:
        """The middle of the coming batch, as a share of the run."""
        return (self.done + 0.5) / self.total

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def leave_out(self, seconds: float) -> None:
        """Time for which the run stood still is no part of how long it took."""
        self._started += seconds
        self._first_batch_time += seconds

    def before_first_batch(self) -> Iterator[Event]:
        if self._curves:
            yield self._keep(self.gauge.point(0, self.seconds))
        yield Progress(0, self.total)

    def after_batch(self, loss: Tensor) -> Iterator[Event]:
        """The last event is the `Progress`, so a run that pauses there has said all it knows."""
        self._on_device.append(loss.detach())
        self.done += 1
        self._counted += 1
        epoch, ends_epoch = math.ceil(self.done / self.per_epoch), self.done % self.per_epoch == 0
        if ends_epoch or self._counted % READ_BACK_EVERY == 0:
            yield from self._read_back()
        if self._counted % REPORT_EVERY == 0:
            mean = fmean(self.losses[-REPORT_EVERY:])
            self.reports.append(LossReport(epoch, self._counted, self.done / self.per_epoch, mean))
            yield self.reports[-1]
        if ends_epoch and self.per_epoch >= REPORT_EVERY:  # else it runs on, or nothing would show
            self._counted = 0
        if ends_epoch and (epoch % self._epochs_apart == 0 or self.done == self.total):
            yield from self._report_epoch(epoch)
        elif self._curves and not self.epochs and self.done >= self._next_early:
            self._next_early = math.ceil(self.done * EARLY_SPACING)
            yield self._keep(self.gauge.point(self.done, self.seconds))
        pace = (time.perf_counter() - self._first_batch_time) / self.done
        yield Progress(self.done, self.total, pace * (self.total - self.done))

    def cut_short(self) -> Point:
        """End the curves here, as a finished run's end: scored on every example."""
        if self.points and self.points[-1].batches_done == self.done:
            self.points.pop()
        return self._keep(self.gauge.point(self.done, self.seconds, "last"))

    def _report_epoch(self, epoch: int) -> Iterator[Event]:
        is_last = self._curves and self.done == self.total
        point = self.gauge.point(self.done, self.seconds, "last" if is_last else "epoch")
        if self._curves:
            yield self._keep(point)
        loss = fmean(self.losses[-self.per_epoch :])
        self.epochs.append(EpochReport(epoch, loss, point.test_accuracy, self.seconds))
        yield self.epochs[-1]

    def _keep(self, point: Point) -> Point:
        self.points.append(point)
        return point

    def _read_back(self) -> Iterator[Event]:
        losses = torch.stack(self._on_device).tolist()
        self._on_device.clear()
        if not all(loss < EXPLODED for loss in losses):  # NaN fails this comparison too
            if self._curves:
                yield self._keep(self.gauge.point(self.done, self.seconds))
            raise diverged(self.recipe)
        self.losses.extend(losses)
