"""Reading a page, or a part of it, again without touching what the user has typed or checked."""

from msgspec.structs import replace

from digitpad.ink.pointing import middle
from digitpad.ink.strokes import Box
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.editing import put, with_table
from digitpad.paper.sheets.rejoining import rejoined
from digitpad.paper.sheets.sheet import LOOSE, Row, Sheet, State, Value


def turned(sheet: Sheet, degrees: int) -> Sheet:
    """The same values, on the page turned clockwise."""
    size = sheet.size
    moved = sheet.changed(lambda _, __, v: v.moved(lambda box: boxes.turned(box, size, degrees)))
    rotation = (sheet.rotation + degrees) % 360
    return replace(moved, size=boxes.turned_size(size, degrees), rotation=rotation)


def carried_over(old: Sheet, fresh: Sheet) -> Sheet:
    """`fresh`, with each of the user's values from `old` in place of what was read there."""
    old = turned(old, fresh.rotation - old.rotation)
    scale = fresh.size[0] / old.size[0]  # a picture may have been saved again at another size
    old = old.changed(lambda _, __, value: value.moved(lambda box: boxes.scaled(box, scale)))
    names = {row.cells[0].text: i for i, row in enumerate(fresh.rows) if fresh.is_form}
    homeless = {}
    for row, column, value in old.values():
        if value.state is State.READ:
            continue
        name = old.rows[row].cells[0].text if old.is_form else None
        if name in names:
            field = fresh.rows[names[name]].cells[1]
            fresh = fresh.with_value(names[name], 1, replace(value, box=field.box, area=field.area))
        elif (replaced := _in_place(fresh, value)) is not None:
            fresh = replaced
        elif value.text:
            homeless[row, column] = value
    if fresh.is_form:  # rows without a name, which are no fields
        rows = (Row((Value(), replace(value, area=None))) for value in homeless.values())
        return replace(fresh, rows=(*fresh.rows, *rows))
    if old.is_form:  # its rows are no table on the page
        old = replace(old, rows=tuple(Row(row.cells) for row in old.rows))
    return rejoined(old, homeless, fresh)


def with_area(sheet: Sheet, area: Box, found: Sheet) -> Sheet:
    """With what was `found` in an area, in place of the unchecked values there."""
    rows = [_cleared(row, area) for row in sheet.rows]
    alive = {row.table for row in rows if sheet.is_form or any(map(_is_held, row.cells))}
    sheet = replace(sheet, rows=tuple(row for row in rows if row.table in alive and row.cells))
    users = [value for *_, value in sheet.values() if value.state is not State.READ]
    areas = [value.area for *_, value in sheet.values()]
    for table in found.tables():
        values = [value for row in table for value in row.cells if value.text]
        free = [value for value in values if not any(_covers(own, value) for own in users)]
        placed = [value for value in free if any(boxes.lies_in(value.box, a) for a in areas)]
        if table[0].table != LOOSE and len(free) == len(values) and not (placed or sheet.is_form):
            sheet = with_table(sheet, table)
            continue
        for value in placed if sheet.is_form else free:
            edit = put(sheet, value)
            before = sheet.at(edit.row, edit.column)
            if not (sheet.is_form and before and before.state is not State.READ):
                sheet = edit.sheet
    return sheet


def _is_held(value: Value) -> bool:
    return bool(value.text) or value.state is not State.READ


def _cleared(row: Row, area: Box) -> Row:
    cells = tuple(
        Value(box=value.area, area=value.area)
        if value.state is State.READ and boxes.lies_in(value.box, area)
        else value
        for value in row.cells
    )
    if row.table == LOOSE and cells != row.cells:
        cells = tuple(filter(_is_held, cells))
    return Row(cells, row.table)


def _covers(own: Value, read: Value) -> bool:
    return boxes.lies_in(read.box, own.box) or boxes.lies_in(own.box, read.box)


def _in_place(sheet: Sheet, own: Value) -> Sheet | None:
    """The user's value takes the first cell that it covers, and blanks the others."""
    free = [(r, c, value) for r, c, value in sheet.values() if value.state is State.READ]
    covered = [(row, column) for row, column, value in free if _covers(own, value)]
    if not covered and own.box and (cell := sheet.cell_at(*middle(own.box))):
        covered = [(r, c) for r, c, value in free if (r, c) == cell and not value.text]
    if not covered:
        return None

    def change(row: int, column: int, value: Value) -> Value:
        if (row, column) == covered[0]:
            return replace(own, area=value.area)
        return Value(box=value.area, area=value.area) if (row, column) in covered else value

    return sheet.changed(change)
