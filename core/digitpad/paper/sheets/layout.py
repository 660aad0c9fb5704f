"""How sheets are laid out for a spreadsheet, whether as a workbook, as CSV or with tabs."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from digitpad.base.language import tr
from digitpad.ink.failures import Failure
from digitpad.paper.sheets.reasons import in_words
from digitpad.paper.sheets.sheet import LOOSE, Row, Sheet, State, Value, as_text

NUMBER_HEADINGS = ("File", "Page", "Table", "Row", "Column", "Value", "Confidence", "State", "Flag")
_ID = re.compile(r"0\d{3,}")  # a shorter one, such as 08, may well be a mark


class Entry(NamedTuple):
    """One cell of a spreadsheet."""

    content: str | Decimal = ""
    flag: str = ""  # why it cannot be trusted yet
    is_heading: bool = False

    @classmethod
    def of(cls, value: Value, is_heading: bool = False) -> Entry:
        flag = value.reason if value.is_doubt else value.warning
        return cls(
            Decimal(value.amount) if value.amount else value.text, in_words(flag), is_heading
        )


type Lines = list[list[Entry]]


@dataclass
class Layout:
    form: Lines = field(default_factory=list)  # its headings, and a line for each page
    tables: Lines = field(default_factory=list)  # one below the other
    numbers: Lines = field(default_factory=list)
    problems: Lines = field(default_factory=list)  # pages' notes, and files that were not read
    pages: int = 0
    doubts: int = 0  # unchecked
    warnings: int = 0  # checked, but ambiguous or against a rule
    failures: int = 0
    misfits: int = 0  # pages that do not match the form


def lay_out(results: Iterable[Sheet | Failure], fields: list[str] | None = None) -> Layout:
    """`fields` are the names of the form's, if there is one. Only the texts are kept in memory."""
    layout, tables = Layout(), list[tuple[str, Lines]]()
    if fields:
        layout.form.append(_headings("File", "Page", *fields, "To check"))
    for sheet in results:
        if isinstance(sheet, Failure):
            layout.failures += 1
            layout.problems.append([Entry(as_text(sheet.source)), Entry(as_text(sheet.error))])
            continue
        layout.pages += 1
        layout.doubts += sheet.tally.left
        layout.warnings += sum(bool(v.warning) and not v.is_doubt for *_, v in sheet.values())
        layout.problems += [[Entry(sheet.source), Entry(tr(note))] for note in sheet.notes]
        if fields:
            layout.misfits += not sheet.is_form
            layout.form.append(_form_line(sheet, fields))
        number = loose_rows = 0
        for rows in sheet.tables():
            if is_loose := rows[0].table == LOOSE:
                layout.numbers += _numbers(sheet, "", rows, loose_rows + 1)
                loose_rows += len(rows)
            else:
                number += 1
                layout.numbers += _numbers(sheet, Decimal(number), rows, 1)
            if is_loose or not (fields and sheet.is_form):
                caption = "numbers outside tables" if is_loose else f"table {number}"
                tables.append((f"{sheet.source}, {caption}", _table_lines(rows)))
    columns = defaultdict[object, Lines](list)  # of the numbers; a field's runs over all pages
    for line in layout.numbers:
        file, page, table, row, column = line[:5]
        columns[(file, page, table, column) if row.content else column].append(line)
    for lines in layout.form, *(lines for _, lines in tables), *columns.values():
        _keep_ids_as_text(lines)
    folder = _shared_folder([line[0] for line in (*layout.form[1:], *layout.numbers)])
    for line in (*layout.form[1:], *layout.numbers):
        line[0] = Entry(str(line[0].content).removeprefix(folder))
    for caption, lines in tables:
        caption = caption.removeprefix(folder)
        if len(tables) > 1 or fields:
            layout.tables += [[], _headings(caption)] if layout.tables else [_headings(caption)]
        layout.tables += lines
    return layout


def _keep_ids_as_text(lines: Lines) -> None:
    """Where 07616 must be text, so must 41041 below it, or the column would not sort or match."""
    ids = {
        (column, len(entry.content))
        for line in lines
        for column, entry in enumerate(line)
        if isinstance(entry.content, str) and _ID.fullmatch(entry.content)
    }
    for line in lines:
        for column, entry in enumerate(line):
            if (text := str(entry.content)).isdigit() and (column, len(text)) in ids:
                line[column] = entry._replace(content=text)


def _shared_folder(files: list[Entry]) -> str:
    """Left out of their names, which are then the same however the files were reached."""
    folders = (PurePath(file).parent.parts for file in {str(file.content) for file in files})
    shared = takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
    return "".join(names[0].rstrip(os.sep) + os.sep for names in shared)


def _headings(*texts: str) -> list[Entry]:
    return [Entry(text, is_heading=True) for text in texts]


def _where(sheet: Sheet) -> list[Entry]:
    return [Entry(sheet.file), Entry(Decimal(sheet.origin.page + 1))]


def _form_line(sheet: Sheet, fields: list[str]) -> list[Entry]:
    own = {name: Entry.of(value) for name, value in sheet.fields.items()}
    flagged = ", ".join(name for name in fields if name in own and own[name].flag)
    notes = "; ".join(map(tr, sheet.notes))
    last = Entry(flagged) if sheet.is_form else Entry(notes, notes)
    return [*_where(sheet), *(own.get(name, Entry()) for name in fields), last]


def _table_lines(rows: list[Row]) -> Lines:
    first = [value for value in rows[0].cells if value.text]
    has_headings = len(rows) > 1 and {v.is_label and not v.amount for v in first} == {True}
    return [
        [Entry.of(value, has_headings and not index) for value in row.cells]
        for index, row in enumerate(rows)
    ]


def _numbers(sheet: Sheet, table: str | Decimal, rows: list[Row], first_row: int) -> Lines:
    lines = []
    for index, row in enumerate(rows, first_row):
        for column, value in enumerate(row.cells, 1):
            entry = Entry.of(value)
            is_number = value.text and (value.amount or value.marks or not value.is_label)
            if (is_number or entry.flag) and not (sheet.is_form and column == 1):
                place = [table, Decimal(index), Decimal(column)]
                if sheet.is_form:
                    place = ["", "", row.cells[0].text]
                is_typed = value.state is State.TYPED
                confidence = "" if is_typed else Decimal(f"{value.confidence:.3f}")
                facts = confidence, value.state.value, entry.flag
                lines.append([*_where(sheet), *map(Entry, place), entry, *map(Entry, facts)])
    return lines
