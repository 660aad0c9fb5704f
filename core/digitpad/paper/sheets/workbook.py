"""A layout as an Excel workbook."""

import io
from decimal import Decimal
from functools import cache
from typing import Any
from unicodedata import east_asian_width

from xlsxwriter import Workbook

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.paper.sheets.layout import NUMBER_HEADINGS, Entry, Layout, Lines

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384  # Excel's limits
NARROWEST, WIDEST = 3, 32  # characters, of a column; longer text wraps
SPARE = 4  # characters, for a cell's indent, bold type and a filter's button
PORTRAIT = 110  # characters; a wider sheet is printed sideways
CELL = {"border": 1, "border_color": "#BFBFBF", "valign": "vcenter"}
HEADING = {"bold": True, "bg_color": "#EDEDED"}
# Italics and a dark frame, so that a flag shows on paper and to those who see no colour.
FLAGGED = {"bg_color": "#FFE699", "italic": True, "border": 2, "border_color": "#7F6000"}


def encode_workbook(layout: Layout) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:

        @cache
        def style(number_format: str, side: str, flagged: bool, heading: bool, wraps: bool) -> Any:
            look = CELL | {"num_format": number_format, "align": side, "text_wrap": wraps}
            look["indent"] = int(side == "left")  # clear of a number in the cell before
            return book.add_format(
                look | (HEADING if heading else {}) | (FLAGGED if flagged else {})
            )

        def add(name: str, lines: Lines, *, is_list: bool, comments: bool = True) -> None:
            if len(lines) > MOST_ROWS or max(map(len, lines), default=0) > MOST_COLUMNS:
                raise DigitpadError(tr("that is more than a workbook holds; export fewer pages"))
            sheet, widths = book.add_worksheet(name), dict[int, int]()
            for row, line in enumerate(lines):
                if _is_caption(line) and not is_list:  # it runs over its neighbours
                    sheet.write_string(row, 0, line[0].content, caption)
                    continue
                for column, (content, flag, is_heading) in enumerate(line):
                    side, width = _side(content, is_heading), _width(content)
                    look = style(
                        _number_format(content), side, bool(flag), is_heading, width > WIDEST
                    )
                    # Each kind is written as what it is, so that no text becomes a formula.
                    if isinstance(content, Decimal):
                        sheet.write_number(row, column, float(content), look)
                    elif content:
                        sheet.write_string(row, column, content, look)
                    else:
                        sheet.write_blank(row, column, None, look)
                    if flag and comments:
                        sheet.write_comment(row, column, flag)
                    widths[column] = max(widths.get(column, NARROWEST), min(width, WIDEST))
            for column, width in widths.items():
                sheet.set_column(column, column, width + SPARE)
            sheet.fit_to_pages(1, 0)
            if sum(widths.values()) + SPARE * len(widths) > PORTRAIT:
                sheet.set_landscape()
            if is_list:
                sheet.freeze_panes(1, 0)
                sheet.repeat_rows(0)
                sheet.autofilter(0, 0, len(lines) - 1, len(lines[0]) - 1)

        caption = book.add_format({"bold": True, "num_format": "@"})
        if layout.form:
            add("Form", layout.form, is_list=True)
        if layout.tables or not layout.form:
            add("Tables", layout.tables, is_list=False)
        add("Numbers", _headed(NUMBER_HEADINGS, layout.numbers), is_list=True, comments=False)
        if layout.problems:
            add("Problems", _headed(("File", "Problem"), layout.problems), is_list=True)
    return file.getvalue()


def _is_caption(line: list[Entry]) -> bool:
    return len(line) == 1 and line[0].is_heading and not line[0].flag and bool(line[0].content)


def _side(content: str | Decimal, is_heading: bool) -> str:
    """Digits stand to the right, as text too, so that a column lines up. Headings are centred."""
    if is_heading:
        return "center"
    return "left" if isinstance(content, str) and any(map(str.isalpha, content)) else "right"


def _headed(headings: tuple[str, ...], lines: Lines) -> Lines:
    return [[Entry(text, is_heading=True) for text in headings], *lines]


def _number_format(content: str | Decimal) -> str:
    """An amount shows the decimals that were written, and text stays text when it is edited."""
    if isinstance(content, str):
        return "@" if content else "General"
    decimals = len(f"{content:f}".partition(".")[2])
    return f"0.{'0' * decimals}" if decimals else "General"


def _width(content: str | Decimal) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in str(content))
