"""Text on a terminal, where a Chinese character takes two columns."""

import re
import unicodedata

# A line may break after a space or a wide character, but not just inside its punctuation.
_WIDE = "\u2e80-\u9fff\uac00-\ud7af\uff00-\uff60"
_OPENING, _CLOSING = "“（《", "”）》，。、；：？！…"
_UNBROKEN = f"[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}{_OPENING}]+|$)[{_CLOSING}]* *"


def width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def padded(text: str, columns: int, *, right: bool = False) -> str:
    """Like `str.ljust`, or with `right` like `str.rjust`."""
    spaces = " " * (columns - width(text))
    return spaces + text if right else text + spaces


def wrapped(text: str, columns: int) -> list[str]:
    """Like `textwrap.wrap`, for text that may have no spaces to break at."""
    lines = [""]
    for piece in re.findall(_UNBROKEN, " ".join(text.split())):
        if lines[-1] and width((lines[-1] + piece).rstrip()) > columns:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines if line]
