"""What people put on pages: numbers of every form, words and units."""

import string
from collections.abc import Callable, Mapping, Sequence

from numpy.random import Generator

UNITS = [
    "cm",
    "cm",
    "cm",
    "mm",
    "m",
    "kg",
    "g",
    "ml",
    "mL",
    "s",
    "ms",
    "min",
    "h",
    "V",
    "mV",
    "A",
    "mA",
    "Hz",
    "kHz",
    "nF",
    "mH",
    "K",
    "C",
    "N",
    "W",
    "l",
    "km",
    "Rs",
    "pcs",
    "%",
    "x",
    "Imp",
    "mol",
]
GRADES = ["A", "B", "C", "D", "E", "F", "A+", "B+", "C+", "A-", "B-", "D+", "P", "Ab", "NA"]
_CONSONANTS, _VOWELS = "bbccddfgghhjkllllmmnnnppqrrrsssstttvwxyzz", "aaaeeeiiiooouu"


def pick[T](rng: Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def weighted[T](rng: Generator, weights: Mapping[T, float]) -> T:
    remaining = rng.random() * sum(weights.values())
    return next(key for key, weight in weights.items() if (remaining := remaining - weight) <= 0)


def digits(rng: Generator, low: int, high: int | None = None) -> str:
    """From `low` to `high` digits. Real numbers are rich in ones and in runs of zeros."""
    text = ""
    for _ in range(rng.integers(low, (high or low) + 1)):
        repeats = text[-1:] in ("0", "1") and rng.random() < 0.2
        text += text[-1] if repeats else pick(rng, "001123456789")
    return text


def number_form(rng: Generator) -> Callable[[], str]:
    """A maker of numbers of one form, as a column holds them."""
    point, sign = pick(rng, ".,"), "-" if rng.random() < 0.12 else ""
    whole, places = int(rng.integers(1, 4)), int(rng.integers(1, 4))
    forms: dict[Callable[[], str], float] = {
        lambda: digits(rng, 1): 2,
        lambda: digits(rng, 1, 2): 2,
        lambda: digits(rng, 2, 3): 3,
        lambda: digits(rng, 3, 7): 2,
        lambda: digits(rng, 1, whole) + point + digits(rng, max(places - 1, 1), places): 4.5,
        lambda: digits(rng, 1, 3) + point + digits(rng, 3): 1,
        lambda: "/".join(
            [digits(rng, 1, 2), digits(rng, 1, 2), digits(rng, pick(rng, (2, 4)))]
        ): 1.0,
        lambda: point.join([digits(rng, 1, 2), digits(rng, 2), digits(rng, 2, 3)]): 0.2,
        lambda: digits(rng, 1, 2) + "/" + digits(rng, 1, 3): 0.4,
        lambda: digits(rng, 1, 2) + ":" + digits(rng, 2): 0.6,
        lambda: "." + digits(rng, 1, 3): 0.45,
    }
    form = weighted(rng, forms)

    def make() -> str:
        text = digits(rng, 1, 3) if rng.random() < 0.1 else form()
        return sign + text if rng.random() < 0.8 and text[0] != "." else text

    return make


def word(rng: Generator, capitals: bool) -> str:
    start = int(rng.integers(2))
    letters = range(start, start + int(rng.integers(2, 9)))
    text = "".join(
        pick(rng, _VOWELS if i % 2 and rng.random() < 0.85 else _CONSONANTS) for i in letters
    )
    return text.upper() if capitals else text.title() if rng.random() < 0.5 else text


def printed_word(rng: Generator, capitals: bool) -> str:
    """Sometimes with the brackets, stops and digits that headings have."""
    text = word(rng, capitals)
    code = pick(rng, string.ascii_uppercase) + digits(rng, 1, 2)
    return weighted(
        rng, {text: 14, f"{text}.": 1, f"{text}:": 1, f"({text})": 0.7, code: 0.8, code[0]: 0.8}
    )
