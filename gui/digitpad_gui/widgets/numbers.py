"""Numbers as a blackboard has them: a real minus sign, and powers of ten."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float, places: int = 2, *, plus: bool = False) -> str:
    return f"{value:{'+' * plus}z,.{places}f}".replace("-", "−")


def amount(value: float) -> str:
    """A positive number of any size, to four figures, or to three with a power of ten."""
    if value == 0:
        return "0"
    if 1e-3 <= value < 1e6:
        return f"{value:,.0f}" if value >= 999.95 else f"{value:#.4g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{mantissa}×10{str(int(exponent)).translate(_RAISED)}"


def percent(share: float, places: int = 2) -> str:
    return f"{100 * share:.{places}f}%"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
