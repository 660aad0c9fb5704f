"""Read a page's runs of words, and pick out the numbers that only the recognizer sees there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper import ocr
from digitpad.paper.chains import Chain, overlap
from digitpad.paper.finder import Character, View, patches
from digitpad.paper.pyramid import Pyramid, Strip
from digitpad.paper.vocabulary import AFTER, BEFORE, DIGIT_HEIGHT, Kind, Maps

SHORTEST = 0.35  # heights: a shorter run is a speck
LOWEST = 4.5  # pixels on the page: lower print cannot be read
ENDS, LINE_HEIGHT = 0.4, 1.7  # heights: a run's margins, and its height with tails and accents
PRINT_SQUEEZE = 0.8  # print reads as well when it is narrower, and sooner
LEGIBLE, CLEAR, PERFECT = 0.5, 0.75, 0.9  # its confidence in words; in a number there; in print
_NUMBER = r"-?[0-9]+([.,/:][0-9]+)*"
# A number that is all of a run; and among handwritten words, one before a unit or a long one.
ALONE = re.compile(rf"(?<=^\(){_NUMBER}(?=\)$)|^{_NUMBER}(?=[.)]?$)")
AMONG_WORDS = re.compile(rf"(?<![^\s=(]){_NUMBER}((?= ?[^\W\d]{{1,3}}\b)|(?<=[0-9.,/:]{{3}})\b)")
SHORT = 2  # the finder sees so few written digits by itself, unless they are small, and so print
WHOLE = 0.85  # the chance that such a number has all its digits, and no more


@dataclass(frozen=True)
class Run:
    """Words that stand together in a line."""

    view: View
    strip: Strip
    printed: bool
    line: ocr.Line

    @property
    def height(self) -> float:
        return self.strip.height / LINE_HEIGHT


def read_runs(page: Pyramid, views: list[View], numbers: list[Bounds]) -> list[Run]:
    """All the writing that `numbers` do not account for."""
    found: list[tuple[View, Strip, bool]] = []
    for view in views:
        known = [strip.bounds for _, strip, _ in found]
        for strip, printed in _strips(view, numbers):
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


def chains_in(run: Run) -> Iterator[Chain]:
    """The numbers in a run's text, as chains that leave it to the recognizer and the MLP."""
    strip, line, (left, _, right, _) = run.strip, run.line, run.strip.bounds
    is_short = sum(map(str.isdigit, line.text)) <= SHORT and line.confidence > PERFECT
    printed = run.printed or (is_short and bool(ALONE.search(line.text)))
    for match in (ALONE if printed else AMONG_WORDS).finditer(line.text):
        places = [line.places[i] for i in range(*match.span()) if line.text[i].isdigit()]
        characters = [
            Character(
                x,
                strip.y + strip.slope * (x - strip.x),
                0.6 * run.height,
                run.height,
                0.5,
                classes=np.float32([0.095] * 10 + [0.05]),
                after=np.full(len(AFTER), 1 / len(AFTER), np.float32),
                before=np.full(len(BEFORE), 1 / len(BEFORE), np.float32),
                printed=7 if printed else -3,
                step=(run.height, 0),
            )
            for x in (left + place * (right - left) for place in places)
        ]
        if line.confidence > CLEAR and (run.printed or set(match[0]) != {"1"}):  # or tally marks
            yield Chain(run.view, characters, [0, *[1.0] * (len(places) - 1), 1 - WHOLE])


def _strips(view: View, numbers: list[Bounds]) -> Iterator[tuple[Strip, bool]]:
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
