"""The few patterns of pixels along which digits differ most: their principal components."""

import torch
from torch import Generator, Tensor, nn

from digitpad.ink.framing import MEAN, STD

COMPONENTS = 160  # more of them cost time and read no better
POWER_ITERATIONS = 3
WHITENING = 0.2  # each component is divided by this power of its variance, to lift the faint ones


class Projection(nn.Module):
    """A frozen first module. Learning from its 160 numbers, not 784 pixels, halves a step's work.

    It is linear, so it is multiplied into the first layer afterwards and leaves no trace.
    """

    patterns: Tensor  # [784, components], for pixels from 0 to 255
    offset: Tensor  # [components]

    def __init__(self, frames: Tensor, generator: Generator) -> None:
        """Fitted to `frames` [n, 28, 28], on the CPU."""
        super().__init__()
        pixels = frames.flatten(1)
        mean = pixels.mean(dim=0)
        pixels = pixels - mean
        covariance = pixels.T @ pixels / len(pixels)
        # Power iteration finds the leading patterns far sooner than a decomposition into all 784.
        basis = torch.randn(len(mean), COMPONENTS, generator=generator)
        for _ in range(POWER_ITERATIONS):
            basis = torch.linalg.qr(covariance @ basis).Q
        variances, turn = torch.linalg.eigh(basis.T @ covariance @ basis)
        variances, patterns = variances.clamp(min=1), basis @ turn
        gains = variances**-WHITENING
        patterns = patterns * gains / (variances * gains**2).mean().sqrt()
        self.register_buffer("patterns", patterns)
        self.register_buffer("offset", -mean @ patterns)

    def forward(self, frames: Tensor) -> Tensor:
        return torch.addmm(self.offset, frames.flatten(1).float(), self.patterns)

    def fold(self, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """The layer on normalized pixels that does what the projection and this layer do."""
        per_byte = weight @ self.patterns.T
        shift = weight @ self.offset + per_byte.sum(dim=1) * (255 * MEAN)
        return per_byte * (255 * STD), bias + shift
