"""From a trained network to a model: plain layers, a temperature and a card."""

from collections.abc import Generator, Sequence
from datetime import datetime

import numpy as np
import torch

from digitpad.data.datasets import Dataset, Examples
from digitpad.data.overlap import record
from digitpad.model.card import Card
from digitpad.model.forward import Floats
from digitpad.model.modelfile import Model
from digitpad.store.samples import Sample
from digitpad.training.device import describe_device
from digitpad.training.diagnosis import diagnose, diverged
from digitpad.training.events import Event
from digitpad.training.history import History
from digitpad.training.network import MLP
from digitpad.training.presets import describe
from digitpad.training.projection import Projection
from digitpad.training.scoring import fit_temperature


def finish(
    network: MLP,
    history: History,
    dataset: Dataset,
    samples: Sequence[Sample],
    held_back: Examples | None,
    parent: Model | None,
) -> Generator[Event, None, Model]:
    recipe, accuracy = history.recipe, history.epochs[-1].accuracy
    weights, biases = _plain_layers(network)
    if not all(np.isfinite(array).all() for array in (*weights, *biases)):
        raise diverged(recipe)
    if not parent:
        yield from diagnose(recipe, network, history.losses, accuracy)
    inherited = parent.card.temperature if parent else 1.0
    card = Card(
        name=describe(recipe),
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        recipe=recipe,
        accuracy=accuracy,
        test_set=dataset.test.name,
        temperature=fit_temperature(network, held_back) if held_back else inherited,
        seconds=history.seconds,
        device=describe_device(next(network.parameters()).device),
        reports=tuple(history.reports),
        epochs=tuple(history.epochs),
        samples=len(samples),
        parent=parent.fingerprint if parent else None,
        learned=record(dataset, samples, parent.card if parent else None),
    )
    return Model(card, weights, biases)


@torch.no_grad()
def _plain_layers(network: MLP) -> tuple[list[Floats], list[Floats]]:
    """The weights and biases of the same function as an MLP on normalized pixels."""
    layers = [(layer.weight.detach(), layer.bias.detach()) for layer in network.linears]
    if isinstance(network.prepare, Projection):
        layers[0] = network.prepare.fold(*layers[0])
    return [w.cpu().numpy() for w, _ in layers], [b.cpu().numpy() for _, b in layers]
