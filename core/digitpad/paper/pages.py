"""The whole way from a page to its reading: survey, find, read, judge and arrange."""

from collections.abc import Callable

import cv2
import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.ink.glyph import Glyph
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad.paper.chains import find_chains, overlap
from digitpad.paper.grids import find_grids
from digitpad.paper.numbers import JudgedNumber, read_numbers
from digitpad.paper.reading import Cell, Digit, Number, Reading, Table, Word
from digitpad.paper.rows import Token, in_rows, page_slope
from digitpad.paper.survey import Survey, survey
from digitpad.paper.tables import Cells, Place, find_tables
from digitpad.paper.words import TIGHT, chains_in, read_runs, read_whole

SURE = 0.95  # the confidence from which a number is sure
ODD_SIZE = 0.85  # writing of another size than the rest must be this likely to be a number
DOUBTFUL, PAPER = 0.5, 60  # a confidence; the percentile of a crop's shades that is its paper
MAX_MARKS = 40_000  # five times what a page of the smallest legible handwriting holds
TOO_SMALL = tr_later("some writing is too small to read")


def read_page(page: Page, scorer: Scorer) -> Reading:
    """Ink that meets the edge of a small crop can pass for a rule, so in doubt it gets a margin."""

    def confidence(reading: Reading) -> float:
        return min((number.confidence for number in reading.numbers), default=0)

    reading = _read(page, scorer, margin=0)
    has_words = any(len(word.text) > 2 for word in reading.words)
    if max(page.pixels.shape) > TIGHT or has_words or confidence(reading) > DOUBTFUL:
        return reading
    return max(reading, _read(page, scorer, margin=len(page.pixels) // 3), key=confidence)


def _read(page: Page, scorer: Scorer, margin: int) -> Reading:
    pixels = page.pixels
    if margin:
        paper = np.atleast_1d(np.percentile(pixels, PAPER, axis=(0, 1))).tolist()
        pixels = np.asarray(
            cv2.copyMakeBorder(
                pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper
            ),
            np.uint8,
        )
    seen = survey(pixels, page.rotation)
    upright = seen.page
    found, words = _writing(seen, scorer)
    numbers = {_token(number): number for number in found}
    tokens = [*numbers, *words]
    slope = page_slope(tokens)
    tables = find_tables(tokens, find_grids(seen.views[0]), slope)

    def box(bounds: Bounds) -> Box:
        x, y, width, height = upright.unturned(bounds)
        corners = np.subtract((x, y, x + width, y + height), margin)
        return page.own_box(Bounds(*corners.clip(0, page.pixels.shape[1::-1] * 2).tolist()).box)

    only_print = all(token.printed for token in tokens)
    read: dict[Token, Number | Word] = {}
    digits: list[Digit] = []
    for row in in_rows(tokens, slope):
        before = "\n"
        for token in row:
            if not token.is_number:
                read[token] = Word(token.text, box(token.bounds), token.printed)
                continue
            is_in_text = only_print or not token.printed
            read[token] = number = _number(
                numbers[token], before if digits and is_in_text else "", box
            )
            if is_in_text:
                digits += number.digits
                before = " "

    def cell(place: Place) -> Cell:
        return Cell(place.text, box(place.bounds), [read[t.whole or t] for t in place.tokens])

    def table(rows: Cells) -> Table:
        bounds = Bounds.around(place for row in rows for place in row)
        return Table(box(bounds), [list(map(cell, row)) for row in rows])

    return Reading(
        page.source,
        digits,
        [item for item in read.values() if isinstance(item, Number)],
        [item for item in read.values() if isinstance(item, Word)],
        list(map(table, tables)),
        90 * upright.turn,
        [TOO_SMALL] if seen.has_small_writing else [],
    )


def _token(number: JudgedNumber) -> Token:
    return Token(
        number.judgement.text,
        number.bounds,
        number.chain.height,
        True,
        number.printed,
        tuple(cutting.bounds for cutting in number.cuttings),
    )


def _writing(seen: Survey, scorer: Scorer) -> tuple[list[JudgedNumber], list[Token]]:
    """The numbers and the words."""
    count = sum(len(view.characters) for view in seen.views)
    if count > MAX_MARKS:
        raise DigitpadError(
            tr(
                "the page has {count:,} marks like digits; the limit is {limit:,}",
                count=count,
                limit=MAX_MARKS,
            )
        )
    chains = find_chains(seen.views)
    numbers = [
        number
        for number in read_numbers(seen.page, chains, scorer, is_alone=len(chains) == 1)
        if number.chain.view is seen.views[0] or number.is_number > ODD_SIZE
    ]
    known = [number.bounds for number in numbers]
    runs = read_runs(seen.page, seen.views, known)
    sources = (
        runs
        if numbers or any(run.line.letters for run in runs)
        else read_whole(seen.page, seen.views[0]) or runs
    )
    chains = [
        c
        for run in sources
        for c in chains_in(run)
        if all(overlap(c.bounds, b) < 0.1 for b in known)
    ]
    more = read_numbers(seen.page, chains, scorer)
    words = [
        Token(run.line.text.strip(), run.strip.bounds, run.height, False, run.printed)
        for run in runs
        if any(map(str.isalpha, run.line.text))
        or all(overlap(n.bounds, run.strip.bounds) < 0.5 for n in more)
    ]
    return numbers + more, words


def _number(found: JudgedNumber, before: str, box: Callable[[Bounds], Box]) -> Number:
    """Its digits carry its verdict, and the signs that stand before them."""
    verdict = Verdict.SURE if found.confidence >= SURE else Verdict.UNSURE
    digits: list[Digit] = []
    for character in found.judgement.text:
        if character.isdigit():
            index = len(digits)
            frame, bounds = found.cuttings[index]
            glyph = Glyph(frame, box(bounds), before=before)
            digits.append(Digit(int(character), verdict, found.judgement.digits[index][1], glyph))
        before = "" if character.isdigit() else before + character
    return Number(
        found.judgement.text, verdict, found.confidence, box(found.bounds), digits, found.printed
    )
