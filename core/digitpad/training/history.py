"""Keeps a run's losses and scores, and turns them into events."""

import time
from array import array
from collections.abc import Iterator
from statistics import fmean

import torch
from torch import Tensor

from digitpad.base.progress import Progress
from digitpad.model.recipe import Recipe
from digitpad.model.reports import EpochReport, LossReport
from digitpad.training.diagnosis import check_losses
from digitpad.training.events import Event

REPORT_EVERY = 300  # batches
READ_BACK_EVERY = 20  # batches; reading a loss makes the host wait for a GPU


class History:
    def __init__(self, recipe: Recipe, batches_per_epoch: int, started: float) -> None:
        self.recipe, self.per_epoch, self.started = recipe, batches_per_epoch, started
        self.first_batch_time = time.perf_counter()
        self.done, self.total = 0, recipe.epochs * batches_per_epoch
        self.losses = array("f")  # of every batch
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

    def _read_back(self) -> None:
        losses = torch.stack(self._on_device).tolist() if self._on_device else []
        self._on_device.clear()
        check_losses(self.recipe, losses)
        self.losses.extend(losses)
        self._since_report += losses
        self._this_epoch += losses
