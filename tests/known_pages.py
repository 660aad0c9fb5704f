"""Piles whose readings are given, so that tests of checking do not depend on the finder."""

import numpy as np
from PIL import Image, ImageDraw

from digitpad.ink.glyph import Glyph
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Cell, Digit, Number, Reading, Table, Word
from digitpad.store.piles import Piles
from handwriting import DIGITS, placed

CELL, MARGIN = (220, 110), 60  # pixels
DIGIT = (44, 60)


def cell_box(row, column):
    return MARGIN + CELL[0] * column, MARGIN + CELL[1] * row, *CELL


def digit_box(row, column, place):
    x, y, *_ = cell_box(row, column)
    return x + 25 + DIGIT[0] * place, y + 25, *DIGIT


def draw_page(rows, size=(800, 700)):
    """`rows` holds texts; a "?" after a number makes it a doubt, and words are not drawn."""
    image = Image.new("RGB", size, "white")
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            for place, digit in enumerate(text.rstrip("?") if text[:1].isdigit() else ""):
                x, y, *_ = digit_box(row, column, place)
                for stroke in placed(DIGITS[int(digit)], x, y, 0.58):
                    ImageDraw.Draw(image).line(list(map(tuple, stroke)), "navy", 5, "curve")
    return image


def reading_of(rows):
    def content(row, column, text):
        if not text[0].isdigit():
            return Word(text, cell_box(row, column))
        verdict, text = Verdict.UNSURE if "?" in text else Verdict.SURE, text.rstrip("?")
        digits = []
        for place, digit in enumerate(map(int, text)):
            glyph = Glyph(np.eye(28, dtype=np.uint8) * (200 + digit), digit_box(row, column, place))
            digits.append(Digit(digit, verdict, np.eye(10)[digit].tolist(), glyph))
        box = (*digits[0].box[:2], DIGIT[0] * len(text), DIGIT[1])
        return Number(text, verdict, 0.99 if verdict is Verdict.SURE else 0.6, box, digits)

    cells = [
        [
            Cell(
                text.rstrip("?"),
                cell_box(row, column),
                [content(row, column, text)] if text else [],
            )
            for column, text in enumerate(texts)
        ]
        for row, texts in enumerate(rows)
    ]
    found = [item for row in cells for cell in row for item in cell.contents]
    numbers = [item for item in found if isinstance(item, Number)]
    words = [item for item in found if isinstance(item, Word)]
    table = Table((MARGIN, MARGIN, CELL[0] * len(rows[0]), CELL[1] * len(rows)), cells)
    return Reading("", [d for number in numbers for d in number.digits], numbers, words, [table])


def store_pile(folder, read):
    with Piles().for_files([folder]) as pile:
        list(pile.read(read))


def make_pile(folder, pages):
    """Pictures of these pages in `folder`, and their pile, already read."""
    folder.mkdir()
    readings = {str(folder / f"{number}.png"): rows for number, rows in enumerate(pages, 1)}
    for path, rows in readings.items():
        draw_page(rows).save(path, compress_level=1)
    store_pile(folder, lambda page: reading_of(readings[page.source]))
    return folder
