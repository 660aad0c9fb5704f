"""Read a page's runs of words, and pick out the numbers that only the recognizer sees there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper import ocr
from digitpad.paper.chains import Chain, overlap
from digitpad.paper.finder import Character, Floats, View, patches
from digitpad.paper.pyramid import Pyramid, Strip
from digitpad.paper.vocabulary import AFTER, BEFORE, DIGIT_HEIGHT, NOT_A_DIGIT, Kind, Maps

SHORTEST = 0.35  # heights: a shorter run is a speck
LOWEST = 4.5  # pixels on the page: lower print cannot be read
ENDS, LINE_HEIGHT = 0.4, 1.7  # heights: a run's margins, and its height with tails and accents
PRINT_SQUEEZE = 0.8  # print reads as well when it is narrower, and sooner
LEGIBLE, CLEAR, PERFECT = 0.5, 0.8, 0.9  # its confidence in words; in a number there; in print
_NUMBER = r"-?[0-9]+([.,/:][0-9]+)*"
# A number that is all of a run; and among handwritten words, one before a unit or a long one.
ALONE = re.compile(rf"(?<=^\(){_NUMBER}(?=\)$)|^{_NUMBER}(?=[.)]?$)")
AMONG_WORDS = re.compile(rf"(?<![^\s=(]){_NUMBER}((?= ?[^\W\d]{{1,3}}\b)|(?<=[0-9.,/:]{{3}})\b)")
BEFORE_A_UNIT = re.compile(r"\b[OoSs](?= ?(cm|mm|km|kg|mg|m[lLAV]|k?Hz)\b)")  # as in Scm
SMALL = 12  # pixels in a view: a crisp number that is lower than the handwriting is print
TIGHT = 260  # pixels: a smaller picture in which nothing is found may be all one number


@dataclass(frozen=True)
class Run:
    """Words that stand together in a line."""

    view: View
    strip: Strip
    printed: bool
    line: ocr.Line
    is_whole_picture: bool = False

    @property
    def height(self) -> float:
        return self.strip.height / LINE_HEIGHT


def read_runs(page: Pyramid, views: list[View], numbers: list[Bounds]) -> list[Run]:
    """All the writing that `numbers` do not account for."""
    found: list[tuple[View, Strip, bool]] = []
    for view in views:
        known = [strip.bounds for _, strip, _ in found]
        for strip, printed in find_strips(view, numbers):
            if not any(overlap(strip.bounds, bounds) > 0.3 for bounds in known):
                found.append((view, strip, printed))
    widths = (
        strip.length / strip.height * (PRINT_SQUEEZE if printed else 1)
        for _, strip, printed in found
    )
    crops = [
        page.strip(strip, ocr.width_for(w), ocr.HEIGHT)
        for (_, strip, _), w in zip(found, widths, strict=True)
    ]
    runs = (Run(*place, line) for place, line in zip(found, ocr.read_lines(crops), strict=True))
    return [run for run in runs if run.line.text.strip() and run.line.confidence > LEGIBLE]


def read_whole(page: Pyramid, view: View) -> list[Run]:
    """A crop so tight that its ink meets the edges can hide from the finder."""
    whole = page.bounds
    if whole.size > TIGHT:
        return []
    strip = Strip(whole.x, whole.y, whole.width + whole.height, 1.3 * whole.height)
    [line] = ocr.read_lines(
        [page.strip(strip, ocr.width_for(strip.length / strip.height), ocr.HEIGHT)]
    )
    return [Run(view, strip, False, line, is_whole_picture=True)]


def chains_in(run: Run) -> Iterator[Chain]:
    """The numbers in a run's text, as the finder would have described them."""
    line = run.line
    text = BEFORE_A_UNIT.sub(lambda letter: {"o": "0", "s": "5"}[letter[0].lower()], line.text)
    is_tally = set(text) == {"1"} and not (run.printed or run.is_whole_picture)
    if line.confidence < CLEAR or is_tally:
        return
    alone = list(ALONE.finditer(text))
    is_small = run.height * run.view.zoom < SMALL and line.confidence > PERFECT
    printed = run.printed or (is_small and bool(alone))
    for match in alone if alone or printed else AMONG_WORDS.finditer(text):
        places = [index for index in range(*match.span()) if text[index].isdigit()]
        signs = [text[start + 1 : end] for start, end in pairwise(places)]
        befores = ["-" if match[0][0] == "-" else None, *signs]
        characters = [
            _character(run, line.places[place], int(text[place]), before, after, printed)
            for place, before, after in zip(places, befores, [*signs, None], strict=True)
        ]
        yield Chain(run.view, characters, [0, *[1.0] * len(signs), 0], is_spelled=True)


def _character(
    run: Run, place: float, digit: int, before: str | None, after: str | None, printed: bool
) -> Character:
    def likely(index: int, count: int) -> Floats:
        return np.where(np.arange(count) == index, 0.99, 0.01 / count).astype(np.float32)

    strip, (left, _, right, _) = run.strip, run.strip.bounds
    x = left + place * (right - left)
    return Character(
        x,
        strip.y + strip.slope * (x - strip.x),
        0.6 * run.height,
        run.height,
        peak=0.9,
        classes=likely(digit, NOT_A_DIGIT + 1),
        after=likely(AFTER.index(after), len(AFTER)),
        before=likely(BEFORE.index(before), len(BEFORE)),
        printed=9 if printed else -3,
        step=(run.height, 0),
    )


def find_strips(view: View, numbers: list[Bounds]) -> Iterator[tuple[Strip, bool]]:
    """Each line of writing outside `numbers`, and whether it is print."""
    writing = (view.kinds != Kind.PAPER).view(np.uint8).copy()
    for left, top, right, bottom in numbers:
        writing[view.within(Bounds(left - view.cell, top, right, bottom))] = 0
    joined = cv2.morphologyEx(writing, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    for rows, columns in patches(joined):
        kinds = view.kinds[rows, columns]
        height = DIGIT_HEIGHT * np.exp(view.maps[Maps.HEIGHT, rows, columns].mean()) / view.zoom
        x, y = view.on_page(columns, rows)
        length, middle = np.ptp(x) + view.cell, (x.min() + x.max()) / 2
        is_words = np.isin(kinds, (Kind.WRITTEN_WORDS, Kind.PRINTED_WORDS)).mean() > 0.5
        if length > SHORTEST * (1 if is_words else 2) * height and height > LOWEST and len(x) > 1:
            across = x - x.mean()
            slope = across @ (y - y.mean()) / (across @ across + len(x) * height**2 / 2)
            level = y.mean() + slope * (middle - x.mean())
            strip = Strip(middle, level, length + 2 * ENDS * height, LINE_HEIGHT * height, slope)
            yield strip, bool(np.mean(kinds >= Kind.PRINTED_NUMBER) > 0.5)
