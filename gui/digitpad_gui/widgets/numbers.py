"""Numbers as a blackboard has them: a real minus sign, and powers of ten."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float, places: int = 2, *, plus: bool = False) -> str:
    return f"{value:{'+' * plus}z,.{places}f}".replace("-", "−")


def tabular(value: float, places: int) -> str:
    """For a narrow column, where a number in the hundreds has room for just one decimal."""
    return fixed(value, places if abs(value) < 100 else 1)


def amount(value: float) -> str:
    """A positive number of any size, to four figures or more."""
    if value == 0:
        return "0"
    if 1e-3 <= value < 1e6:
        return f"{value:,.0f}" if value >= 999.95 else f"{value:#.4g}"
    mantissa, exponent = f"{value:.3e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_RAISED)}"


def percent(share: float, places: int = 2) -> str:
    return f"{100 * share:.{places}f}%"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
