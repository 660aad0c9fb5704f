"""The forward pass in NumPy: from frames to probabilities, with no need of torch.

`training/network.py` is the same network as an `nn.Module`, and a test holds the two together.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import MEAN, STD, Frames
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad.model.recipe import INPUTS, Activation

Floats = NDArray[np.float32]

CHUNK = 1024  # frames that go through together, so that memory does not grow with a batch
LEAK = 0.01  # `nn.LeakyReLU`'s slope below zero


def sigmoid[F: np.floating](x: NDArray[F]) -> NDArray[F]:
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    return np.tanh(x / 2) / 2 + 0.5


def softmax[F: np.floating](logits: NDArray[F]) -> NDArray[F]:
    """exp(z) / sum(exp(z)) along the last axis. Taking the top score off first changes nothing."""
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def gelu(x: Floats) -> Floats:
    """x times the normal distribution's share below x, by Abramowitz and Stegun's 7.1.26."""
    t = 1 / (1 + 0.3275911 * np.abs(x) / 2**0.5)
    series = 0.254829592 + t * (
        -0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))
    )
    tail = t * series * np.exp(-x * x / 2) / 2
    return x * np.where(x > 0, 1 - tail, tail)


ACTIVATIONS: dict[Activation, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0, out=x),
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "leaky-relu": lambda x: np.maximum(x, LEAK * x),
    "gelu": gelu,
    "elu": lambda x: np.maximum(x, 0) + np.expm1(np.minimum(x, 0)),
    "silu": lambda x: x * sigmoid(x),
}


def network_inputs(frames: Frames, card: Card | None = None, *, normalized: bool = True) -> Floats:
    """What the first layer receives [n, 784]. Only a lesson switches `normalized` off."""
    mean, std = (0, 1) if not normalized else (card.mean, card.std) if card else (MEAN, STD)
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
        [
            layer_outputs(model, network_inputs(c, model.card, normalized=normalized))[-1]
            for c in chunks
        ]
    )
