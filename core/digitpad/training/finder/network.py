"""The page finder: a small U-Net that maps a page, and a head that describes each digit on it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad.paper.vocabulary import BLANK, Facts, Maps

WIDTHS = (16, 32, 64, 112, 112)  # channels at 1/2, 1/4, 1/8, 1/16 and 1/32 of the page's size
CLOSE_WIDTHS, HIDDEN = (48, 96), 320  # of the head's convolutions, and of its linear layers
# The cells around a digit that the head sees, as rows and columns, and how much coarser than the
# maps they are: on the way up at 1/16, 1/8 and 1/4, and at 1/4 on the way down.
PATCHES = (((1, 1), 4), ((3, 5), 2), ((3, 3), 1), ((9, 15), 1))
CLOSE_CELLS = 3 * 6  # what two convolutions leave of that last patch
FAINTEST_PEAK = -2.1  # a logit: about a tenth
PRIOR = -4.0  # nearly no cell is a centre, and training is steadier if it starts by knowing that


class Conv(nn.Sequential):
    """A convolution, batch normalization and ReLU."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3) -> None:
        convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(outputs))

    def forward(self, features: Tensor) -> Tensor:
        conv, norm = self.get_submodule("0"), self.get_submodule("1")
        assert isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        if norm.training:
            return norm(conv(features)).relu_()
        # Fixed statistics fold into the weights, which spares two passes over the features.
        assert norm.running_mean is not None and norm.running_var is not None
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        weight, bias = conv.weight * scale.view(-1, 1, 1, 1), norm.bias - norm.running_mean * scale
        return functional.conv2d(features, weight, bias, conv.stride, conv.padding).relu_()


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        w2, w4, w8, w16, w32 = WIDTHS
        self.down = nn.ModuleList(
            [
                nn.Sequential(Conv(3, w2, 2, 4), Conv(w2, w4, 2), Conv(w4, w4)),
                nn.Sequential(Conv(w4, w8, 2), Residual(Conv(w8, w8))),
                nn.Sequential(Conv(w8, w16, 2), Residual(Conv(w16, w16), Conv(w16, w16))),
                nn.Sequential(Conv(w16, w32, 2), Residual(Conv(w32, w32), Conv(w32, w32))),
            ]
        )
        self.narrow = nn.ModuleList(
            nn.Conv2d(a, b, 1) for a, b in ((w32, w16), (w16, w8), (w8, w4))
        )
        self.up = nn.ModuleList(Conv(width, width) for width in (w16, w8, w4))
        self.to_maps = nn.Conv2d(w4, Maps.COUNT, 1)
        self.to_coarse_maps = nn.Conv2d(w16, Maps.COUNT, 1)  # scale and turn are seen from afar
        first, second = CLOSE_WIDTHS
        self.close_up = nn.Sequential(
            nn.Conv2d(w4, first, 3), nn.ReLU(), nn.Conv2d(first, second, 3, 2), nn.ReLU()
        )
        cells = [rows * columns for (rows, columns), _ in PATCHES]
        seen = w16 * cells[0] + w8 * cells[1] + w4 * cells[2] + second * CLOSE_CELLS
        self.to_facts = nn.Sequential(
            nn.Linear(seen, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, Facts.COUNT),
        )
        nn.init.constant_(self.to_maps.get_parameter("bias")[Maps.CENTRE], PRIOR)

    def map(self, pixels: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Flattened bytes [n, height, width, 3], with sides that 32 divides, to maps and features.

        The maps are [n, Maps.COUNT, height / 4, width / 4]. The features are those of PATCHES.
        """
        features, skipped = (pixels.float() - BLANK).permute(0, 3, 1, 2), []
        for block in self.down:
            features = block(features)
            skipped.append(features)
        levels = []
        for narrow, block, skip in zip(self.narrow, self.up, skipped[-2::-1], strict=True):
            features = block(functional.interpolate(narrow(features), scale_factor=2) + skip)
            levels.append(features)
        coarse = functional.interpolate(self.to_coarse_maps(levels[0]), scale_factor=4)
        return self.to_maps(features) + coarse, [*levels, skipped[0]]

    def describe(self, levels: list[Tensor], cells: Tensor) -> Tensor:
        """[digits, Facts.COUNT] for cells [digits, 3]: each one's picture, row and column."""
        *context, strokes = (
            _around(level, cells, *patch) for level, patch in zip(levels, PATCHES, strict=True)
        )
        close = self.close_up(strokes.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return self.to_facts(torch.cat([part.flatten(1) for part in (*context, close)], dim=1))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The maps, the cells where they peak, and the facts about each of those."""
        maps, levels = self.map(pixels)
        centres = maps[:, Maps.CENTRE, None]
        highest = functional.max_pool2d(centres, 3, 1, 1).clamp(min=FAINTEST_PEAK)
        cells = (centres >= highest)[:, 0].nonzero()
        # One spare cell, because a convolution cannot take an empty batch.
        return maps, cells, self.describe(levels, functional.pad(cells, (0, 0, 1, 0)))[1:]


def _around(features: Tensor, cells: Tensor, size: tuple[int, int], shrink: int) -> Tensor:
    """[cells, rows, columns, channels]: the patch around each, `shrink` times coarser."""
    _, channels, height, width = features.shape
    down, across = (torch.arange(side) - side // 2 for side in size)
    rows = (cells[:, 1, None] // shrink + down).clamp(0, height - 1)
    columns = (cells[:, 2, None] // shrink + across).clamp(0, width - 1)
    places = ((cells[:, :1] * height + rows) * width)[:, :, None] + columns[:, None]
    picked = features.permute(0, 2, 3, 1).reshape(-1, channels).index_select(0, places.flatten())
    return picked.reshape(cells.shape[0], *size, channels)
