"""How a gradient becomes a step. Written out because importing `torch.optim` takes two seconds."""

import torch
from torch import Tensor

from digitpad.network.card import Recipe

WARM_UP = 0.05  # the share of a run over which Muon's rate climbs; it then falls to zero
WEIGHT_DECAY = 0.05
BIAS_STEP, OUTPUT_STEP = 0.03, 0.3  # relative to the hidden weights' steps
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a polynomial that pushes singular values toward 1
NEWTON_SCHULZ_STEPS = 3


class SGD:
    """Stochastic gradient descent with momentum, at a constant rate."""

    def __init__(self, parameters: list[Tensor], recipe: Recipe) -> None:
        self.parameters, self.recipe = parameters, recipe
        self.velocities = [torch.zeros_like(parameter) for parameter in parameters]

    @torch.no_grad()
    def step(self, gradients: tuple[Tensor, ...], progress: float) -> None:
        for parameter, gradient, velocity in zip(
            self.parameters, gradients, self.velocities, strict=True
        ):
            torch.add(gradient, velocity, alpha=self.recipe.momentum, out=velocity)
            parameter.sub_(velocity, alpha=self.recipe.lr)


class Muon(SGD):
    """Momentum whose step moves a layer equally far in every direction that the gradient has."""

    def __init__(self, parameters: list[Tensor], recipe: Recipe, precision: torch.dtype) -> None:
        super().__init__(parameters, recipe)
        self.precision = precision

    @torch.no_grad()
    def step(self, gradients: tuple[Tensor, ...], progress: float) -> None:
        momentum = self.recipe.momentum
        rate = self.recipe.lr * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        for parameter, gradient, velocity in zip(
            self.parameters, gradients, self.velocities, strict=True
        ):
            velocity.lerp_(gradient, 1 - momentum)
            direction = gradient.lerp_(velocity, momentum)
            if parameter.ndim == 1:
                size = direction.square().mean().sqrt_().add_(1e-12)
                parameter.addcdiv_(direction, size, value=-rate * BIAS_STEP)
            else:
                outputs, inputs = parameter.shape
                gain = OUTPUT_STEP if outputs == 10 else max(1, outputs / inputs) ** 0.5
                parameter.mul_(1 - rate * WEIGHT_DECAY)
                parameter.sub_(orthogonalize(direction.to(self.precision)), alpha=rate * gain)


def orthogonalize(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    gram = matrix @ matrix.T
    size = gram.norm() + 1e-18
    matrix, gram = matrix / size.sqrt(), gram / size
    for step in range(NEWTON_SCHULZ_STEPS):
        if step:
            gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
