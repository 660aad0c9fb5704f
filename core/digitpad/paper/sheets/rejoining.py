"""Where the user's values go on a page that is read again, if no ink leads to their cells.

Such are the values in an inserted row or column. They follow their neighbours that have ink.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise

from msgspec.structs import replace

from digitpad.ink.pointing import middle
from digitpad.paper.sheets.editing import put, with_cells, with_table
from digitpad.paper.sheets.sheet import LOOSE, Row, Sheet, Value

type Cell = tuple[int, int]
type Values = dict[Cell, Value]


def rejoined(old: Sheet, homeless: Values, fresh: Sheet) -> Sheet:
    """`fresh`, with the values that stood in these cells of `old`."""

    def group_of(row: int) -> range:
        """The rows of its table. A line of loose numbers stands by itself."""
        table = old.rows[row].table
        rows = [i for i, line in enumerate(old.rows) if line.table == table != LOOSE] or [row]
        return range(rows[0], rows[-1] + 1)

    for rows, cells in groupby(homeless, lambda cell: group_of(cell[0])):
        lines = old.rows[rows.start : rows.stop]
        values = {(r - rows.start, c): homeless[r, c] for r, c in cells}
        if lines[0].table == LOOSE:
            fresh = _in_line(lines[0], values, fresh)
        elif (joined := _in_table(lines, values, fresh)) is not None:
            fresh = joined
        elif all(value.box for value in values.values()):
            for value in values.values():
                fresh = put(fresh, value).sheet
        else:  # the table is not found now, as on a page that is turned the wrong way
            fresh = with_table(fresh, _emptied(lines, values))
    return fresh


def _anchors(lines: Iterable[Row], fresh: Sheet) -> dict[Cell, Cell]:
    """The cell of `fresh` that lies where each old one did."""
    return {
        (row, column): cell
        for row, line in enumerate(lines)
        for column, value in enumerate(line.cells)
        if (box := value.area or value.box) and (cell := fresh.cell_at(*middle(box)))
    }


def _in_line(line: Row, values: Values, fresh: Sheet) -> Sheet:
    for value in values.values():
        if value.box:
            fresh = put(fresh, value).sheet
    if not (typed := {column: value for (_, column), value in values.items() if not value.box}):
        return fresh
    rows = (row for row, _ in _anchors([line], fresh).values() if fresh.rows[row].table == LOOSE)
    if (row := next(rows, None)) is None:
        row, fresh = len(fresh.rows), replace(fresh, rows=(*fresh.rows, Row(())))
    cells = list(fresh.rows[row].cells)
    for column, value in typed.items():
        cells += [Value()] * (column - len(cells))
        cells.insert(column, value)
    return with_cells(fresh, row, cells)


def _in_table(lines: tuple[Row, ...], values: Values, fresh: Sheet) -> Sheet | None:
    """None if `fresh` has no table with the same rows and columns in the same order."""
    anchors = _anchors(lines, fresh)
    tables = Counter(fresh.rows[row].table for row, _ in anchors.values())
    if not tables or (table := tables.most_common(1)[0][0]) == LOOSE:
        return None
    top = next(index for index, row in enumerate(fresh.rows) if row.table == table)
    found = [row.cells for row in fresh.rows if row.table == table]
    anchors = {old: (r - top, c) for old, (r, c) in anchors.items() if 0 <= r - top < len(found)}
    rows, columns = (_matched((o[axis], n[axis]) for o, n in anchors.items()) for axis in (0, 1))
    agreeing = sum((rows.get(r), columns.get(c)) == new for (r, c), new in anchors.items())
    if 2 * agreeing <= len(anchors):
        return None

    row_order = _merged(rows, len(lines), len(found), {row for row, _ in values})
    order = _merged(columns, len(lines[0].cells), len(found[0]), {column for _, column in values})
    merged = []
    for old_row, row in row_order:
        cells = []
        for old_column, column in order:
            read = Value() if row is None or column is None else found[row][column]
            if old_row is None or old_column is None or (old_row, old_column) not in values:
                cells.append(read)
                continue
            cells.append(replace(values[old_row, old_column], area=read.area))
            # A number that had a cell before was pushed along by a split, and is pushed again.
            cells += [read] * bool(read.text and old_row in rows and old_column in columns)
        merged.append(cells)
    width = max(map(len, merged))
    new = (Row((*cells, *[Value()] * (width - len(cells))), table) for cells in merged)
    return replace(fresh, rows=(*fresh.rows[:top], *new, *fresh.rows[top + len(found) :]))


def _matched(votes: Iterable[tuple[int, int]]) -> dict[int, int]:
    """The new place of each old row or column, by the vote of its cells, with the order kept."""
    places: dict[int, int] = {}
    for (old, new), _ in Counter(votes).most_common():
        if all((old - o) * (new - n) > 0 for o, n in places.items()):
            places[old] = new
    return places


def _merged(
    places: dict[int, int], old_count: int, new_count: int, wanted: set[int]
) -> list[tuple[int | None, int | None]]:
    """All the new rows or columns and the `wanted` old ones, each as its old and its new place."""
    order: list[tuple[int | None, int | None]] = []
    pairs = [(-1, -1), *sorted(places.items()), (old_count, new_count)]
    for (old_start, new_start), (old_end, new_end) in pairwise(pairs):
        old, new = range(old_start + 1, old_end), range(new_start + 1, new_end)
        if len(old) == len(new):  # the reader now finds what the user had to put in
            order += zip(old, new, strict=True)
        else:
            order += [(None, index) for index in new]
            order += [(index, None) for index in old if index in wanted]
        order.append((old_end, new_end))
    return order[:-1]


def _emptied(lines: tuple[Row, ...], values: Values) -> list[Row]:
    """Its blanks keep their areas, by which a later reading may know the table again."""
    return [
        Row(tuple(values.get((r, c)) or Value(area=v.area) for c, v in enumerate(line.cells)))
        for r, line in enumerate(lines)
    ]
