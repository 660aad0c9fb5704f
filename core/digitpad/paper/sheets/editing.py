"""What a person can do to a sheet. Each edit gives a new sheet, and the cell to select in it."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from digitpad.base.errors import DigitpadError
from digitpad.base.full_width import plain_number
from digitpad.base.language import tr
from digitpad.ink.pointing import middle
from digitpad.ink.strokes import Box
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.sheet import LOOSE, Row, Sheet, State, Value, as_text

LONGEST_TEXT = 1000  # characters; more is a slip of the clipboard


class Edit(NamedTuple):
    sheet: Sheet
    row: int
    column: int


def accept(sheet: Sheet, row: int, column: int) -> Edit:
    value = sheet.at(row, column)
    if value and value.state is State.READ and (value.text or value.reason):
        checked = replace(value, state=State.CHECKED, doubt=value.reason)
        sheet = sheet.with_value(row, column, checked)
    return Edit(sheet, row, column)


def type_text(sheet: Sheet, row: int, column: int, text: str) -> Edit:
    """Typing just below the last row, or beyond a row's end, makes room."""
    if sheet.is_form and not (column == 1 and sheet.at(row, column)):
        raise DigitpadError(
            tr("only the values of a form can be typed; edit the form to change it")
        )
    if row == len(sheet.rows):
        sheet = _with_rows(sheet, row, row, Row(()))
    cells = list(_row(sheet, row).cells)
    cells += [Value()] * (column + 1 - len(cells))
    cells[column] = _typed(cells[column], text)
    return Edit(with_cells(sheet, row, cells), row, column)


def delete(sheet: Sheet, cells: Iterable[tuple[int, int]]) -> Sheet:
    """The blank is the user's, so what was there is never read again."""
    chosen = {cell for cell in cells if not sheet.is_form or cell[1]}
    return sheet.changed(
        lambda row, column, value: (
            _typed(value, "") if (row, column) in chosen and (value.text or value.reason) else value
        )
    )


def add(sheet: Sheet, box: Box, text: str) -> Edit:
    return put(sheet, _typed(Value(box=box), text))


def put(sheet: Sheet, value: Value) -> Edit:
    """In the blank cell where its box lies, or else among the loose numbers."""
    for row, column, old in sheet.values():
        if boxes.lies_in(value.box, old.area) and (sheet.is_form or not old.text):
            return Edit(sheet.with_value(row, column, replace(value, area=old.area)), row, column)
    if sheet.is_form:
        raise DigitpadError(tr("that is in none of the form's fields"))
    value, place = replace(value, area=None), len(sheet.rows)
    for index, line in reversed(list(enumerate(sheet.rows))):
        own = [cell.box for cell in line.cells if cell.box]
        if line.table != LOOSE or not own or not value.box:
            continue
        if any(boxes.is_level(box, value.box) for box in own):
            x, cells = value.box[0], line.cells
            column = next((i for i, c in enumerate(cells) if c.box and c.box[0] > x), len(cells))
            cells = (*cells[:column], value, *cells[column:])
            return Edit(with_cells(sheet, index, cells), index, column)
        if middle(own[0])[1] > middle(value.box)[1]:
            place = index
    return Edit(_with_rows(sheet, place, place, Row((value,))), place, 0)


def split(sheet: Sheet, row: int, column: int, at: int | None) -> Edit:
    """The parts take a blank cell on either side, or else push the rest of the row along."""
    cells = list(_free_row(sheet, row).cells)
    value = sheet.at(row, column) or Value()
    at = _widest_gap(value) if at is None else at
    texts = value.text[:at].strip(), value.text[at:].strip()
    if not all(texts):
        raise DigitpadError(tr("there is nothing to split off here"))
    count = sum(map(str.isdigit, texts[0]))
    parts = []
    for text, marks in zip(texts, (value.marks[:count], value.marks[count:]), strict=True):
        box = boxes.around(mark.box for mark in marks) if marks else value.box
        parts.append(_reshaped(replace(value, text=text, box=box, marks=marks), value))
    blanks = [i for i in (column + 1, column - 1) if 0 <= i < len(cells) and not cells[i].text]
    if blanks:
        column = min(column, blanks[0])
        for index, part in enumerate(parts, column):
            cells[index] = replace(part, area=cells[index].area)
    else:
        cells[column : column + 1] = parts
    return Edit(with_cells(sheet, row, cells), row, column)


def join(sheet: Sheet, row: int, column: int) -> Edit:
    """The numbers within a cell if it holds several, and else it and the next to its right."""
    line, value = _free_row(sheet, row), sheet.at(row, column) or Value()
    cells, parts = list(line.cells), [value]
    if value.is_label or " " not in value.text:
        other = next((i for i in range(column + 1, len(cells)) if cells[i].text), None)
        if other is None or not value.text:
            raise DigitpadError(tr("there is nothing to the right to join this with"))
        parts.append(cells[other])
        blank = Value(box=cells[other].area, area=cells[other].area)
        cells[other : other + 1] = [blank] * (line.table != LOOSE)
    text = " ".join(part.text for part in parts)
    placed = [part.box for part in parts if part.box]
    whole = replace(
        value,
        text=text if value.is_label and not value.marks else text.replace(" ", ""),
        box=boxes.around(placed) if placed else None,
        confidence=min(part.confidence for part in parts),
        marks=tuple(mark for part in parts for mark in part.marks),
    )
    cells[column] = _reshaped(whole, *parts)
    return Edit(with_cells(sheet, row, cells), row, column)


def insert_row(sheet: Sheet, row: int, column: int, after: bool) -> Edit:
    model = _free_row(sheet, row) if sheet.rows else Row((Value(),))
    row = min(row + after, len(sheet.rows))
    blank = Row((Value(),) * len(model.cells), model.table)
    return Edit(_with_rows(sheet, row, row, blank), row, column)


def remove_row(sheet: Sheet, row: int, column: int) -> Edit:
    _free_row(sheet, row)
    return Edit(_with_rows(sheet, row, row + 1), row, column)


def insert_column(sheet: Sheet, row: int, column: int, after: bool) -> Edit:
    column += after
    return Edit(_with_columns(sheet, row, column, column, Value()), row, column)


def remove_column(sheet: Sheet, row: int, column: int) -> Edit:
    return Edit(_with_columns(sheet, row, column, column + 1), row, column)


def _typed(old: Value, text: str) -> Value:
    if len(text) > LONGEST_TEXT:
        raise DigitpadError(tr("a cell holds at most {limit:,} characters", limit=LONGEST_TEXT))
    text = " ".join(as_text(text).split())
    if not any(map(str.isalpha, text)):
        text = plain_number(text.replace("\N{MINUS SIGN}", "-"))
    is_label = any(map(str.isalpha, text))
    return replace(
        old, text=text, state=State.TYPED, is_label=is_label, amount=None, doubt=old.reason
    )


def _reshaped(value: Value, *sources: Value) -> Value:
    """Whoever splits or joins a number has looked at it."""
    state = State.TYPED if any(old.state is State.TYPED for old in sources) else State.CHECKED
    return replace(value, state=state, amount=None, doubt=max(old.reason for old in sources))


def _widest_gap(value: Value) -> int:
    if " " in value.text:
        return value.text.index(" ")
    places = [index for index, character in enumerate(value.text) if character.isdigit()]
    if len(places) != len(value.marks) or len(places) < 2:
        return len(value.text) // 2
    gaps = [b.box[0] - a.box[0] - a.box[2] for a, b in pairwise(value.marks)]
    return places[gaps.index(max(gaps))] + 1


def _row(sheet: Sheet, row: int) -> Row:
    if not 0 <= row < len(sheet.rows):
        raise DigitpadError(tr("no row is selected"))
    return sheet.rows[row]


def _free_row(sheet: Sheet, row: int) -> Row:
    if sheet.is_form:
        raise DigitpadError(tr("a form has one value for each field; edit the form to change them"))
    return _row(sheet, row)


def _with_rows(sheet: Sheet, start: int, end: int, *rows: Row) -> Sheet:
    return replace(sheet, rows=(*sheet.rows[:start], *rows, *sheet.rows[end:]))


def with_cells(sheet: Sheet, row: int, cells: Iterable[Value]) -> Sheet:
    """If the row has grown, so do the others of its table."""
    new = Row(tuple(cells), sheet.rows[row].table)
    rows = (
        Row(old.cells + (Value(),) * (len(new.cells) - len(old.cells)), old.table)
        if old.table == new.table != LOOSE
        else old
        for old in sheet.rows
    )
    return _with_rows(replace(sheet, rows=tuple(rows)), row, row + 1, new)


def with_table(sheet: Sheet, rows: Iterable[Row]) -> Sheet:
    """A new table, after the others."""
    number = max((row.table for row in sheet.rows), default=LOOSE) + 1
    at = max((i for i, row in enumerate(sheet.rows, 1) if row.table != LOOSE), default=0)
    return _with_rows(sheet, at, at, *(Row(row.cells, number) for row in rows))


def _with_columns(sheet: Sheet, row: int, start: int, end: int, *new: Value) -> Sheet:
    table = _free_row(sheet, row).table
    rows = (
        Row((*old.cells[:start], *new, *old.cells[end:]), table)
        if old.table == table and start <= len(old.cells)
        else old
        for old in sheet.rows
    )
    return replace(sheet, rows=tuple(row for row in rows if row.cells))
