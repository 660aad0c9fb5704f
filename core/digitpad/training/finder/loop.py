"""Training the finder, and writing it as ONNX."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn

from digitpad.base.destinations import write_file
from digitpad.data.pages.shapes import Shapes
from digitpad.data.pages.tiles import make_tile
from digitpad.model.onnx_export import ONNX
from digitpad.training.device import fastest_precision
from digitpad.training.finder.losses import losses
from digitpad.training.finder.network import Finder
from digitpad.training.optimizers import orthogonalize

BATCH, FRESH = (
    8,
    2,
)  # tiles in a step, and how many of them are new: making one costs as much as a look at it
POOL = 6000  # recent tiles, from which the rest of a batch is drawn
RATE, MOMENTUM, WEIGHT_DECAY = 0.007, 0.93, 0.01  # of the hidden layers, under Muon
OUTER_RATE = 0.002  # of the rest, under Adam
WARM_UP, COOL_DOWN = 100, 0.8  # steps; the share of the run over which the rates fall to zero


# Pages differ so much that a batch of eight gives noisy statistics. So batch normalization only
# measures them during this share of the run, and then keeps them fixed.
SETTLING = 0.25


def train_finder(
    finder: Finder, shapes: Shapes, steps: int, rng: np.random.Generator
) -> Iterator[dict[str, float]]:
    """Train in place, giving the parts of each step's loss."""
    finder.to(memory_format=torch.channels_last).train()
    outer_layers = (
        finder.down[0].get_submodule("0.0"),
        finder.to_maps,
        finder.to_coarse_maps,
        finder.to_facts[-1],
    )
    layers = [
        m
        for m in finder.modules()
        if isinstance(m, nn.Conv2d | nn.Linear) and m not in outer_layers
    ]
    velocities = {layer.weight: torch.zeros_like(layer.weight) for layer in layers}
    adam = torch.optim.Adam(
        [p for p in finder.parameters() if p not in velocities], betas=(0.9, 0.99), fused=True
    )
    precision = fastest_precision(torch.device("cpu"))
    pool = deque((make_tile(shapes, rng) for _ in range(min(steps, 300))), POOL)
    for step in range(steps):
        pool.extend(fresh := [make_tile(shapes, rng) for _ in range(FRESH)])
        tiles = fresh + [pool[index] for index in rng.integers(len(pool), size=BATCH - FRESH)]
        finder.train(step < SETTLING * steps).zero_grad()
        with torch.autocast("cpu", torch.bfloat16, precision is torch.bfloat16):
            parts = losses(finder, tiles)
        torch.stack(list(parts.values())).sum().backward()
        pace = min((step + 1) / WARM_UP, 1, (1 - step / steps) / COOL_DOWN)
        adam.param_groups[0]["lr"] = OUTER_RATE * pace
        adam.step()
        with torch.no_grad():
            for weight, velocity in velocities.items():
                assert weight.grad is not None
                velocity.lerp_(weight.grad, 1 - MOMENTUM)
                ahead = weight.grad.lerp(velocity, MOMENTUM).to(precision).flatten(1)
                weight.mul_(1 - RATE * pace * WEIGHT_DECAY)
                weight.sub_(orthogonalize(ahead).reshape(weight.shape), alpha=RATE * pace)
        yield {name: part.item() for name, part in parts.items()}


def export_finder(finder: Finder, path: Path) -> None:
    """One file, for a picture of any size."""
    blocks = {1: 32 * torch.export.Dim("rows", min=2), 2: 32 * torch.export.Dim("columns", min=2)}
    program = torch.onnx.export(
        finder.to(memory_format=torch.contiguous_format).eval(),
        (torch.zeros(1, 128, 192, 3, dtype=torch.uint8),),
        input_names=["pixels"],
        output_names=["maps", "cells", "facts"],
        dynamic_shapes=[blocks],
        verbose=False,
    )
    assert program
    model = program.model_proto
    for item in (model.graph, *model.graph.node, *model.graph.value_info):
        del item.metadata_props[:]  # stack traces, with this machine's paths
    write_file(path, model.SerializeToString(), ONNX)
