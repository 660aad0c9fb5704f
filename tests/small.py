"""Small data sets and models for tests that need real training but not a good result."""

import json
import struct
from dataclasses import replace

import numpy as np
import torch

from digitpad.data.datasets import Dataset, load_mnist
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad.training.initial import classic_network
from digitpad.training.loop import train
from digitpad.training.presets import make_recipe
from digitpad.training.runs import train_and_keep
from handwriting import DIGITS


def drain(events):
    """A generator's events, and what it returns."""
    seen = []
    while True:
        try:
            seen.append(next(events))
        except StopIteration as end:
            return seen, end.value


def mnist_slice(count=2000):
    mnist = load_mnist()
    return Dataset(mnist.train.take(slice(count)), mnist.train.take(slice(-1000, None)))


def tiny_recipe(**changes):
    tiny = {"epochs": 1, "batch_size": 100, "hidden": (32,), "synthetic": 0, "non_digits": 0}
    return replace(make_recipe("quick"), **tiny | changes)


def trained(recipe=None, dataset=None, device="cpu", **options):
    events = train(
        recipe or tiny_recipe(), dataset or mnist_slice(), torch.device(device), **options
    )
    return drain(events)[1]


def run(recipe, **options):
    return train_and_keep(recipe, library=Library(), store=SampleStore(), **options)


def shaky(strokes, rng, spread=2.0):
    return [(np.array(s, float) + rng.normal(0, spread, (len(s), 2))).tolist() for s in strokes]


def write_ink(path, per_digit=5, digits=DIGITS, seed=0):
    rng = np.random.default_rng(seed)
    lines = [
        json.dumps({"label": str(label), "strokes": shaky(strokes, rng)})
        for label, strokes in digits.items()
        for _ in range(per_digit)
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def untrained(**changes):
    """A classic network at step 0, of any shape. Other classes than ten have names."""
    recipe = make_recipe("classic", **changes)
    layers = classic_network(recipe, torch.Generator().manual_seed(0)).linears
    names = tuple(f"class {index}" for index in range(recipe.classes)) * (recipe.classes != 10)
    card = Card("untrained", "2026-01-01T00:00:00+00:00", recipe, 0.1, "test", 1.0, 0, "CPU")
    weights, biases = ([getattr(x, k).detach().numpy() for x in layers] for k in ("weight", "bias"))
    return Model(replace(card, class_names=names), weights, biases)


def idx(array):
    return (
        b"\0\0\x08"
        + struct.pack(f">B{array.ndim}I", array.ndim, *array.shape)
        + array.astype(np.uint8).tobytes()
    )
