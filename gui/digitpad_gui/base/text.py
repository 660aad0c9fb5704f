"""Numbers as a blackboard has them, counts, times and messages."""

import html
import math

from digitpad.base.language import tr, trc

LONGEST = 1e6  # from here on a number takes a power of ten, as an exploding model's do
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float, places: int = 2, *, plus: bool = False) -> str:
    if LONGEST <= abs(value) < math.inf:
        return ("−" if value < 0 else "+" * plus) + amount(abs(value))
    return with_minus(f"{value:{'+' * plus}z,.{places}f}")


def with_minus(text: str) -> str:
    """A hyphen is too short to be seen from the back of a room."""
    return text.replace("-", "−")


def tabular(value: float, places: int) -> str:
    """For a narrow column, where a number in the hundreds has room for just one decimal."""
    return fixed(value, places if abs(value) < 100 else 1)


def amount(value: float) -> str:
    """A positive number of any size, to four figures or more."""
    if value == 0:
        return "0"
    if 1e-3 <= value < LONGEST:
        return f"{value:,.0f}" if value >= 999.95 else f"{value:#.4g}"
    mantissa, exponent = f"{value:.3e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_RAISED)}"


def power_of_ten(exponent: int) -> str:
    return f"10{str(exponent).translate(_RAISED)}" if exponent else "1"


def percent(share: float, places: int = 2) -> str:
    return f"{100 * share:.{places}f}%"


def plain_tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup; this one shows `text` as it is."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def capitalized(message: str) -> str:
    """Core's messages begin in lower case, to follow "error: ". A file's name keeps its case."""
    first = message.partition(" ")[0]
    return message[:1].upper() + message[1:] if first.isalpha() else message


def as_sentence(message: str) -> str:
    """One of core's messages, with a capital and a full stop."""
    return trc("a message as a sentence", "{message}.", message=capitalized(message))


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 1), 60)
    if minutes >= 60:
        return tr("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
    if minutes:
        return tr("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
    return tr("{seconds} s", seconds=rest)


def short_percent(probability: float) -> str:
    text = f"{probability:.1%}"
    return {"0.0%": "0%", "100.0%": "100%"}.get(text, text)
