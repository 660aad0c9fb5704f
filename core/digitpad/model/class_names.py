"""The names of classes. They are users' text, and no name at all means the ten digits."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from natsort import natsorted

from digitpad.base.errors import DigitpadError
from digitpad.base.language import joined_names, tr

type Names = tuple[str, ...]

DIGIT_NAMES: Names = tuple("0123456789")
MIN_CLASSES, MAX_CLASSES = 2, 100
MAX_NAME = 40  # characters
LISTED = 10  # names in a message, which must stay one line
BRIEF_NAMES, BRIEF_LENGTH = 5, 24
_SEPARATORS = re.compile("[,;\n\t\uff0c\uff1b\u3001]")  # with the Chinese ones


def tidy_name(text: str) -> str:
    """One spelling for names that look alike: macOS stores é in a folder's name as two letters."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= MAX_NAME or not is_plain_text(name):
        raise DigitpadError(
            tr(
                "a class's name must be 1 to {limit} printable characters, not {name!r}",
                limit=MAX_NAME,
                name=name[: 2 * MAX_NAME],
            )
        )
    return name


def is_plain_text(name: str) -> bool:
    # Persian, Hindi and emoji need the two joiners, which Python counts as unprintable.
    return name.replace("\u200c", "").replace("\u200d", "").isprintable()


def checked_names(texts: Iterable[str]) -> Names:
    """Names that a model's classes can have."""
    names = tuple(map(tidy_name, texts))
    check_class_count(len(names))
    if len(names) < MIN_CLASSES:
        raise DigitpadError(tr("at least two classes are needed, to tell one from another"))
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise DigitpadError(tr("two classes are called {name!r}", name=twice))
    return names


def are_sound(names: Names) -> bool:
    """Whether names from a stored file are as `checked_names` would have left them."""
    try:
        return checked_names(names) == names
    except DigitpadError:
        return False


def check_class_count(count: int) -> None:
    if count > MAX_CLASSES:
        raise DigitpadError(tr("it has more than {limit} classes, the limit", limit=MAX_CLASSES))


def parse_names(text: str) -> Names:
    """From names between commas or, if there is no comma, between spaces."""
    parts = _SEPARATORS.split(text) if _SEPARATORS.search(text.strip()) else text.split()
    return checked_names(part for part in parts if part.strip())


def parse_classes(text: str) -> Names:
    """`parse_names`, or none for the word "digits"."""
    return () if text.strip().lower() == "digits" else parse_names(text)


def in_order(names: Iterable[str]) -> Names:
    """Letters and numbers are sorted. Others stay as they come, for 一 二 三 sorts as 一 三 二."""
    listed = list(names)
    return tuple(natsorted(listed) if all(map(str.isascii, listed)) else listed)


def are_digits(names: Iterable[str]) -> bool:
    return set(names) <= set(DIGIT_NAMES)


def listing(names: Sequence[str], most: int = LISTED) -> str:
    """For a message: "A, B, C", or the first few and an ellipsis."""
    return joined_names([*names[:most], *["…"] * (len(names) > most)])


def brief(names: Sequence[str]) -> str:
    """`listing`, short enough to be part of a model's name."""
    text = listing(names, BRIEF_NAMES)
    return text if len(text) <= BRIEF_LENGTH else f"{text[: BRIEF_LENGTH - 1]}…"
