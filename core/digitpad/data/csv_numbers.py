"""Rows of numbers, from text to an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PAD = "\n\n\n\n"  # so that the first field too has four characters before its end


def parse_rows(rows: Sequence[str], separator: str, width: int) -> NDArray[Any]:
    """[rows, width]. Raises ValueError unless each row is `width` numbers."""
    if (values := _parse_bytes(rows, separator, width)) is not None:
        return values
    if separator != ",":  # then a comma is a decimal one
        rows = [row.replace(",", ".") for row in rows]
    values = np.loadtxt(rows, np.float32, None, separator, ndmin=2)
    if values.shape != (len(rows), width) or not np.isfinite(values).all():
        raise ValueError("not a table of numbers")
    return values


def _parse_bytes(rows: Sequence[str], separator: str, width: int) -> NDArray[np.uint8] | None:
    """Nearly every file holds just 0 to 255, which whole-array steps read several times faster."""
    text = np.frombuffer((_PAD + "\n".join(rows) + "\n").encode(), np.uint8)
    digits = text - np.uint8(ord("0"))
    is_digit = digits < 10
    is_end = (text == ord(separator)) | (text == ord("\n"))
    # Each of these is the text, moved so that a field's last characters stand over its end.
    ends, ones, tens, hundreds, thousands = (slice(4 - n, len(text) - n) for n in range(5))
    at_end = is_end[ends]
    if (
        not (is_digit | is_end).all()
        or (at_end & is_end[ones]).any()
        or (is_digit[ones] & is_digit[tens] & is_digit[hundreds] & is_digit[thousands]).any()
    ):
        return None
    digits *= is_digit
    values = (digits[hundreds] * is_digit[tens]) * np.uint16(100)
    values += digits[tens] * np.uint8(10) + digits[ones]
    places = np.flatnonzero(at_end)
    if len(places) != len(rows) * width:
        return None
    values = values.take(places)
    is_even = (text[ends][places[width - 1 :: width]] == ord("\n")).all()
    return values.astype(np.uint8).reshape(-1, width) if is_even and values.max() < 256 else None
