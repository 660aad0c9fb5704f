"""How wrong the finder is about a batch of tiles."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from digitpad.data.pages.tiles import CELLS, UNKNOWN, Tile
from digitpad.paper.vocabulary import NOT_A_DIGIT, Facts, Kind, Maps
from digitpad.training.finder.network import Finder

JITTER = 0.33  # cells: how far off a peak may be when its digit is described
IMPOSTORS = 5  # of each tile: its highest peaks that are no digits
ROUND = 16
SMOOTHING = 0.004  # some generated digits are illegible


def losses(finder: Finder, tiles: Sequence[Tile]) -> dict[str, Tensor]:
    """Each part of the loss, weighted so that they add up."""

    def stacked(name: str) -> Tensor:
        return torch.from_numpy(np.stack([getattr(tile, name) for tile in tiles]))

    maps, levels = finder.map(stacked("pixels"))
    maps, centres, kinds = maps.float(), stacked("centres").float(), stacked("kinds").long()
    writing = (kinds != Kind.PAPER).nonzero(as_tuple=True)
    at_writing, count = maps.permute(0, 2, 3, 1)[writing], len(writing[0]) + 1
    ink = functional.pixel_unshuffle(stacked("ink")[:, None] / 255, 2)
    return {
        "centres": _focal_loss(maps[:, Maps.CENTRE], centres),
        "kinds": 4 * functional.cross_entropy(maps[:, Maps.KIND].contiguous(), kinds),
        "heights": 1.5
        * (at_writing[:, Maps.HEIGHT] - stacked("heights")[writing]).abs().sum()
        / count,
        "turns": 1.0
        * functional.cross_entropy(
            at_writing[:, Maps.TURN], stacked("turn")[writing[0]], reduction="sum"
        )
        / count,
        "rules": 5
        * functional.binary_cross_entropy_with_logits(maps[:, Maps.RULES], stacked("rules") / 255),
        "ink": 2.5 * functional.binary_cross_entropy_with_logits(maps[:, Maps.INK], ink),
        **_digit_losses(finder, levels, tiles, _impostors(maps[:, Maps.CENTRE].detach(), centres)),
    }


def _focal_loss(logits: Tensor, centres: Tensor) -> Tensor:
    """CenterNet's: easy cells count for little, and so do the neighbours of a true centre."""
    p, is_centre = logits.sigmoid(), centres == 1
    hits = (1 - p) ** 2 * functional.logsigmoid(logits)
    alarms = ((1 - centres) ** 2 * p) ** 2 * functional.logsigmoid(-logits) * (centres >= 0)
    return -torch.where(is_centre, hits, alarms).sum() / (is_centre.sum() + 10)


def _impostors(logits: Tensor, centres: Tensor) -> Tensor:
    """Cells [n, 3] that look most like digits, and are well away from any."""
    is_near = functional.max_pool2d(((centres == 1) | (centres < 0)).float(), 3, 1, 1) > 0
    is_peak = logits == functional.max_pool2d(logits, 3, 1, 1)
    places = (
        logits.masked_fill(is_near | ~is_peak, -99).flatten(1).topk(IMPOSTORS).indices.flatten()
    )
    pictures = torch.arange(len(logits)).repeat_interleave(IMPOSTORS)
    return torch.stack([pictures, places // CELLS, places % CELLS], dim=1)


def _digit_losses(
    finder: Finder, levels: list[Tensor], tiles: Sequence[Tile], impostors: Tensor
) -> dict[str, Tensor]:
    truth = torch.from_numpy(np.concatenate([tile.digits for tile in tiles]))
    places, (digits, after, before) = truth[:, :2], truth[:, 2:5].long().T
    pictures = torch.arange(len(tiles)).repeat_interleave(
        torch.tensor([len(tile.digits) for tile in tiles])
    )
    cells = (places + JITTER * torch.randn_like(places).clamp(-2, 2)).long().clamp(0, CELLS - 1)
    asked = torch.cat([torch.column_stack([pictures, cells.flip(1)]), impostors])
    # torch prepares a convolution anew for each size of batch, so there are only a few sizes.
    padded = functional.pad(asked, (0, 0, 0, -len(asked) % ROUND))
    described = finder.describe(levels, padded)[: len(asked)].float()
    facts, count = described[: len(truth)], len(truth) + 10
    classes = torch.cat([digits, torch.full((len(impostors),), NOT_A_DIGIT)])

    def choice(logits: Tensor, labels: Tensor) -> Tensor:
        return (
            functional.cross_entropy(
                logits, labels, reduction="sum", ignore_index=UNKNOWN, label_smoothing=SMOOTHING
            )
            / count
        )

    def distance(values: Tensor, wanted: Tensor) -> Tensor:
        return (values - wanted).abs().sum() / count

    linked = after > 0
    return {
        "classes": 1.5 * choice(described[:, Facts.CLASS], classes),
        "links": choice(facts[:, Facts.AFTER], after) + choice(facts[:, Facts.BEFORE], before),
        "print": functional.binary_cross_entropy_with_logits(
            facts[:, Facts.PRINTED], truth[:, 5], reduction="sum"
        )
        / count,
        "boxes": 0.2 * distance(facts[:, Facts.OFFSET], places - cells - 0.5)
        + 0.5 * distance(facts[:, Facts.SIZE], truth[:, 6:8])
        + 0.7 * distance(facts[linked, Facts.STEP], truth[linked, 8:10]),
    }
