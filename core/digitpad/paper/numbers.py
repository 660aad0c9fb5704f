"""Read each chain of characters as a number: cut it out, ask the three readers, and weigh them."""

from dataclasses import dataclass
from itertools import islice
from math import ceil, floor, log
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.ink.framing import Frames
from digitpad.ink.ink_framing import EDGE, Raster, frame_ink
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import sigmoid
from digitpad.paper import ocr
from digitpad.paper.chains import Chain
from digitpad.paper.judge import Judgement, judge_number
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.typeset import print_chances
from digitpad.paper.vocabulary import AFTER, BLANK, Kind

END_MARGIN, SIGN_MARGIN, LINE_MARGIN = 0.2, 0.9, 0.2  # heights, around the recognizer's crop
SPARE = 0.1  # heights: how far a digit's ink may reach beyond the finder's box
FINE = 2  # a digit's ink is enlarged so, for its frame's sake
WORD = 0.35  # a chain that is less likely than this to be a number is part of a word, or a mark
PRINT_DOUBT = 0.75  # a number is in doubt if it is less clear than this whether it is print


class Cutting(NamedTuple):
    """One digit's ink."""

    frame: Frames
    bounds: Bounds


@dataclass(frozen=True)
class JudgedNumber:
    """A number on the upright page."""

    chain: Chain
    line: ocr.Line
    judgement: Judgement
    cuttings: list[Cutting]
    is_number: float  # the chance
    is_print: float  # the chance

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
        return self.judgement.chance * self.chain.wholeness * self.is_number * kind


def read_numbers(page: Pyramid, chains: list[Chain], scorer: Scorer) -> list[JudgedNumber]:
    if not chains:
        return []
    cuttings = [[_cut(chain, c.bounds) for c in chain.characters] for chain in chains]
    scores = iter(scorer(np.stack([cutting.frame for each in cuttings for cutting in each])))
    lines = ocr.read_lines([_crop(page, chain) for chain in chains])
    numbers = []
    for chain, own, line, is_print in zip(
        chains, cuttings, lines, print_chances(chains), strict=True
    ):
        judgement = judge_number(chain, np.array(list(islice(scores, len(own)))), line)
        if judgement.digits and (is_number := _is_number(chain, line, judgement)) > WORD:
            kept = [
                own[int(place)] if place.is_integer() else _cut(chain, _room(chain, place))
                for place, _ in judgement.digits
            ]
            numbers.append(JudgedNumber(chain, line, judgement, kept, is_number, is_print))
    return numbers


def _is_number(chain: Chain, line: ocr.Line, judgement: Judgement) -> float:
    presence = np.array([character.presence for character in chain.characters]).clip(0.01, 0.999)
    shares = chain.view.kind_shares(chain.bounds)
    on_maps = np.clip(shares[Kind.WRITTEN_NUMBER] + shares[Kind.PRINTED_NUMBER], 0.01, 0.99)
    evidence = np.log(presence / (1 - presence)).sum() / len(presence) ** 0.5
    evidence += 0.5 * log(on_maps / (1 - on_maps)) + 0.3 * log(judgement.support + 1e-4) + 0.5
    return float(sigmoid(evidence))


def _room(chain: Chain, place: float) -> Bounds:
    """Where a digit lies that only the recognizer saw: between two characters, or at an end."""
    characters, width = chain.characters, 0.6 * chain.height
    left, right = (
        characters[max(floor(place), 0)],
        characters[min(ceil(place), len(characters) - 1)],
    )
    x = (left.x + right.x) / 2 + (left is right) * (width if place > 0 else -width)
    return Bounds.around((left, right))._replace(left=x - width / 2, right=x + width / 2)


def _cut(chain: Chain, bounds: Bounds) -> Cutting:
    """A digit's ink, without the rules and the paper behind it."""
    view, spare = chain.view, SPARE * chain.height
    rows, columns = view.within(Bounds(*np.add(bounds, (-spare, -spare, spare, spare))), stride=1)
    detail = view.pixels[rows, columns].sum(axis=2, dtype=np.float32) / 3 - BLANK
    mask = np.ones_like(detail) if chain.printed > 0 else view.ink_mask(rows, columns)
    detail *= np.sign((detail**3 * mask).sum()) * np.minimum(2 * mask, 1)  # dark ink, or light
    fine = cv2.resize(detail, None, fx=FINE, fy=FINE, interpolation=cv2.INTER_CUBIC)
    ink = fine.clip(0, 255).astype(np.uint8)
    x, y, width, height = cv2.boundingRect((ink > EDGE * ink.max()).view(np.uint8))
    if height > FINE * view.zoom * bounds.height / 2:
        corners = np.array([[x, y], [x + width, y + height]]) / FINE
        corners = np.add(corners, (columns.start, rows.start)) / view.zoom
        bounds = Bounds(*np.add(corners, (view.left, view.top)).ravel().tolist())
    return Cutting(frame_ink(ink), bounds)


def _crop(page: Pyramid, chain: Chain) -> Raster:
    may_have_sign = chain.characters[0].before[len(AFTER) :].sum() > 0.02
    left = SIGN_MARGIN if may_have_sign or chain.joins[0] > 0.1 else END_MARGIN
    strip = chain.strip(left, SIGN_MARGIN if chain.joins[-1] > 0.1 else END_MARGIN, LINE_MARGIN)
    return page.strip(strip, ocr.width_for(strip.length / strip.height), ocr.HEIGHT)
