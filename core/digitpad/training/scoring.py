"""Running a network over many frames: its logits, its score and its honest temperature."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.data.datasets import Examples
from digitpad.ink.framing import Frames
from digitpad.model.forward import Floats
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Loss
from digitpad.model.reports import EXPLODED
from digitpad.training.device import memory_errors
from digitpad.training.losses import cross_entropy_terms, make_criterion
from digitpad.training.network import MLP, Normalize

CHUNK = 1000  # frames scored together: what stays in the processor's cache
TEMPERATURE_RANGE, TEMPERATURE_STEPS = (-2, 2), 81  # powers of two: 0.25 to 4
CLOSE_CALL = 0.05  # of a frame's largest logit; bfloat16 errs by about a tenth of this


class Score(NamedTuple):
    loss: float  # the mean, or `EXPLODED` for anything beyond that
    accuracy: float  # 0 to 1


@torch.no_grad()
def logits_of(network: torch.nn.Module, frames: Frames) -> Tensor:
    """[n, classes], on the CPU, with dropout off."""
    device = next(network.parameters()).device
    chunks = (frames[start : start + CHUNK] for start in range(0, max(len(frames), 1), CHUNK))
    was_training = network.training
    network.eval()
    logits = torch.cat([network(torch.tensor(chunk, device=device)) for chunk in chunks])
    network.train(was_training)
    return logits.float().cpu()


def count_right(network: MLP, examples: Examples) -> int:
    return int((logits_of(network, examples.frames).argmax(dim=1).numpy() == examples.labels).sum())


def score(
    network: MLP, examples: Examples, loss: Loss, precision: torch.dtype = torch.float32
) -> Score:
    """A lower `precision` is quicker. Its close calls are made again in float32."""
    device, is_mixed = next(network.parameters()).device, precision is not torch.float32
    with torch.autocast(device.type, dtype=torch.bfloat16, enabled=is_mixed):
        logits = logits_of(network, examples.frames)
    if is_mixed:
        first, second = logits.topk(2).values.T
        is_close = first - second < CLOSE_CALL * logits.abs().amax(dim=1)
        logits[is_close] = logits_of(network, examples.frames[is_close.numpy()])
    labels = torch.tensor(examples.labels)
    mean = float(make_criterion(loss)(logits, torch.eye(logits.shape[1])[labels]))
    right = int((logits.argmax(dim=1) == labels).sum())
    return Score(mean if mean < EXPLODED else EXPLODED, right / len(examples))


def fit_temperature(network: MLP, held_back: Examples) -> float:
    """The T for which softmax(logits / T) best predicts digits that the network has not seen."""
    logits = logits_of(network, held_back.frames)
    targets = functional.one_hot(torch.from_numpy(held_back.labels), logits.shape[1])
    # Two decimals, so that the division that the Explain tab shows can be checked by hand.
    candidates = [
        round(t, 2) for t in torch.logspace(*TEMPERATURE_RANGE, TEMPERATURE_STEPS, 2).tolist()
    ]
    return min(candidates, key=lambda t: float(cross_entropy_terms(logits / t, targets).sum()))


class TorchLogits:
    """`model.forward.logits` for one model, through torch, which is how a GPU reads."""

    def __init__(self, model: Model, device: torch.device) -> None:
        with memory_errors():
            self._network = MLP.of(model).to(device)
        self._unnormalized = torch.nn.Sequential(Normalize(0, 1), self._network.layers)

    def __call__(self, frames: Frames, *, normalized: bool = True) -> Floats:
        with memory_errors():
            network = self._network if normalized else self._unnormalized
            return logits_of(network, frames.copy()).numpy()
