"""Which texts are amounts that a spreadsheet can add up, and what their commas mean."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from msgspec.structs import replace

from digitpad.paper.sheets.sheet import THOUSANDS_OR_DECIMALS, Sheet, State, Value
from digitpad.paper.spreadsheet import SPREADSHEET_DIGITS

EXACT_DIGITS = 15  # a spreadsheet rounds away any more
OTHER = {".": ",", ",": "."}


def settled(sheet: Sheet) -> Sheet:
    """Decide each new value, by its column or else by its page. None is ever decided again."""

    @cache
    def texts(table: int | None = None, column: int | None = None) -> list[str]:
        # Someone who types 1.2 over 1,200 says nothing of how the page's writer uses points.
        return [
            value.text
            for row, at, value in sheet.values()
            if table in (None, sheet.rows[row].table) and column in (None, at)
            if value.state is not State.TYPED
        ]

    def settle(row: int, column: int, value: Value) -> Value:
        if value.amount is not None:
            return value
        text = value.text
        if not THOUSANDS_OR_DECIMALS.fullmatch(text):
            return replace(value, amount=amount(text, ".") or amount(text, ","))
        own = texts(sheet.rows[row].table, column)
        if "." in text and (value.state is State.TYPED or "," not in _decimal_signs(texts())):
            return replace(value, amount=amount(text, "."))
        signs = _decimal_signs(own) or _by_size(own, text[-4]) or _decimal_signs(texts())
        return replace(value, amount=amount(text, *signs) if len(signs) == 1 else "")

    return sheet.changed(settle)


def amount(text: str, decimal_sign: str) -> str:
    """ "-1200.50" for "-1.200,50", or "" for what must stay text: 007, a date, an ID or a word."""
    point, group = re.escape(decimal_sign), re.escape(OTHER[decimal_sign])
    grouped = (
        rf"[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"  # or in lakhs
    )
    if not re.fullmatch(rf"[-+]?(?=.*\d)(0|[1-9]\d*|{grouped})?({point}\d+)?", text, re.ASCII):
        return ""
    longest = SPREADSHEET_DIGITS if text.lstrip("-+").isdigit() else EXACT_DIGITS
    if sum(map(str.isdigit, text)) > longest:
        return ""
    return f"{Decimal(text.replace(OTHER[decimal_sign], '').replace(',', '.')):f}"


def _decimal_signs(texts: Iterable[str]) -> set[str]:
    """Those shown by the texts that can be read in only one way."""
    ways = ([sign for sign in OTHER if amount(text, sign)] for text in texts)
    return {signs[0] for signs in ways if len(signs) == 1}


def _by_size(column: list[str], sign: str) -> set[str]:
    """Among whole hundreds, as in 950, 1,200 and 875, the sign parts the thousands."""
    whole = [text for text in column if re.fullmatch(r"-?[1-9]\d*", text)]
    hundreds = sum(len(text.lstrip("-")) == 3 for text in whole)
    return {OTHER[sign]} if hundreds > max(len(whole) / 2, 1) else set()
