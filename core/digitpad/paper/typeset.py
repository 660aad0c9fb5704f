"""Tell print from handwriting. One neat digit can pass for either, so its likes have a say."""

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import EDGE, pen_width
from digitpad.model.forward import sigmoid
from digitpad.paper.chains import Chain
from digitpad.paper.finder import View
from digitpad.paper.vocabulary import BLANK, STRIDE, Kind

NEAT_HANDS = 2.0  # a logit: real hands are neater than generated ones, and so more like print
NO_PRINT = 2.5  # the same again, on a page with no printed words
PLAIN = 4.0  # a logit: writing that no one would take for print
SMALL, SMALL_PRINT = 0.65, 1.5  # what is this much lower than the handwriting, by this logit
SUREST = 7.0  # a logit: no number's say is greater
WORD_CELLS = 10  # of the maps: a short word has so many
BLUE, BLUE_PEN = 0.06, 6.0  # ink that is bluer than the print by this is a pen's, by this logit
OWN_SHARE = 0.3  # of the verdict; the rest is from numbers that look alike, itself among them
# How far two numbers of one pen or typeface differ: in the logs of height and of line width, and
# in the red and blue shares of their ink.
SPREADS = np.array([0.13, 0.16, 0.025, 0.025])


def print_chances(chains: list[Chain]) -> list[float]:
    logits = np.clip([chain.printed for chain in chains], -SUREST, SUREST)
    looks = np.array([_looks(chain) for chain in chains])
    words = chains[0].view.kinds == Kind.PRINTED_WORDS
    has_words = words.sum() > WORD_CELLS
    is_blue = looks[:, 2] - looks[:, 3] > BLUE + (
        _blueness(chains[0].view, words) if has_words else 0
    )
    sizes = np.sqrt([len(chain.characters) for chain in chains])
    likeness = (np.exp(-(((looks - own) / SPREADS) ** 2).sum(axis=1) / 2) for own in looks)
    pooled = np.array([np.average(logits, weights=sizes * alike) for alike in likeness])
    logits = OWN_SHARE * logits + (1 - OWN_SHARE) * pooled
    is_plain, heights = logits < -PLAIN, looks[:, 0]
    logits -= BLUE_PEN * is_blue
    if is_plain.any():  # the page's hand is known, and is not so neat
        is_small = heights < np.median(heights[is_plain]) + np.log(SMALL)
        logits += (NEAT_HANDS + SMALL_PRINT * is_small) * ~is_blue
    elif not has_words and logits.min() > -NEAT_HANDS:  # it is all alike
        logits[:] = logits.mean() - NO_PRINT
    return sigmoid(logits - NEAT_HANDS).tolist()


def _blueness(view: View, cells: NDArray[np.bool_]) -> float:
    """Of the ink in these cells. Blue ink takes more red out of the light than blue."""
    middle = STRIDE // 2
    detail = np.abs(view.pixels[middle::STRIDE, middle::STRIDE][cells] - np.float32(BLANK))
    red, _, blue = (detail**2).sum(axis=0) ** 0.5 + 1
    return float(max(red - blue, 0) / (1.5 * (red + blue)))


def _looks(chain: Chain) -> NDArray[np.float64]:
    view = chain.view
    detail = view.pixels[view.within(chain.bounds, stride=1)] - np.float32(BLANK)
    detail *= np.sign((detail**3).sum())  # dark ink, or light
    strengths = detail.sum(axis=2)
    solid = strengths >= EDGE * strengths.max()
    ink = np.abs(detail[solid].sum(axis=0) if solid.any() else np.zeros(3)) + 1
    pen = (pen_width(solid.view(np.uint8)) + 0.1) / view.zoom
    return np.array([np.log(chain.height), np.log(pen), *(ink / ink.sum())[::2]])
