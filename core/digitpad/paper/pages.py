"""The whole way from a page to its reading: survey, find, read, judge and arrange."""

from collections.abc import Callable

from digitpad.ink.glyph import Glyph
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad.paper import ocr
from digitpad.paper.chains import find_chains
from digitpad.paper.grids import find_grids
from digitpad.paper.numbers import JudgedNumber, read_numbers
from digitpad.paper.pyramid import Pyramid
from digitpad.paper.reading import Cell, Digit, Number, Reading, Table, Word
from digitpad.paper.rows import Token, in_rows, page_slope
from digitpad.paper.survey import survey
from digitpad.paper.tables import Cells, Place, find_tables
from digitpad.paper.words import LINE_HEIGHT, Run, find_runs

SURE = 0.85  # the confidence from which a number is sure
LEGIBLE = 0.5  # words that the recognizer is less sure of are marks or pictures
PRINT_SQUEEZE = 0.8  # print reads as well when it is narrower, and sooner
TOO_SMALL = "some writing is too small to read"


def read_page(page: Page, scorer: Scorer) -> Reading:
    seen = survey(page.pixels, page.rotation)
    upright = seen.page
    found = read_numbers(upright, find_chains(seen.views), scorer)
    numbers = {_token(number): number for number in found}
    words = _read_words(upright, find_runs(seen.views), list(numbers))
    tokens = [*numbers, *words]
    slope = page_slope(tokens)
    tables = find_tables(tokens, find_grids(seen.views[0]), slope)

    def box(bounds: Bounds) -> Box:
        return page.own_box(upright.unturned(bounds))

    only_print = all(token.printed for token in tokens)
    read: dict[Token, Number | Word] = {}
    digits: list[Digit] = []
    for row in in_rows(tokens, slope):
        before = "\n"
        for token in row:
            if not token.is_number:
                read[token] = Word(token.text, box(token.bounds))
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


def _read_words(page: Pyramid, runs: list[Run], numbers: list[Token]) -> list[Token]:
    runs = [
        run
        for run in runs
        if not any(_covers(number.bounds, run.strip.bounds) for number in numbers)
    ]
    crops = [
        page.strip(
            strip,
            ocr.width_for(strip.length / strip.height * (PRINT_SQUEEZE if printed else 1)),
            ocr.HEIGHT,
        )
        for strip, printed in ((run.strip, run.printed) for run in runs)
    ]
    return [
        Token(line.text, run.strip.bounds, run.strip.height / LINE_HEIGHT, False, run.printed)
        for run, line in zip(runs, ocr.read_lines(crops), strict=True)
        if line.text and line.confidence > LEGIBLE
    ]


def _covers(number: Bounds, words: Bounds) -> bool:
    return (
        number.left < words.x < number.right
        and number.top < words.y < number.bottom
        and words.width < 2.5 * number.width
    )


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
