"""Sheets on their way out: a workbook, a CSV file, or text with tabs to paste."""

import re
import zipfile
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from digitpad.base.destinations import CSV, FileKind, check_destination, write_file
from digitpad.base.errors import DigitpadError, SettingError
from digitpad.base.language import joined_sentences, tr, tr_later, trn
from digitpad.ink.failures import Failure
from digitpad.ink.folders import list_files
from digitpad.paper.forms.form import Form
from digitpad.paper.sheets.layout import Entry, Layout, Lines, lay_out
from digitpad.paper.sheets.sheet import Sheet, as_text
from digitpad.paper.spreadsheet import BYTE_ORDER_MARK, csv_line

# Text that a spreadsheet would turn into a number or a date: 007, 3/4, 9:30, 1,200 or 1e5.
_LIKE_A_NUMBER = re.compile(r"[\d .,/:(]*\d[-+\d .,/:)%eE]*")


def _is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        return False


XLSX = FileKind(tr_later("an Excel workbook"), ".xlsx", _is_workbook)


class Exported(NamedTuple):
    pages: int
    numbers: int
    doubts: int  # that are still unchecked
    message: str


def export(
    results: Iterable[Sheet | Failure],
    path: Path,
    form: Form | None = None,
    inputs: Iterable[str | Path] = (),
) -> Exported:
    """Write a workbook or CSV, by the name's ending. The path is checked before `results` is."""
    kinds = {kind.suffix: kind for kind in (XLSX, CSV)}
    if not (kind := kinds.get(path.suffix.lower())):
        raise SettingError(tr("{path}: the name must end in .xlsx or .csv", path=path))
    files = [file for file in list_files(inputs) if isinstance(file, Path)]
    check_destination(path, kind, files)
    layout = lay_out(results, form.names if form else None)
    if layout.failures and not layout.pages:
        raise DigitpadError(
            tr("no page could be read, so {path} was not written", path=as_text(path))
        )
    if kind is XLSX:
        from digitpad.paper.sheets.workbook import encode_workbook  # only a workbook pays for it

        write_file(path, encode_workbook(layout), kind, files)
    else:
        write_file(path, as_csv(layout).encode(), kind, files)
    wrote = tr(
        "Wrote {numbers} from {pages} to {path}.",
        numbers=trn("{count} number", "{count:,} numbers", len(layout.numbers)),
        pages=trn("{count} page", "{count:,} pages", layout.pages),
        path=as_text(path),
    )
    message = joined_sentences(wrote, remarks(layout))
    return Exported(layout.pages, len(layout.numbers), layout.doubts, message)


def remarks(layout: Layout) -> str:
    """What the user must know before trusting it."""
    counts = (
        (layout.doubts, tr_later("Unchecked doubts: {count:,}, each marked.")),
        (layout.warnings, tr_later("Checked, but ambiguous or against a rule: {count:,}.")),
        (layout.misfits, tr_later("Pages that do not match the form: {count:,}.")),
        (layout.failures, tr_later("Inputs that could not be read: {count:,}.")),
    )
    said = (tr(sentence, count=count) for count, sentence in counts if count)
    return joined_sentences(*said) or tr("No doubts remain.")


def as_csv(layout: Layout) -> str:
    return BYTE_ORDER_MARK + "".join(csv_line(map(_cell, line)) for line in plain_lines(layout))


def as_tabs(lines: Lines, decimal_sign: str = ".") -> str:
    """A spreadsheet takes pasted numbers by its user's own decimal sign."""

    def cell(entry: Entry) -> object:
        if isinstance(entry.content, Decimal):
            return _Amount(f"{entry.content:f}".replace(".", decimal_sign))
        return _cell(entry)

    return "".join(csv_line(map(cell, line), "excel-tab")[:-2] + "\n" for line in lines)


def plain_lines(layout: Layout) -> Lines:
    """Plain text has no colour, so a table's line ends by naming its flagged columns."""
    width, tables = max(map(len, layout.tables), default=0), []
    for line in layout.tables:
        if flagged := ", ".join(str(column) for column, e in enumerate(line, 1) if e.flag):
            line = [*line, *[Entry()] * (width - len(line)), Entry(f"check column {flagged}")]
        tables.append(line)
    return layout.form + [[]] * bool(layout.form and tables) + tables


class _Amount(NamedTuple):
    """Not a string, so that its minus is not taken for the start of a formula."""

    text: str

    def __str__(self) -> str:
        return self.text


def _cell(entry: Entry) -> object:
    content = entry.content
    if isinstance(content, Decimal):
        return _Amount(f"{content:f}")
    return f"'{content}" if _LIKE_A_NUMBER.fullmatch(content) else content
