"""Which way up a page is."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.layout.pieces import Bounds
from digitpad.model.forward import softmax
from digitpad.paper import ocr
from digitpad.paper.finder import View, look
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.vocabulary import Maps
from digitpad.paper.words import find_strips

PATCH = 64  # cells: the side of the part of a page that is tried in each turn
CELLS_A_CHARACTER = 8  # of the maps' bands, roughly
CONVINCING = 0.7  # the share of the clear digits among the likely ones, on an upright page
TELLING = (2, 3, 4, 5, 7)  # the digits that are no digit upside down
MAPS_SAY = 0.15  # clear digits: what a character counts for when the maps call it upright
RECOGNIZER_SAY, LINES = 0.6, 5  # the same for a character that it reads; in so many lines
AS_IT_CAME = 1.5  # clear digits: the head start of no turn at all


def find_turn(page: Pyramid, view: View) -> int:
    """The clockwise quarter turns that set it upright. In doubt, a part is tried all four ways."""
    votes, likely = _votes(view), sum(character.peak > 0.25 for character in view.characters)
    if votes[0] >= 0.9 * votes.sum() and _clear_digits(view) >= CONVINCING * likely:
        return 0
    writing = cv2.blur(
        (view.kinds > 0).astype(np.float32), (PATCH, PATCH), borderType=cv2.BORDER_CONSTANT
    )
    fullest = np.argwhere(writing >= 0.999 * writing.max())
    row, column = fullest[np.abs(fullest - fullest.mean(axis=0)).sum(axis=1).argmin()]
    x, y = view.on_page(float(column), float(row))
    reach = PATCH * view.cell / 2
    bounds = np.clip((x - reach, y - reach, x + reach, y + reach), 0, page.bounds[2:] * 2)
    pixels = page.region(Bounds(*bounds), view.zoom)
    merits = [0.0] * 4
    for turn in range(4):
        part = Pyramid(pixels, turn)
        tried = look(part, part.bounds, 1)
        telling = _clear_digits(tried, TELLING) + MAPS_SAY * (_votes(tried)[0] + votes[turn])
        merits[turn] = telling + AS_IT_CAME * (not turn)
    if np.argmax(merits) == 2:
        merits[0] += RECOGNIZER_SAY * _better_as_it_came(page, view)
    return int(np.argmax(merits))


def _better_as_it_came(page: Pyramid, view: View) -> float:
    """How many more characters the recognizer reads in the longest lines than upside down."""
    strips = sorted(
        (strip for strip, _ in find_strips(view, [])), key=lambda s: -s.length / s.height
    )
    crops = [page.strip(s, ocr.width_for(s.length / s.height), ocr.HEIGHT) for s in strips[:LINES]]
    lines = ocr.read_lines([*crops, *(crop[::-1, ::-1] for crop in crops)])
    legible = [len(line.text) * line.confidence**4 for line in lines]
    return sum(legible[: len(crops)]) - sum(legible[len(crops) :])


def _votes(view: View) -> NDArray[np.float32]:
    """How many characters the maps would give each turn."""
    return softmax(view.maps[Maps.TURN][:, view.kinds > 0].T).sum(axis=0) / CELLS_A_CHARACTER


def _clear_digits(view: View, digits: Sequence[int] = range(10)) -> float:
    likely = (character for character in view.characters if character.presence > 0.5)
    return sum(c.presence * float(c.classes[list(digits)].max()) ** 2 for c in likely)
