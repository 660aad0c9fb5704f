"""The training loop: the one that every preset, the window and the commands share."""

import time
from collections.abc import Generator
from datetime import datetime

import numpy as np
import torch

from digitpad.errors import DigitpadError
from digitpad.network.card import Card, EpochReport, LossReport, Recipe
from digitpad.network.device import describe_device, fastest_precision
from digitpad.network.losses import LOSS_TERMS
from digitpad.network.modelfile import Model
from digitpad.training.batches import Batches
from digitpad.training.datasets import Dataset, Examples, join
from digitpad.training.events import PREPARING, Event, Finished, Progress
from digitpad.training.learner import learner_from, new_learner
from digitpad.training.optimizers import SGD, Muon
from digitpad.training.presets import describe
from digitpad.training.synthetic import synthesize

REPORT_EVERY = 300


def train(
    recipe: Recipe,
    dataset: Dataset,
    device: torch.device,
    *,
    samples: Examples | None = None,
    parent: Model | None = None,
) -> Generator[Event, None, None]:
    started = time.perf_counter()
    generator = torch.Generator().manual_seed(recipe.seed)
    parts = [dataset.train]
    for part in synthesize(
        recipe.synthetic,
        recipe.non_digits * (recipe.loss == "cross-entropy"),
        np.random.default_rng(recipe.seed),
    ):
        parts.append(part)
        yield PREPARING
    if samples:
        parts += [samples] * max(1, len(dataset.train) // (3 if parent else 30) // len(samples))
    batches = Batches(join(*parts), recipe, generator, device)
    learner = (
        learner_from(parent, device)
        if parent
        else new_learner(recipe, batches.sample(3000), generator)
    )
    parameters = [p.requires_grad_() for p in learner.parameters]
    optimizer = (
        SGD(parameters, recipe)
        if recipe.is_classic
        else Muon(parameters, recipe, fastest_precision(device))
    )
    total, done, recent, reports, epochs = recipe.epochs * len(batches), 0, [], [], []
    for epoch in range(1, recipe.epochs + 1):
        losses = []
        if len(batches) >= REPORT_EVERY:
            recent = []
        for batch, (frames, targets) in enumerate(batches, 1):
            loss = LOSS_TERMS[recipe.loss](learner(frames), targets).sum() / len(frames)
            optimizer.step(torch.autograd.grad(loss, parameters), (done + 0.5) / total)
            done += 1
            losses.append(loss.item())
            recent.append(losses[-1])
            if not losses[-1] < 1e4:
                raise DigitpadError("the loss diverged; try a lower learning rate")
            if len(recent) == REPORT_EVERY:
                reports.append(
                    LossReport(epoch, batch, done / len(batches), sum(recent) / len(recent))
                )
                recent = []
                yield reports[-1]
            yield Progress(done, total, (time.perf_counter() - started) * (total - done) / done)
        with torch.no_grad():
            answers = (
                learner(torch.from_numpy(dataset.test.frames).to(device)).argmax(1).cpu().numpy()
            )
        epochs.append(
            EpochReport(
                epoch,
                sum(losses) / len(losses),
                float((answers == dataset.test.labels).mean()),
                time.perf_counter() - started,
            )
        )
        yield epochs[-1]
    network = learner.folded()
    card = Card(
        describe(recipe),
        datetime.now().astimezone().isoformat(timespec="seconds"),
        recipe,
        epochs[-1].accuracy,
        dataset.test.name,
        1.0,
        time.perf_counter() - started,
        describe_device(device),
        tuple(reports),
        tuple(epochs),
        len(samples or ()),
        parent and parent.fingerprint,
    )
    yield Finished(
        Model(
            card,
            [w.cpu().numpy() for w in network.weights],
            [b.cpu().numpy() for b in network.biases],
        )
    )
