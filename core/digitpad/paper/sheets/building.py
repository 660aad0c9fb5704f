"""From what was read on a page to its sheet, with a reason for each doubt."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Cell, Digit, Number, Reading, Word
from digitpad.paper.sheets import boxes, reasons
from digitpad.paper.sheets.naming import labels
from digitpad.paper.sheets.sheet import LOOSE, Mark, Row, Sheet, Value, as_text

SLIVER = 0.6  # of the writing's height: a narrower cell is only the gap beside a rule
CELL_EDGE = 0.22  # of a cell's shorter side: the rim where its rules may run
INK_CONTRAST = 0.2  # ink differs from the paper by this share of the paper's brightness
INK_SHARE = 0.03  # of a square as wide as a cell's middle; a speck covers less


def sheet_of(reading: Reading, page: Page | None) -> Sheet:
    """Its tables and its loose numbers, from the top down. A drawing has no `page`."""
    rows, in_tables = [], set()
    read = [number.box for number in reading.numbers] + [word.box for word in reading.words]
    for number, table in enumerate(reading.tables, 1):
        cells = [[_cell_value(cell) for cell in row] for row in table.rows]
        columns = [_with_gaps_doubted(c, page, read) for c in zip(*cells, strict=True)]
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
    sheet = sheet.changed(lambda _, __, v: v.moved(lambda box: boxes.turned(box, size, rotation)))
    return _from_the_top(sheet)


def value_of(text: str, numbers: Sequence[Number], digits: Sequence[Digit]) -> Value:
    """`digits` are those of the `numbers` that are in `text`."""
    is_sure = all(number.verdict is Verdict.SURE for number in numbers)
    return Value(
        text,
        boxes.around(item.box for item in (numbers if digits == _digits(numbers) else digits)),
        confidence=round(min(number.confidence for number in numbers), 4),
        is_label=all(number.printed for number in numbers),
        doubt="" if is_sure else reasons.UNCLEAR,
        marks=tuple(
            Mark(digit.box, tuple(map(float, digit.probabilities)), digit.glyph.frame.tobytes())
            for digit in digits
            if not digit.glyph.sign
        ),
    )


def has_ink(page: Page, cell: Box, read: Iterable[Box] = ()) -> bool:
    """Whether anything is written in the middle of a cell, apart from what was `read`."""
    height, width = page.pixels.shape[:2]
    edge = CELL_EDGE * min(cell[2:])
    inner = boxes.grown(cell, -edge, -edge)
    inner = boxes.scaled(inner, width / page.size[0])
    left, top, right, bottom = boxes.corners_within(inner, (width, height))
    shades = np.atleast_3d(page.pixels[top:bottom, left:right]).min(axis=2)
    shades = cv2.blur(shades, (3, 3)).astype(np.float32)
    paper = np.median(shades)
    is_ink = np.abs(shades - paper) > INK_CONTRAST * max(paper, 255 - paper)
    for box in read:
        x, y, w, h = map(round, boxes.scaled(box, width / page.size[0]))
        x, y = x - left, y - top
        is_ink[max(y, 0) : max(y + h + 1, 0), max(x, 0) : max(x + w + 1, 0)] = False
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
        return replace(value, doubt=reasons.WRITTEN_WORDS, confidence=0) if is_written else value
    numbers = written or numbers
    digits = _digits(numbers)
    if len(digits) != sum(map(str.isdigit, cell.text)):  # a number with a box for each digit
        digits = [digit for digit in digits if boxes.lies_in(digit.box, cell.box)] or digits
    value = replace(value_of(cell.text, numbers, digits), area=cell.box)
    return replace(value, doubt=reasons.SEVERAL) if len(written) > 1 else value


def _with_gaps_doubted(column: Sequence[Value], page: Page | None, read: list[Box]) -> list[Value]:
    """What the reader missed leaves a blank with ink in it, or a word in a column of numbers."""
    is_written = [bool(value.marks) and not value.is_label for value in column]
    is_of_numbers = sum(is_written) > sum(value.is_label for value in column[1:])
    least = SLIVER * np.median([min(box[2:]) for box in read] or [0])

    def doubted(index: int, value: Value) -> Value:
        if value.text:
            is_odd = is_of_numbers and not value.marks and any(is_written[:index])
            return replace(value, doubt=reasons.NO_NUMBER, confidence=0) if is_odd else value
        if not (page and value.area) or (min(value.area[2:]) < least and not is_of_numbers):
            return value
        # A heading may run across blank cells. Among numbers, a neighbour's ink may hide another.
        if has_ink(page, value.area, () if is_of_numbers else read):
            doubt = reasons.UNREAD if is_of_numbers else reasons.NOTHING_READ
            return replace(value, doubt=doubt, confidence=0)
        return value

    return [doubted(*each) for each in enumerate(column)]


def _loose_rows(reading: Reading, in_tables: set[Number | Word]) -> Iterator[Row]:
    """A row for each line of numbers. If words name any first one, they make a first column."""
    shown = set(reading.digits)
    lines: list[list[Number]] = []
    for number in reading.numbers:
        if number.digits[0] in shown:
            if not lines or number.digits[0].glyph.before.startswith("\n"):
                lines.append([])
            if number not in in_tables:
                lines[-1].append(number)
    lines = [line for line in lines if line]
    names = labels(reading, lines, [word for word in reading.words if word not in in_tables])
    has_names = any(line[0] in names for line in lines)
    for line in lines:
        cells = [Value()] if has_names and line[0] not in names else []
        for number in line:
            if word := names.get(number):
                cells.append(Value(word.text, word.box, is_label=True))
            cells.append(value_of(number.text, [number], number.digits))
        yield Row(tuple(cells))


def _from_the_top(sheet: Sheet) -> Sheet:
    """Each line of loose numbers goes before the first table that begins below it."""

    def top(row: Row) -> float:
        return min((box[1] for v in row.cells if (box := v.area or v.box)), default=0)

    loose, rows = [row for row in sheet.rows if row.table == LOOSE], list[Row]()
    for table in sheet.tables():
        if table[0].table != LOOSE:
            while loose and top(loose[0]) < top(table[0]):
                rows.append(loose.pop(0))
            rows += table
    return replace(sheet, rows=(*rows, *loose))
