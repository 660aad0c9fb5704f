"""Drawings of classes that are no digits, and checkpoints as students save them."""

import json

import numpy as np
import torch
from torch import nn

from digitpad.data.datasets import load_mnist
from small import shaky

_RING = [[50 + 50 * np.sin(turn), 50 - 50 * np.cos(turn)] for turn in np.linspace(0, 2 * np.pi, 13)]
SHAPES = {
    "○": [_RING],
    "△": [[[50, 0], [0, 100], [100, 100], [50, 0]]],
    "一": [[[0, 50], [50, 50], [100, 50]]],
    "川": [[[0, 0], [0, 100]], [[40, 15], [40, 85]], [[80, 0], [80, 100]]],
}
TANGLE = [[[0, 20], [90, 100], [70, 0], [10, 90], [100, 40], [0, 55], [55, 100], [35, 0], [95, 75]]]


def write_drawings(path, classes=SHAPES, each=5, seed=0):
    rng = np.random.default_rng(seed)
    lines = (
        json.dumps({"label": name, "strokes": shaky(strokes, rng, 4)}, ensure_ascii=False)
        for name, strokes in classes.items()
        for _ in range(each)
    )
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def students_network(activation=nn.ReLU, mean=0.0, std=1.0, layers=None, steps=150):
    """A small MLP, trained for a moment, and a function that gives its answers to frames."""
    digits = load_mnist().train.take(slice(100 * steps))
    labels = torch.tensor(digits.labels)

    def inputs(frames):
        return (torch.tensor(frames).flatten(1) / 255 - mean) / std

    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = nn.Sequential(*(layers() if layers else _plain(activation)))
    for batch, targets in zip(inputs(digits.frames).split(100), labels.split(100), strict=True):
        network.zero_grad()
        nn.functional.cross_entropy(network(batch), targets).backward()
        with torch.no_grad():
            for parameter in network.parameters():
                parameter -= 0.2 * parameter.grad
    network.eval()
    return network, lambda frames: network(inputs(frames)).softmax(dim=1).detach().numpy()


def _plain(activation):
    return nn.Linear(784, 24), activation(), nn.Linear(24, 10)
