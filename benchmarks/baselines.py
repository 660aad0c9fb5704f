"""Other ways to train the same network. Each gives its seconds and its test accuracy.

The clock covers loading and preparing the data, and leaves out imports.
"""

import shutil
import tempfile
import time
import warnings
from itertools import pairwise
from pathlib import Path

import torch
from sklearn.neural_network import MLPClassifier
from torch import nn
from torchvision import datasets, transforms

from digitpad.data.datasets import load_mnist
from digitpad.ink.framing import MEAN, STD
from digitpad.model.recipe import CLASSES, HIDDEN, INPUTS
from digitpad_assets import MNIST

torch.optim.SGD([torch.zeros(1)])  # the first optimizer imports two seconds' worth of modules


def _network(seed: int) -> nn.Module:
    torch.manual_seed(seed)
    layers = [nn.Linear(*sizes) for sizes in pairwise((INPUTS, *HIDDEN, CLASSES))]
    return nn.Sequential(nn.Flatten(), *[m for layer in layers for m in (layer, nn.ReLU())][:-1])


def _tensors() -> list[torch.Tensor]:
    mnist = load_mnist()
    return [
        tensor
        for part in (mnist.train, mnist.test)
        for tensor in (
            torch.from_numpy(part.frames).flatten(1).float().div_(255).sub_(MEAN).div_(STD),
            torch.from_numpy(part.labels),
        )
    ]


def _step(network: nn.Module, optimizer: torch.optim.Optimizer, inputs, labels) -> None:
    optimizer.zero_grad()
    nn.functional.cross_entropy(network(inputs), labels).backward()
    optimizer.step()


@torch.no_grad()
def _right(network: nn.Module, inputs, labels) -> int:
    return int((network(inputs).argmax(dim=1) == labels).sum())


def tutorial(seed: int, epochs: int) -> tuple[float, float]:
    """The classic recipe on torchvision's DataLoader."""
    with tempfile.TemporaryDirectory() as root:
        shutil.copytree(MNIST, Path(root, "MNIST", "raw"))
        started = time.perf_counter()
        transform = transforms.Compose([transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
        train, test = (
            torch.utils.data.DataLoader(datasets.MNIST(root, part, transform), 64, shuffle=part)
            for part in (True, False)
        )
    network = _network(seed)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01, momentum=0.5)
    for _ in range(epochs):
        for batch in train:
            _step(network, optimizer, *batch)
        right = sum(_right(network, *batch) for batch in test)
    return time.perf_counter() - started, right / len(test.dataset)


def scikit_learn(seed: int, epochs: int) -> tuple[float, float]:
    """MLPClassifier with its default Adam."""
    warnings.simplefilter("ignore")
    started = time.perf_counter()
    inputs, labels, test_inputs, test_labels = (tensor.numpy() for tensor in _tensors())
    classifier = MLPClassifier(HIDDEN, random_state=seed)
    for _ in range(epochs):
        classifier.partial_fit(inputs, labels, classes=range(CLASSES))
    accuracy = classifier.score(test_inputs, test_labels)
    return time.perf_counter() - started, accuracy


def hand_tuned(seed: int, epochs: int) -> tuple[float, float]:
    """Float32 PyTorch with resident data, fused Adam, a one-cycle rate and batches of 256."""
    started = time.perf_counter()
    inputs, labels, *test = _tensors()
    network = _network(seed)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 0.004, epochs=epochs, steps_per_epoch=-(-len(labels) // 256)
    )
    for _ in range(epochs):
        for rows in torch.randperm(len(labels)).split(256):
            _step(network, optimizer, inputs[rows], labels[rows])
            schedule.step()
    accuracy = _right(network, *test) / len(test[1])
    return time.perf_counter() - started, accuracy
