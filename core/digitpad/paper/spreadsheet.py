"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"  # without it Excel takes UTF-8 for a local code page
SPREADSHEET_DIGITS = 11  # a spreadsheet shows longer numbers as 1.2E+11, and rounds them past 15
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_line(cells: Iterable[object], dialect: str = "excel") -> str:
    """One row. Text that would be run as a formula gets the apostrophe that keeps it text."""
    line = io.StringIO()
    csv.writer(line, dialect).writerow(
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        else cell
        for cell in cells
    )
    return line.getvalue()
