"""Tell print from handwriting. One neat digit can pass for either, so its likes have a say."""

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import EDGE, pen_width
from digitpad.model.forward import sigmoid
from digitpad.paper.chains import Chain
from digitpad.paper.vocabulary import BLANK, Kind

NEAT_HANDS = 2.0  # a logit: real hands are neater than generated ones, and so more like print
NO_PRINT = 2.5  # the same again, on a page with no printed words and no plainly printed number
SUREST = 7.0  # a logit: no number's say is greater
WORD_CELLS = 10  # of the maps: a short word has so many
OWN_SHARE = 0.3  # of the verdict; the rest is from numbers that look alike, itself among them
# How far two numbers of one pen or typeface differ: in the logs of height and of line width, and
# in the red and blue shares of their ink.
SPREADS = np.array([0.13, 0.16, 0.025, 0.025])


def print_chances(chains: list[Chain]) -> list[float]:
    logits = np.clip([chain.printed for chain in chains], -SUREST, SUREST)
    looks = np.array([_looks(chain) for chain in chains]) / SPREADS
    sizes = np.sqrt([len(chain.characters) for chain in chains])
    pooled = [
        np.average(logits, weights=sizes * np.exp(-((looks - own) ** 2).sum(axis=1) / 2))
        for own in looks
    ]
    words = (chains[0].view.kinds == Kind.PRINTED_WORDS).sum() > WORD_CELLS
    doubt = NEAT_HANDS + NO_PRINT * (not words and logits.max() < SUREST)
    return sigmoid(OWN_SHARE * logits + (1 - OWN_SHARE) * np.array(pooled) - doubt).tolist()


def _looks(chain: Chain) -> NDArray[np.float64]:
    view = chain.view
    detail = view.pixels[view.within(chain.bounds, stride=1)] - np.float32(BLANK)
    detail *= np.sign((detail**3).sum())  # dark ink, or light
    strengths = detail.sum(axis=2)
    solid = strengths >= EDGE * strengths.max()
    ink = np.abs(detail[solid].sum(axis=0) if solid.any() else np.zeros(3)) + 1
    pen = (pen_width(solid.view(np.uint8)) + 0.1) / view.zoom
    return np.array([np.log(chain.height), np.log(pen), *(ink / ink.sum())[::2]])
