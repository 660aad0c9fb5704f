"""Text for users, in their language.

The English text is the key into a gettext catalogue, and what a catalogue lacks stays English.
Everything is English until a program calls `use`, so the Python API speaks English.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.base.catalogue import Catalogue

ENGLISH = "en"

_catalogue: Catalogue | None = None


def use(language: str) -> None:
    """Speak `language`, which is `ENGLISH` or the name of a catalogue, such as "zh_CN"."""
    global _catalogue
    _catalogue = _load(language)


def translator(language: str) -> Callable[[str], str]:
    """Translates messages into a language that need not be the one in use."""
    catalogue = _load(language)
    return catalogue.translated if catalogue else str


def _load(language: str) -> Catalogue | None:
    if language == ENGLISH:
        return None
    from digitpad.base.catalogue import load_catalogue

    return load_catalogue(language)


def current() -> str:
    return _catalogue.language if _catalogue else ENGLISH


def tr(message: str, /, **values: object) -> str:
    """`tr("cannot write {path}", path=path)`. The values go in as with `str.format`."""
    text = _catalogue.translated(message) if _catalogue else message
    return text.format_map(values) if values else text


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """`trn("{count} page", "{count:,} pages", len(pages))`: the form that suits the count."""
    text = _catalogue.counted(one, count) if _catalogue else None
    return (text or (one if count == 1 else many)).format(count=count, **values)


def trc(context: str, message: str, /, **values: object) -> str:
    """`trc("of a layer", "Weights")`, for English that is translated differently elsewhere."""
    text = _catalogue.translated(message, context) if _catalogue else message
    return text.format_map(values) if values else text


def tr_later(message: str, /) -> str:
    """Puts a constant in the catalogue but leaves it English. Show it with `tr(CONSTANT)`."""
    return message


def joined_names(items: Iterable[str]) -> str:
    """Names in a row: "a, b, c"."""
    return trc("between the items of a list", ", ").join(items)


def joined_sentences(*parts: str) -> str:
    """Whole sentences in a row, without the empty ones. Chinese has no space between them."""
    said = [part for part in parts if part]
    text = said[0] if said else ""
    for part in said[1:]:
        text = trc("two sentences in a row", "{first} {second}", first=text, second=part)
    return text


def font_names() -> list[str]:
    """The fonts that suit the language. Left to itself, a system may give Japanese shapes."""
    return trc("fonts for this language, on any system, best first", "DejaVu Sans").split(", ")
