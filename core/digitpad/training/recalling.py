"""Examples of a model's classes, drawn out of the model itself.

Teaching replays old examples beside the new ones, or the model would forget them. A model of the
user's own classes may have come without its data, so pictures are made that it is sure of.
"""

import numpy as np
import torch

from digitpad.data.datasets import Examples, join
from digitpad.data.synthetic import scribble
from digitpad.model.modelfile import Model
from digitpad.training.network import MLP

STEPS, STEP_SIZE = 12, 24.0  # of gradient ascent on the pixels, in levels of 255
FADING = 0.85  # of a picture at each step, so that the scribble it starts as gives way


def recall(model: Model, count: int, device: torch.device) -> Examples:
    """Scribbles, each changed until it shows the model one of its classes."""
    card, network = model.card, MLP.of(model).requires_grad_(False).to(device)
    starts = join(list(scribble(count, 0, np.random.default_rng(0))))
    labels = np.arange(count) % card.classes
    frames = torch.tensor(starts.frames, dtype=torch.float32, device=device)
    targets = torch.tensor(labels, device=device)
    for _ in range(STEPS):
        frames.requires_grad_()
        loss = torch.nn.functional.cross_entropy(network(frames), targets, reduction="sum")
        (gradient,) = torch.autograd.grad(loss, frames)
        size = gradient.square().mean(dim=(1, 2), keepdim=True).sqrt().clamp(min=1e-20)
        frames = (frames.detach() * FADING - STEP_SIZE * gradient / size).clamp(0, 255)
    answers = network(frames).argmax(dim=1).cpu().numpy()  # nearly all are their targets by now
    return Examples(frames.round().byte().cpu().numpy(), answers, "", card.class_names)
