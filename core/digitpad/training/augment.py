"""Small random warps of a whole batch, so that the network never sees the same digit twice."""

import math

import torch
from torch import Generator, Tensor
from torch.nn import functional

from digitpad.ink.framing import SIZE

BANK = 2000  # warps made once for a run, because making one costs more than using it
SHARED = 10  # frames that share a warp, as channels of one picture, which is cheaper to sample
# Standard deviations at full strength.
ROTATION, SHEAR, STRETCH, SHIFT = 0.11, 0.1, 0.08, 0.04  # radians, shear, log size, half frames
ELASTIC, ELASTIC_KNOTS = 0.05, 6  # half frames, at each of 6x6 knots
BOLDNESS = 0.45  # above 0 a stroke's grey edge turns to ink, and below 0 to paper
GRAIN = 35.0  # noise on each pixel, of 255


class Warps:
    def __init__(self, strength: float, generator: Generator, device: torch.device) -> None:
        # A GPU picks each batch's warps itself, since sending it the picks would make it wait.
        own = Generator(device).manual_seed(generator.initial_seed() + 1)
        self.generator = generator if device.type == "cpu" else own

        def noise(spread: float, *shape: int) -> Tensor:
            return torch.randn(BANK, *shape, generator=generator) * (spread * strength)

        turn, shear, stretch = noise(ROTATION), noise(SHEAR), noise(STRETCH, 2).exp()
        linear = torch.stack([stretch[:, 0], shear - turn, turn, stretch[:, 1]], dim=1)
        # A warp says where each output pixel comes from. It is set at a few knots, and a spline
        # spreads it over the pixels.
        line = torch.linspace(-1 + 1 / SIZE, 1 - 1 / SIZE, ELASTIC_KNOTS)
        knots = torch.cartesian_prod(line, line).flip(1)
        moved = (
            knots @ linear.view(-1, 2, 2).mT + noise(SHIFT, 1, 2) + noise(ELASTIC, len(knots), 2)
        )
        self.grids = (_spline().T @ moved).view(BANK, SIZE, SIZE, 2).to(device)
        bold = noise(BOLDNESS, 1, 1, 1)
        self.floors = (-100 * bold).clamp(min=0).to(device)
        self.gains = (1 + torch.where(bold > 0, 1.2 * bold, -0.6 * bold)).to(device)
        self.grains = noise(GRAIN, 1, SIZE, SIZE).to(device)

    def __call__(self, frames: Tensor) -> Tensor:
        """Floats [n, 28, 28], each warped, made bolder or finer, and given a grain."""
        shared = math.gcd(len(frames), SHARED)
        pictures = frames.view(-1, shared, SIZE, SIZE)
        chosen = torch.randint(
            BANK, (len(pictures),), generator=self.generator, device=frames.device
        )
        grids = self.grids.index_select(0, chosen)
        warped = functional.grid_sample(pictures, grids, align_corners=False)
        warped.sub_(self.floors[chosen]).mul_(self.gains[chosen]).clamp_(0, 255)
        return warped.add_(self.grains.index_select(0, chosen)).view_as(frames)


def _spline() -> Tensor:
    """[knots, pixels]: how much each knot moves each pixel."""
    knots = torch.eye(ELASTIC_KNOTS**2).view(1, -1, ELASTIC_KNOTS, ELASTIC_KNOTS)
    return functional.interpolate(knots, SIZE, mode="bicubic", align_corners=True)[0].flatten(1)
