"""Making a form from one copy of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.pictures import Page
from digitpad.paper.forms.alignment import FEWEST, align, landmarks_of_print
from digitpad.paper.forms.form import Field, Form, check_fields
from digitpad.paper.forms.rules import number_in
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.sheet import LOOSE, Row, Sheet, Value

OTHER_COPIES = 3  # that are searched for the same print
SPARE = 0.25  # heights, around writing that is blanked
ROOM = 1.5, 0.5  # heights, across and down: others write a loose number larger, or elsewhere
TOTALS = ("total", "sum", "总", "合计", "合計", "總")  # how the name of a sum begins


def make_form(page: Page, sheet: Sheet, fields: Sequence[Field], others: Iterable[Page]) -> Form:
    """From an upright page, its sheet, and fields in its units.

    Written numbers and the insides of fields are blanked before landmarks are taken. If `others`
    has more copies, only the landmarks that one of them shares are kept, which leaves the print.
    """
    check_fields(tuple(fields))
    written = [v.box for *_, v in sheet.values() if v.box and v.marks and not v.is_label]
    hidden = [boxes.grown(box, SPARE * box[3], SPARE * box[3]) for box in written]
    hidden += [boxes.grown(f.box, -min(f.box[2:]) / 8, -min(f.box[2:]) / 8) for f in fields]
    landmarks, size = landmarks_of_print(page, hidden)
    if len(landmarks.points) < 3 * FEWEST:
        raise DigitpadError(tr("this page has too little print to align other pages by"))
    alignments = (align(other, landmarks, size) for other in islice(others, OTHER_COPIES))
    if found := [alignment.found for alignment in alignments if alignment]:
        landmarks = landmarks.only(np.unique(np.concatenate(found)))

    def on_form(field: Field) -> Field:
        x, y, w, h = (round(side, 1) for side in boxes.scaled(field.box, size[0] / page.size[0]))
        return replace(field, box=(x, y, w, h))

    return Form(
        size=size,
        fields=tuple(map(on_form, fields)),
        points=landmarks.points.astype("<f4").tobytes(),
        descriptors=landmarks.descriptors.tobytes(),
    )


def suggested_fields(sheet: Sheet) -> list[Field]:
    """One for each written number, and each blank in a column of them, named by the print."""
    fields: list[Field] = []
    for rows in sheet.tables():
        cells = _fillable(rows)
        names = _unique([_name(rows, *cell, cells) for cell in cells], [f.name for f in fields])
        named = dict(zip(cells, names, strict=True))
        for (row, column), name in named.items():
            value = rows[row].cells[column]
            assert value.box
            box = value.area or boxes.grown(value.box, *(r * value.box[3] for r in ROOM))
            fields.append(Field(name, box, sum_of=_parts(rows, row, column, named)))
    return fields


def _is_written(value: Value) -> bool:
    return bool(value.text) and not value.is_label


def _fillable(rows: list[Row]) -> list[tuple[int, int]]:
    written = [
        (r, c) for r, row in enumerate(rows) for c, v in enumerate(row.cells) if _is_written(v)
    ]
    first, columns = min(written, default=(0, 0))[0], {column for _, column in written}
    if len({row for row, _ in written}) == 1:  # one line of answers, some of which are left blank
        columns = set(range(min(columns), max(columns) + 1))

    def is_field(row: int, column: int, value: Value) -> bool:
        """On this copy it may be blank, or its number may have been taken for a letter."""
        if _is_written(value):
            return True
        above = [
            i for i, line in enumerate(rows[:first]) if _is_print(line.cells[column : column + 1])
        ]
        is_below_heading = row > max(above) if above else row >= first
        return bool(
            value.area and column in columns and is_below_heading and not _is_print([value])
        )

    return [
        (r, c)
        for r, row in enumerate(rows)
        for c, value in enumerate(row.cells)
        if value.box and is_field(r, c, value)
    ]


def _is_print(cells: Sequence[Value]) -> bool:
    return any(value.is_label and not value.doubt for value in cells)


def _name(rows: list[Row], row: int, column: int, cells: list[tuple[int, int]]) -> str:
    """By its row's label, its column's heading, or both if it takes both to tell it apart.

    Names become JSON keys and CSV headers, so those that are made up here stay in English.
    """
    own = _labels_before(rows, row, column, cells)
    if rows[row].table == LOOSE:
        return own[-1].rstrip(":\uff1a ") if own else "Number"
    labels = own or [value.text for value in rows[row].cells[:column] if value.is_label]
    over = (line.cells[column] for r, line in enumerate(rows[:row]) if (r, column) not in cells)
    above = [value.text for value in over if value.is_label]
    label, heading = (next(iter(texts), "").rstrip(":\uff1a ") for texts in (labels, above))
    by_row = f"Row {row + 1}"
    if len({r for r, _ in cells}) == 1:
        return heading or label or f"Column {column + 1}"
    if len({c for _, c in cells}) == 1:
        if label.isdigit() and rows[0].cells[0].is_label and not rows[0].cells[0].amount:
            return f"{rows[0].cells[0].text} {label}"
        return label or (f"{heading} {row + 1}" if heading else by_row)
    if all(_labels_before(rows, *cell, cells) for cell in cells):  # as in "Age 12   Class 4"
        return label
    return f"{label or by_row} {heading or f'column {column + 1}'}"


def _labels_before(
    rows: list[Row], row: int, column: int, cells: list[tuple[int, int]]
) -> list[str]:
    """Those between a field and the one to its left."""
    start = max((c + 1 for r, c in cells if r == row and c < column), default=0)
    return [value.text for value in rows[row].cells[start:column] if value.is_label]


def _unique(names: list[str], taken: list[str]) -> list[str]:
    used, unique = Counter(taken), []
    for name in names:
        own = name
        while used[own]:
            used[name] += 1
            own = f"{name} ({used[name]})"
        used[own] += 1
        unique.append(own)
    return unique


def _parts(
    rows: list[Row], row: int, column: int, named: dict[tuple[int, int], str]
) -> tuple[str, ...]:
    """The last of a column or a row is its sum if it adds up on this copy, or is named so."""

    def number(cell: tuple[int, int]) -> float:
        value = rows[cell[0]].cells[cell[1]]
        return float(number_in(value.text, value.amount) or 0)

    if rows[row].table == LOOSE:
        return ()
    lines = [c for c in named if c[1] == column], [c for c in named if c[0] == row]
    lines_ended = [line[:-1] for line in lines if line[-1] == (row, column) and len(line) > 2]
    for parts in lines_ended:
        if number((row, column)) and np.isclose(sum(map(number, parts)), number((row, column))):
            return tuple(named[cell] for cell in parts)
    is_only_line = len(lines_ended) == 1 and len(lines_ended[0]) == len(named) - 1
    if is_only_line and named[row, column].lower().startswith(TOTALS):
        return tuple(named[cell] for cell in lines_ended[0])
    return ()
