"""How gradients become a step. Written out because importing `torch.optim` takes two seconds."""

from collections.abc import Iterable

import torch
from torch import Tensor

from digitpad.model.recipe import Recipe

WARM_UP, COOL_DOWN = 0.04, 0.9  # the shares of a run over which the rate climbs, and falls to zero
ADAM_MEMORY, ADAM_EPSILON = 0.999, 1e-8  # torch's; the first is how slowly the squares' mean moves
BIAS_STEP, OUTPUT_STEP = 0.03, 0.3  # relative to the hidden weights' steps
GROWING_OUTPUT_STEP = 3.0  # for an output layer that starts near zero, and so has far to go
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a polynomial that pushes singular values toward 1
NEWTON_SCHULZ_ROUNDS = 3
TINY = 1e-18


def learning_rate(recipe: Recipe, progress: float) -> float:
    """The rate when `progress`, from 0 to 1, of the run is done."""
    if recipe.has_constant_rate:
        return recipe.lr
    return recipe.lr * min(progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)


class SGD:
    """Gradient descent with momentum. The others differ only in how they `move`.

    `weight_decay` adds the gradient of a penalty, weight_decay / 2 times the parameters' squares.
    """

    def __init__(
        self, parameters: Iterable[Tensor], lr: float, momentum: float, weight_decay: float = 0.0
    ) -> None:
        self.parameters, self.lr, self.momentum = list(parameters), lr, momentum
        self.weight_decay = weight_decay
        self.velocities = [torch.zeros_like(parameter) for parameter in self.parameters]

    def zero_grad(self) -> None:
        for parameter in self.parameters:
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        for parameter, velocity in zip(self.parameters, self.velocities, strict=True):
            if (gradient := parameter.grad) is not None:
                if self.weight_decay:
                    gradient = gradient.add(parameter, alpha=self.weight_decay)
                torch.add(gradient, velocity, alpha=self.momentum, out=velocity)
                self.move(parameter, gradient, velocity)

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        parameter.sub_(velocity, alpha=self.lr)


class Adam(SGD):
    """Divides each weight's step by the usual size of its own gradient, as `torch.optim.Adam`."""

    def __init__(
        self, parameters: Iterable[Tensor], lr: float, momentum: float, weight_decay: float = 0.0
    ) -> None:
        super().__init__(parameters, lr, momentum, weight_decay)
        self.squares = {parameter: torch.zeros_like(parameter) for parameter in self.parameters}
        self.steps = 0

    def step(self) -> None:
        self.steps += 1
        super().step()

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        squares = self.squares[parameter]
        squares.mul_(ADAM_MEMORY).addcmul_(gradient, gradient, value=1 - ADAM_MEMORY)
        # Both running sums began at zero, and these factors turn them into means.
        size = squares.sqrt().div_((1 - ADAM_MEMORY**self.steps) ** 0.5).add_(ADAM_EPSILON)
        to_mean = (1 - self.momentum) / (1 - self.momentum**self.steps)
        parameter.addcdiv_(velocity, size, value=-self.lr * to_mean)


class LARS(SGD):
    """Moves by a share of the layer's own size, which suits a trained model of any scale."""

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        parameter.addcmul_(velocity, parameter.norm() / (velocity.norm() + TINY), value=-self.lr)


class Muon(SGD):
    """Moves equally far along every direction in the gradient, the faint ones too.

    That would swell a penalty's gradient too, so weight decay shrinks the weights directly.
    """

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        momentum: float,
        weight_decay: float = 0.0,
        precision: torch.dtype = torch.float32,
        output_step: float = OUTPUT_STEP,
    ) -> None:
        super().__init__(parameters, lr, momentum)
        self.shrinking, self.precision, self.output_step = weight_decay, precision, output_step
        self.output_weight = [parameter for parameter in self.parameters if parameter.ndim == 2][-1]

    def move(self, parameter: Tensor, gradient: Tensor, velocity: Tensor) -> None:
        ahead = torch.add(gradient, velocity, alpha=self.momentum)  # Nesterov's look-ahead
        if parameter.ndim == 1:
            length = self.lr * BIAS_STEP * len(parameter) ** 0.5
            parameter.addcdiv_(ahead, ahead.norm() + TINY, value=-length)
            return
        outputs, inputs = parameter.shape
        is_output = parameter is self.output_weight
        gain = self.output_step if is_output else max(1, outputs / inputs) ** 0.5
        parameter.mul_(1 - self.lr * self.shrinking)
        parameter.sub_(orthogonalize(ahead.to(self.precision)), alpha=self.lr * gain)


def make_optimizer(parameters: Iterable[Tensor], recipe: Recipe, precision: torch.dtype) -> SGD:
    settings = recipe.lr, recipe.momentum, recipe.weight_decay
    if recipe.optimizer == "muon":
        output_step = GROWING_OUTPUT_STEP if recipe.even_start and recipe.hidden else OUTPUT_STEP
        return Muon(parameters, *settings, precision, output_step)
    return {"sgd": SGD, "adam": Adam, "lars": LARS}[recipe.optimizer](parameters, *settings)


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
