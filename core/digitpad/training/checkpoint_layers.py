"""From a `state_dict` to an MLP's layers. It names the weights, but not how they are joined."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.model.class_names import listing
from digitpad.model.forward import Floats
from digitpad.model.options import MAX_LAYERS
from digitpad.model.recipe import INPUTS
from digitpad.training.checkpoint_file import HOW_TO_SAVE, StateDict

MAX_ORDERS = 24  # of layers that have the same shape; that is every order of four
MAX_STEPS = 10_000  # of the search for those orders
EPSILON = 1e-5  # `nn.BatchNorm1d`'s
_BATCH_NORM = {"weight", "bias", "running_mean", "running_var", "num_batches_tracked"}


class Layer(NamedTuple):
    weight: Floats  # [outputs, inputs]
    bias: Floats  # [outputs]


class Scaling(NamedTuple):
    """What a trained batch normalization does: x * gain + shift."""

    gain: Floats
    shift: Floats


def arrangements(state: StateDict) -> list[list[Layer]]:
    """The MLPs that these weights could be, the likeliest first."""
    modules: dict[str, StateDict] = {}
    for key, array in state.items():
        module, _, name = key.rpartition(".")
        modules.setdefault(module, {})[name] = array
    _check_kind(state)
    layers, scalings, others = [], [], []
    for module, parts in modules.items():
        weight = parts.get("weight", np.zeros(0, np.float32))
        bias = parts.get("bias", np.zeros(weight.shape[:1], np.float32))
        if (
            weight.ndim == 2
            and parts.keys() <= {"weight", "bias"}
            and bias.shape == weight.shape[:1]
        ):
            layers.append(Layer(weight, bias))
        elif _is_batch_norm(parts):
            gain = parts.get("weight", 1) / np.sqrt(parts["running_var"] + np.float32(EPSILON))
            scalings.append(Scaling(gain, parts.get("bias", 0) - parts["running_mean"] * gain))
        else:
            others += [f"{module}.{name}".lstrip(".") for name in parts]
    if others:
        raise DigitpadError(
            tr(
                "it has more than nn.Linear and nn.BatchNorm1d layers, which are all that "
                "Digitpad can run: {names}",
                names=listing(others, 4),
            )
        )
    if len(layers) > MAX_LAYERS + 1:
        raise DigitpadError(
            tr("it has more than {limit} hidden layers, the limit", limit=MAX_LAYERS)
        )
    orders = list(islice(filter(None, islice(_chains(layers, INPUTS), MAX_STEPS)), MAX_ORDERS))
    found = [each for order in orders for each in _with_scalings(order, scalings)]
    if not found:
        shapes = [f"{layer.weight.shape[1]}→{layer.weight.shape[0]}" for layer in layers]
        raise DigitpadError(
            tr(
                "its layers ({shapes}) do not form one chain from 784 pixels, as an MLP's do",
                shapes=listing(shapes),
            )
        )
    return found


def _check_kind(state: StateDict) -> None:
    if convolution := next((key for key, array in state.items() if array.ndim > 2), None):
        raise DigitpadError(
            tr(
                "it is a convolutional network ({name} is a convolution), and Digitpad shows MLPs; "
                "train one of nn.Linear layers from 784 pixels, and save it with {code}",
                name=convolution,
                code=HOW_TO_SAVE,
            )
        )
    if not all(np.isfinite(array).all() for array in state.values()):
        raise DigitpadError(tr("some of its weights are not numbers: its training diverged"))


def _is_batch_norm(parts: StateDict) -> bool:
    shapes = {array.shape for name, array in parts.items() if name != "num_batches_tracked"}
    return (
        {"running_mean", "running_var"} <= parts.keys() <= _BATCH_NORM
        and [len(shape) for shape in shapes] == [1]
        and bool((parts["running_var"] >= 0).all())
    )


def _chains(layers: list[Layer], inputs: int) -> Iterator[list[Layer] | None]:
    """Each order in which every layer takes what the one before gives, and None at a dead end."""
    if not layers:
        yield []
    fitting = [place for place, layer in enumerate(layers) if layer.weight.shape[1] == inputs]
    if layers and not fitting:
        yield None
    for place in fitting:
        first, others = layers[place], layers[:place] + layers[place + 1 :]
        for rest in _chains(others, len(first.weight)):
            yield None if rest is None else [first, *rest]


def _with_scalings(layers: list[Layer], scalings: list[Scaling]) -> Iterator[list[Layer]]:
    """Each scaling multiplied into a layer, as if it came before the activation, or after it."""
    widths = [INPUTS, *(len(layer.weight) for layer in layers)]
    at: dict[int, Scaling] = {}  # 0 is on the pixels, and 1 on the first layer's outputs
    for scaling in scalings:
        free = (p for p, width in enumerate(widths) if width == len(scaling.gain) and p not in at)
        if (place := next(free, None)) is None:
            return
        at[place] = scaling
    for is_after in (False, True)[: 1 + bool(at)]:
        folded = list(layers)
        for place, (gain, shift) in sorted(at.items()):
            if place == 0 or (is_after and place < len(layers)):
                weight, bias = folded[place]
                folded[place] = Layer(weight * gain, bias + weight @ shift)
            else:
                weight, bias = folded[place - 1]
                folded[place - 1] = Layer(weight * gain[:, None], bias * gain + shift)
        yield folded
