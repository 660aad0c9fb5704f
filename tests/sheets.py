"""Pages whose reading is known, so that the tests of checking do not hang on the reader's skill."""

import numpy as np
from PIL import Image

from digitpad.ink.glyph import Glyph
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Cell, Digit, Number, Reading, Table, Word
from digitpad.paper.sheets.building import sheet_of
from digitpad.paper.sheets.scanning import reviewed
from digitpad.store.piles import Piles

MARKS = [["Name", "Q1", "Q2"], ["Ann", "375?", "-1,5"], ["Bo", "007", "12?"], ["Cy", "", "4"]]


def number(text, x=0, y=0, rivals=None):
    """A `?` at its end makes it unsure. `rivals` maps a digit to its second choice."""
    verdict, text = Verdict.UNSURE if "?" in text else Verdict.SURE, text.rstrip("?")
    digits = []
    for place, character in enumerate(filter(str.isdigit, text)):
        chances = [0.0] * 10
        chances[int((rivals or {}).get(character, character))] = 0.3
        chances[int(character)] = 0.7
        glyph = Glyph(np.full((28, 28), place + 1, np.uint8), (x + 12 * place, y, 10, 20))
        digits.append(Digit(int(character), verdict, chances, glyph))
    confidence = 0.6 if verdict is Verdict.UNSURE else 0.99
    return Number(text, verdict, confidence, (x, y, 12 * len(digits), 20), digits)


def reading_of(rows, source="page"):
    """One table, whose cells are 100 by 50."""

    def cell(text, x, y):
        if not text:
            return Cell("", (x, y, 100, 50), [])
        is_number = text.lstrip("-.")[0].isdigit()
        item = number(text, x + 20, y + 15) if is_number else Word(text, (x + 20, y + 15, 50, 20))
        return Cell(item.text, (x, y, 100, 50), [item])

    cells = [[cell(t, 100 * c, 50 * r) for c, t in enumerate(row)] for r, row in enumerate(rows)]
    numbers = [i for row in cells for one in row for i in one.contents if isinstance(i, Number)]
    digits = [digit for each in numbers for digit in each.digits]
    return Reading(source, digits, numbers, tables=[Table((0, 0, 300, 200), cells)])


def sheet_with(rows):
    return reviewed(sheet_of(reading_of(rows), None), None)


def read_marks(page):
    return reading_of(MARKS, page.source)


def blank_pages(folder, count):
    folder.mkdir(exist_ok=True)
    for index in range(count):
        Image.new("RGB", (400, 300), (255, 255, 250 - index)).save(folder / f"{index}.png")
    return folder


def pile_of(folder):
    pile = Piles().for_files([folder])
    list(pile.read(read_marks))
    return pile


def texts(sheet):
    return [[value.text for value in row.cells] for row in sheet.rows]
