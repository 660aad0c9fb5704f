"""From a sheet back to a reading, so that its digits can be shown without reading them again."""

import numpy as np

from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Cell, Digit, Number, Reading, Table, Word
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.sheet import LOOSE, Sheet, Value


def reading_of(sheet: Sheet) -> Reading:
    """Of the upright page, with the values as they now stand, less those without a place."""
    only_print = not any(value.is_written_number for *_, value in sheet.values())
    digits: list[Digit] = []
    numbers, words = list[Number](), list[Word]()
    for row in sheet.rows:
        before = "\n"
        for value in row.cells:
            if value.box and value.text and value.marks:
                is_in_text = only_print or value.is_written_number
                own = _digits(value, before if digits and is_in_text else "")
                verdict = Verdict.UNSURE if value.is_doubt else Verdict.SURE
                numbers.append(
                    Number(value.text, verdict, value.confidence, value.box, own, value.is_label)
                )
                if is_in_text:
                    digits, before = digits + own, " "
            elif value.box and value.text:
                words.append(Word(value.text, value.box))
    tables = []
    for rows in sheet.tables():
        cells = [[Cell(v.text, v.area, []) for v in row.cells if v.area] for row in rows]
        if rows[0].table != LOOSE and any(cells):
            tables.append(Table(boxes.around(cell.box for row in cells for cell in row), cells))
    return Reading(sheet.source, digits, numbers, words, tables, notes=sheet.notes)


def _digits(value: Value, before: str) -> list[Digit]:
    """If more or fewer digits were typed than there are marks, the marks keep their own."""
    likeliest = [int(np.argmax(mark.probabilities)) for mark in value.marks]
    fits = sum(map(str.isdecimal, value.text)) == len(likeliest)
    digits: list[Digit] = []
    for character in value.text if fits else "".join(map(str, likeliest)):
        if character.isdecimal():
            mark, agrees = value.marks[len(digits)], int(character) == likeliest[len(digits)]
            verdict = Verdict.SURE if fits and agrees and not value.is_doubt else Verdict.UNSURE
            glyph = Glyph(
                np.frombuffer(mark.frame, np.uint8).reshape(SIZE, SIZE), mark.box, before=before
            )
            digits.append(Digit(int(character), verdict, list(mark.probabilities), glyph))
        before = "" if character.isdecimal() else before + character
    return digits
