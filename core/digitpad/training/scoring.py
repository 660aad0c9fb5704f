"""Running a network over many frames: its logits, its accuracy and its honest temperature."""

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.data.datasets import Examples
from digitpad.ink.framing import Frames
from digitpad.model.forward import Floats
from digitpad.model.modelfile import Model
from digitpad.training.device import memory_errors
from digitpad.training.losses import cross_entropy_terms
from digitpad.training.network import MLP, Normalize

CHUNK = 1000  # frames scored together: what stays in the processor's cache
TEMPERATURE_RANGE, TEMPERATURE_STEPS = (-2, 2), 81  # powers of two: 0.25 to 4


@torch.no_grad()
def logits_of(network: torch.nn.Module, frames: Frames) -> Tensor:
    """[n, classes], on the CPU."""
    device = next(network.parameters()).device
    chunks = (frames[start : start + CHUNK] for start in range(0, max(len(frames), 1), CHUNK))
    return torch.cat([network(torch.tensor(chunk, device=device)) for chunk in chunks]).cpu()


def count_right(network: MLP, examples: Examples) -> int:
    return int((logits_of(network, examples.frames).argmax(dim=1).numpy() == examples.labels).sum())


def accuracy(network: MLP, examples: Examples) -> float:
    return count_right(network, examples) / len(examples)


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
