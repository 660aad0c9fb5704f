"""How gradients become a step. Written out because importing `torch.optim` takes two seconds."""

from collections.abc import Iterable

import torch
from torch import Tensor

from digitpad.model.recipe import Recipe

WARM_UP, COOL_DOWN = 0.04, 0.9  # the shares of a run over which the rate climbs, and falls to zero
WEIGHT_DECAY = 0.03
BIAS_STEP, OUTPUT_STEP = 0.03, 0.3  # relative to the hidden weights' steps
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a polynomial that pushes singular values toward 1
NEWTON_SCHULZ_ROUNDS = 3
TINY = 1e-18


def learning_rate(recipe: Recipe, progress: float) -> float:
    """The rate when `progress`, from 0 to 1, of the run is done."""
    if recipe.has_constant_rate:
        return recipe.lr
    return recipe.lr * min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)


class SGD:
    """Gradient descent with momentum. The other two differ only in how they `move`."""

    def __init__(self, parameters: Iterable[Tensor], lr: float, momentum: float) -> None:
        self.parameters, self.lr, self.momentum = list(parameters), lr, momentum
        self.velocities = [torch.zeros_like(parameter) for parameter in self.parameters]

    def zero_grad(self) -> None:
        for parameter in self.parameters:
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        for parameter, velocity in zip(self.parameters, self.velocities, strict=True):
            if (gradient := parameter.grad) is not None:
                torch.add(gradient, velocity, alpha=self.momentum, out=velocity)
                self.move(parameter, gradient, velocity)

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        parameter.sub_(velocity, alpha=self.lr)


class LARS(SGD):
    """Moves by a share of the layer's own size, which suits a trained model of any scale."""

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        parameter.addcmul_(velocity, parameter.norm() / (velocity.norm() + TINY), value=-self.lr)


class Muon(SGD):
    """Moves equally far along every direction in the gradient, the faint ones too."""

    def __init__(
        self, parameters: Iterable[Tensor], lr: float, momentum: float, precision: torch.dtype
    ) -> None:
        super().__init__(parameters, lr, momentum)
        self.precision = precision
        self.output_weight = [parameter for parameter in self.parameters if parameter.ndim == 2][-1]

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        ahead = torch.add(gradient, velocity, alpha=self.momentum)  # Nesterov's look-ahead
        if parameter.ndim == 1:
            length = self.lr * BIAS_STEP * len(parameter) ** 0.5
            parameter.addcdiv_(ahead, ahead.norm() + TINY, value=-length)
            return
        outputs, inputs = parameter.shape
        gain = OUTPUT_STEP if parameter is self.output_weight else max(1, outputs / inputs) ** 0.5
        parameter.mul_(1 - self.lr * WEIGHT_DECAY)
        parameter.sub_(orthogonalize(ahead.to(self.precision)), alpha=self.lr * gain)


def make_optimizer(parameters: Iterable[Tensor], recipe: Recipe, precision: torch.dtype) -> SGD:
    if recipe.optimizer == "muon":
        return Muon(parameters, recipe.lr, recipe.momentum, precision)
    return {"sgd": SGD, "lars": LARS}[recipe.optimizer](parameters, recipe.lr, recipe.momentum)


def orthogonalize(matrix: Tensor) -> Tensor:
    """The same singular vectors, with the singular values brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    gram = matrix @ matrix.T
    size = gram.norm() + TINY
    matrix, gram = matrix / size.sqrt(), gram / size
    for round_ in range(NEWTON_SCHULZ_ROUNDS):
        if round_:
            gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
