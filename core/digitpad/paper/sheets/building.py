"""From what was read on a page to its sheet, with a reason for each doubt."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Cell, Digit, Number, Reading, Word
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.sheet import Mark, Row, Sheet, Value, as_text

UNCLEAR = "The writing is unclear."
SEVERAL = "There is more than one number here."
UNREAD = "There is ink here, but no number was read."
NO_NUMBER = "This was read as words, where a number is expected."
WRITTEN_WORDS = "Handwritten words and letters are often misread."
LABEL_REACH = 8  # heights: words further than this to a number's left do not name it
CELL_EDGE = 0.22  # of a cell's shorter side: the rim where its rules may run
INK_CONTRAST = 0.2  # ink differs from the paper by this share of the paper's brightness
INK_SHARE = 0.03  # of a square as wide as a cell's middle; a speck covers less


def sheet_of(reading: Reading, page: Page | None) -> Sheet:
    """Its tables, and then its loose numbers. A drawing has no `page`."""
    rows, in_tables = [], set()
    for number, table in enumerate(reading.tables, 1):
        cells = [[_cell_value(cell) for cell in row] for row in table.rows]
        columns = [_with_gaps_doubted(column, page) for column in zip(*cells, strict=True)]
        rows += [Row(row, number) for row in zip(*columns, strict=True)]
        in_tables |= {item for row in table.rows for cell in row for item in cell.contents}
    rows += _loose_rows(reading, in_tables)
    size, rotation = page.size if page else (0, 0), reading.rotation
    sheet = Sheet(
        as_text(reading.source),
        boxes.turned_size(size, rotation),
        tuple(rows),
        rotation=rotation,
        notes=tuple(reading.notes),
    )
    return sheet.changed(lambda _, __, v: v.moved(lambda box: boxes.turned(box, size, rotation)))


def value_of(text: str, numbers: Sequence[Number], digits: Sequence[Digit]) -> Value:
    """`digits` are those of the `numbers` that are in `text`."""
    is_sure = all(number.verdict is Verdict.SURE for number in numbers)
    return Value(
        text,
        boxes.around(item.box for item in (numbers if digits == _digits(numbers) else digits)),
        confidence=round(min(number.confidence for number in numbers), 4),
        is_label=all(number.printed for number in numbers),
        doubt="" if is_sure else UNCLEAR,
        marks=tuple(
            Mark(digit.box, tuple(map(float, digit.probabilities)), digit.glyph.frame.tobytes())
            for digit in digits
            if not digit.glyph.sign
        ),
    )


def has_ink(page: Page, cell: Box) -> bool:
    """Whether anything is written in the middle of a cell."""
    height, width = page.pixels.shape[:2]
    edge = CELL_EDGE * min(cell[2:])
    inner = boxes.grown(cell, -edge, -edge)
    inner = boxes.scaled(inner, width / page.size[0])
    left, top, right, bottom = boxes.corners_within(inner, (width, height))
    shades = np.atleast_3d(page.pixels[top:bottom, left:right]).min(axis=2)
    shades = cv2.blur(shades, (3, 3)).astype(np.float32)
    paper = np.median(shades)
    is_ink = np.abs(shades - paper) > INK_CONTRAST * max(paper, 255 - paper)
    return bool(is_ink.sum() > INK_SHARE * min(is_ink.shape) ** 2)


def _digits(numbers: Sequence[Number]) -> list[Digit]:
    return [digit for number in numbers for digit in number.digits]


def _cell_value(cell: Cell) -> Value:
    numbers = [item for item in cell.contents if isinstance(item, Number)]
    written = [number for number in numbers if not number.printed]
    if not written and len(numbers) < max(len(cell.contents), 1):
        box = boxes.around([item.box for item in cell.contents] or [cell.box])
        value = Value(cell.text, box, cell.box, is_label=bool(cell.text))
        is_written = not all(item.printed for item in cell.contents)
        return replace(value, doubt=WRITTEN_WORDS, confidence=0) if is_written else value
    numbers = written or numbers
    digits = _digits(numbers)
    if len(digits) != sum(map(str.isdigit, cell.text)):  # a number with a box for each digit
        digits = [digit for digit in digits if boxes.lies_in(digit.box, cell.box)] or digits
    value = replace(value_of(cell.text, numbers, digits), area=cell.box)
    return replace(value, doubt=SEVERAL) if len(written) > 1 else value


def _with_gaps_doubted(column: Sequence[Value], page: Page | None) -> list[Value]:
    """A number that the reader missed leaves a blank or a word in a column of numbers."""
    is_written = [bool(value.marks) and not value.is_label for value in column]
    is_of_numbers = sum(is_written) > sum(value.is_label for value in column[1:])

    def doubted(index: int, value: Value) -> Value:
        if value.marks or not is_of_numbers:
            return value
        if value.text:
            return (
                replace(value, doubt=NO_NUMBER, confidence=0) if any(is_written[:index]) else value
            )
        is_missed = page and value.area and has_ink(page, value.area)
        return replace(value, doubt=UNREAD, confidence=0) if is_missed else value

    return [doubted(*each) for each in enumerate(column)]


def _loose_rows(reading: Reading, in_tables: set[Number | Word]) -> Iterator[Row]:
    """A row for each line of numbers. If words stand before any, they make a first column."""
    shown = set(reading.digits)
    lines: list[list[Number]] = []
    for number in reading.numbers:
        if number.digits[0] in shown:
            if not lines or number.digits[0].glyph.before.startswith("\n"):
                lines.append([])
            if number not in in_tables:
                lines[-1].append(number)
    lines = [line for line in lines if line]
    words = [word for word in reading.words if word not in in_tables]
    labels = [_label(line[0], words, reading.rotation) for line in lines]
    for label, line in zip(labels, lines, strict=True):
        values = [value_of(number.text, [number], number.digits) for number in line]
        yield Row((label, *values) if any(each.text for each in labels) else tuple(values))


def _label(number: Number, words: list[Word], rotation: int) -> Value:
    own, near = boxes.turned(number.box, (0, 0), rotation), []
    for word in words:
        box = boxes.turned(word.box, (0, 0), rotation)
        if boxes.is_level(box, own) and box[0] < own[0] < box[0] + box[2] + LABEL_REACH * own[3]:
            near.append((box[0], Value(word.text, word.box, is_label=True)))
    return max(near, key=lambda each: each[0])[1] if near else Value()
