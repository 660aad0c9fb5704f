"""The weights that a new network starts from. They are drawn on the CPU, whatever the device."""

import math

import torch
from torch import Generator, Tensor

from digitpad.ink.framing import SIZE
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.training.batches import Batches
from digitpad.training.network import MLP, Dropout, Normalize
from digitpad.training.projection import COMPONENTS, Projection

SAMPLE = 3000  # frames that a projected network's start is fitted to
PATCH_RADIUS, PATCH_FREQUENCIES = 1.8, (0.5, 0.8)  # pixels, and radians a pixel: a stroke's width
PATCH_GAIN = 4.0  # large enough for the patches to outlast the first steps
EVEN_START = 0.01  # not zero, or no gradient would reach the hidden layers in the first step
SIGMOID_GAIN = 4.0  # a sigmoid's slope is a quarter at best


def initial_network(
    recipe: Recipe, batches: Batches, generator: Generator, parent: Model | None
) -> MLP:
    """On the device that the batches are on."""
    if parent:
        network = MLP.of(parent)
    elif recipe.is_classic:
        network = classic_network(recipe, generator)
    else:
        network = projected_network(recipe, batches.sample(SAMPLE).cpu(), generator)
    device = batches.frames.device
    if recipe.dropout:
        # A mask is as large as a batch's activations, so it is drawn where they are.
        masks = generator if device.type == "cpu" else Generator(device).manual_seed(recipe.seed)
        network.dropout = Dropout(recipe.dropout, masks)
    return network.to(device)


@torch.no_grad()
def classic_network(recipe: Recipe, generator: Generator) -> MLP:
    """`nn.Linear`'s own start: weights and biases uniform within 1 / sqrt(inputs)."""
    network = MLP(Normalize(), recipe.sizes, recipe.activation)
    for layer in network.linears:
        bound = layer.in_features**-0.5
        layer.weight.uniform_(-bound, bound, generator=generator)
        layer.bias.uniform_(-bound, bound, generator=generator)
    return network


@torch.no_grad()
def projected_network(recipe: Recipe, sample: Tensor, generator: Generator) -> MLP:
    """A start that is fitted to `sample`, some frames [n, 28, 28]."""
    projection = Projection(sample, generator)
    network = MLP(projection, (COMPONENTS, *recipe.sizes[1:]), recipe.activation)
    for depth, layer in enumerate(network.linears):
        layer.weight.normal_(generator=generator).mul_(layer.in_features**-0.5)
        layer.bias.zero_()
        if depth == 0 and recipe.hidden:
            patches = _stroke_patches(layer.out_features, generator)
            weight = patches @ projection.patterns / projection.patterns.square().sum(dim=0)
            spread = (projection(sample) @ weight.T).std(dim=0, correction=0) + 1e-6
            layer.weight.copy_(weight * (PATCH_GAIN / spread[:, None]))
        elif depth and recipe.activation == "sigmoid":
            layer.weight.mul_(SIGMOID_GAIN)
            layer.bias.sub_(layer.weight.sum(dim=1) / 2)  # its inputs lie around a half, not zero
    if recipe.even_start:
        for parameter in network.linears[-1].parameters():
            parameter.mul_(EVEN_START)
    return network


def _stroke_patches(count: int, generator: Generator) -> Tensor:
    """[count, 784]: Gabor patches, each looking for a short stroke at one place and angle."""

    def random(low: float, high: float) -> Tensor:
        return torch.empty(count, 1, 1).uniform_(low, high, generator=generator)

    pixels = torch.arange(SIZE)
    x, y = pixels - random(6, SIZE - 6), pixels[:, None] - random(4, SIZE - 4)
    angle = random(0, math.tau)
    across = (x * angle.cos() + y * angle.sin()) * random(*PATCH_FREQUENCIES) + random(0, math.tau)
    return (across.cos() * torch.exp(-(x**2 + y**2) / (2 * PATCH_RADIUS**2))).flatten(1)
