"""The forward pass in NumPy: from frames to probabilities, with no need of torch.

`training/network.py` is the same network as an `nn.Module`, and a test holds the two together.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import MEAN, STD, Frames
from digitpad.model.modelfile import Model
from digitpad.model.recipe import INPUTS, Activation

Floats = NDArray[np.float32]

CHUNK = 1024  # frames that go through together, so that memory does not grow with a batch


def sigmoid[F: np.floating](x: NDArray[F]) -> NDArray[F]:
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    return np.tanh(x / 2) / 2 + 0.5


def softmax[F: np.floating](logits: NDArray[F]) -> NDArray[F]:
    """exp(z) / sum(exp(z)) along the last axis. Taking the top score off first changes nothing."""
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


ACTIVATIONS: dict[Activation, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "sigmoid": sigmoid,
}


def network_inputs(frames: Frames, *, normalized: bool = True) -> Floats:
    """What the first layer receives [n, 784]. Only a lesson switches `normalized` off."""
    mean, std = (MEAN, STD) if normalized else (0, 1)
    inputs = np.multiply(frames.reshape(-1, INPUTS), 1 / (255 * std), dtype=np.float32)
    inputs -= mean / std
    return inputs


def layer_outputs(model: Model, inputs: Floats) -> list[Floats]:
    """What each layer makes of `inputs` [n, 784]. The last is the logits [n, classes]."""
    activation, outputs = ACTIVATIONS[model.card.recipe.activation], [inputs]
    for weight, bias in zip(model.weights, model.biases, strict=True):
        sums = outputs[-1] @ weight.T
        sums += bias
        outputs.append(sums if weight is model.weights[-1] else activation(sums))
    return outputs[1:]


def logits(model: Model, frames: Frames, *, normalized: bool = True) -> Floats:
    """The scores [n, classes] of frames [n, 28, 28]."""
    chunks = (frames[start : start + CHUNK] for start in range(0, max(len(frames), 1), CHUNK))
    return np.concatenate(
        [layer_outputs(model, network_inputs(c, normalized=normalized))[-1] for c in chunks]
    )
