"""Read each chain of characters as a number, and say how far the reading can be trusted."""

from dataclasses import dataclass
from itertools import islice
from math import log

import numpy as np

from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import sigmoid
from digitpad.paper import ocr
from digitpad.paper.chains import Chain
from digitpad.paper.cutting import (
    FIRST_STYLE,
    SECOND_STYLE,
    SIGN_MARGIN,
    Cutting,
    crop_number,
    cut_digit,
    room_at,
)
from digitpad.paper.judge import Judgement, judge_number
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.typeset import print_chances
from digitpad.paper.vocabulary import Kind

# The recognizer is the slow part. It is shown a number once if the finder and the MLP leave the
# text less likely than the first of these, and again if it is still less likely than the second.
SETTLED = (0.98, 0.9)
# Evidence, in nats, that a chain is a number and not letters, a mark or dirt.
OWN_SAY, COLUMN_SAY = 0.4, 0.8  # of the maps' logit there, and above and below: a B among grades
SUPPORT, LETTERS, BIAS = (
    0.3,
    2.0,
    -1.8,
)  # of the recognizer's log; for each letter it reads
COLUMN = 7  # heights, above and below
WORD = 0.35  # a chain that is less likely than this to be a number is left to be read as a word
PRINT_DOUBT = 0.75  # a number is in doubt if it is less clear than this whether it is print
SPELLED = 0.85  # the chance that one which only the recognizer saw is a number: never sure
EDGE, CUT_SHORT = (
    0.3,
    0.3,
)  # heights from the picture's edge; the chance that a number goes on


@dataclass(frozen=True)
class JudgedNumber:
    """A number on the upright page."""

    chain: Chain
    judgement: Judgement
    cuttings: list[Cutting]
    is_number: float  # the chance, as are the next two
    is_print: float
    is_whole: float

    @property
    def bounds(self) -> Bounds:
        digits = Bounds.around(self.cuttings)
        lead = 0 if self.judgement.text[0].isdigit() else SIGN_MARGIN * self.chain.height
        return digits._replace(left=digits.left - lead)

    @property
    def printed(self) -> bool:
        return self.is_print > 0.5

    @property
    def confidence(self) -> float:
        """The chance that it is a whole number with just this text, written or printed as said."""
        kind = min(max(self.is_print, 1 - self.is_print) / PRINT_DOUBT, 1)
        return float(self.judgement.chance * self.is_whole * self.is_number * kind)


def read_numbers(
    page: Pyramid, chains: list[Chain], scorer: Scorer, *, is_alone: bool = False
) -> list[JudgedNumber]:
    if not chains:
        return []
    cuttings = [[cut_digit(chain, c.bounds) for c in chain.characters] for chain in chains]
    scores = iter(scorer(np.stack([cutting.frame for each in cuttings for cutting in each])))
    mlp = [np.array(list(islice(scores, len(each)))) for each in cuttings]
    judgements = [judge_number(chain, own, []) for chain, own in zip(chains, mlp, strict=True)]
    for style, settled in zip((FIRST_STYLE, SECOND_STYLE), SETTLED, strict=True):
        asked = [
            index
            for index, (chain, judgement) in enumerate(zip(chains, judgements, strict=True))
            if (
                judgement.chance < settled
                and _is_number(chain, judgement) > WORD / 4
                and not chain.is_spelled
            )
            or (is_alone and not judgement.lines)
        ]
        lines = ocr.read_lines([crop_number(page, chains[i], style, is_alone) for i in asked])
        for i, line in zip(asked, lines, strict=True):
            judgements[i] = judge_number(chains[i], mlp[i], [*judgements[i].lines, line])
    numbers = []
    for chain, own, judgement, is_print in zip(
        chains, cuttings, judgements, print_chances(chains), strict=True
    ):
        if judgement.digits and (is_number := _is_number(chain, judgement)) > WORD:
            kept = [
                own[int(place)] if place.is_integer() else cut_digit(chain, room_at(chain, place))
                for place, _ in judgement.digits
            ]
            is_whole = chain.wholeness * (1 - CUT_SHORT * _runs_off(chain, page.bounds))
            numbers.append(JudgedNumber(chain, judgement, kept, is_number, is_print, is_whole))
    return numbers


def _runs_off(chain: Chain, page: Bounds) -> bool:
    """Whether an end meets the picture's edge, in a picture that was not cropped to fit it."""
    room = min(chain.bounds.left, page.right - chain.bounds.right) / chain.height
    return room < EDGE and max(page.height, page.width - chain.bounds.width) > 2.2 * chain.height


def _is_number(chain: Chain, judgement: Judgement) -> float:
    if chain.is_spelled:
        return SPELLED
    presence = np.array([character.presence for character in chain.characters]).clip(0.01, 0.999)
    evidence = BIAS + np.log(presence / (1 - presence)).sum() / len(presence) ** 0.5
    (_, top, _, bottom), reach = chain.bounds, COLUMN * chain.height
    column = chain.bounds._replace(top=top - reach, bottom=bottom + reach)
    for bounds, say in (chain.bounds, OWN_SAY), (column, COLUMN_SAY):
        shares = chain.view.kind_shares(bounds)
        numbers = np.clip(shares[Kind.WRITTEN_NUMBER] + shares[Kind.PRINTED_NUMBER], 0.03, 0.97)
        evidence += say * log(numbers / (1 - numbers))
    if judgement.lines:
        letters = np.mean([line.confidence**2 * line.letters for line in judgement.lines])
        evidence += SUPPORT * log(judgement.support + 1e-4) - LETTERS * letters
    return float(sigmoid(evidence))
