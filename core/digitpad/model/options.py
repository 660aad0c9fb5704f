"""The kinds of option that a recipe has: how each is read from text, checked and shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr

MAX_LAYERS, MAX_WIDTH = 16, 4096


@dataclass(frozen=True)
class Values:
    """The values that an option may take."""

    wanted: Callable[[], str]  # in words, to follow "must be"
    allows: Callable[[Any], bool]
    parse: Callable[[str], Any]  # raises ValueError
    format: Callable[[Any], str] = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    separators: str = ",;\uff0c\uff1b"  # between the values of a sweep; Chinese has its own


@dataclass(frozen=True)
class Option:
    """All that the command, the window's form and a model's name need to know of one field.

    `label`, `noun` and `help` are English, and are translated where they are shown.
    """

    label: str
    noun: str  # for messages
    help: str
    values: Values
    phrase: Callable[[Any], str]  # a value's words in a model's name
    field: str = ""

    @property
    def choices(self) -> tuple[str, ...]:
        return self.values.choices

    @property
    def flag(self) -> str:
        return f"--{self.field.replace('_', '-')}"

    def of(self, field: str) -> Option:
        return replace(self, field=field)

    def format(self, value: Any) -> str:
        return self.values.format(value)

    def parse(self, text: str) -> Any:
        try:
            value = self.values.parse(text)
        except ValueError as error:
            raise self._error(repr(text)) from error
        if self.choices and value not in self.choices:
            raise self._error(repr(text))
        self.check(value)
        return value

    def parse_several(self, text: str) -> list[Any]:
        """One value, or the distinct values of a sweep such as "0.01,0.1,1"."""
        parts = [part.strip() for part in re.split(f"[{self.values.separators}]", text)]
        # "0,01" and "1,000" are single numbers as some people write them, and no sweep.
        if any(re.match(r"0\d", part) for part in parts[1:]):
            raise self._error(repr(text))
        return list(dict.fromkeys(map(self.parse, parts)))

    def check(self, value: Any) -> None:
        if not self.values.allows(value):
            raise self._error(self.format(value))

    def _error(self, given: str) -> SettingError:
        noun, wanted = tr(self.noun), self.values.wanted()
        message = tr("{noun} must be {wanted}, not {given}", noun=noun, wanted=wanted, given=given)
        return SettingError(message, self.field)


def whole(low: int, high: int) -> Values:
    return Values(
        lambda: tr("a whole number from {low} to {high:,}", low=low, high=high),
        lambda value: isinstance(value, int) and low <= value <= high,
        int,
        metavar="N",
    )


def whole_or_all(low: int, high: int) -> Values:
    """None stands for all."""
    return Values(
        lambda: tr("a whole number from {low} to {high:,} or the word all", low=low, high=high),
        lambda value: value is None or whole(low, high).allows(value),
        lambda text: None if text.strip().lower() == "all" else int(text),
        lambda value: "all" if value is None else str(value),
        metavar="N",
    )


def number(wanted: Callable[[], str], allows: Callable[[float], bool]) -> Values:
    return Values(wanted, allows, float, lambda value: str(value).removesuffix(".0"), "X")


def up_to(high: float) -> Values:
    return number(
        lambda: tr("a number from 0 to {high:g}", high=high), lambda value: 0 <= value <= high
    )


def one_of(choices: tuple[str, ...], stored: tuple[str, ...] = ()) -> Values:
    """A recipe may also hold one of `stored`, which the user cannot choose."""
    return Values(
        lambda: tr("one of {choices}", choices=joined_names(choices)),
        (*choices, *stored).__contains__,
        str,
        metavar=f"{{{','.join(choices)}}}",
        choices=choices,
    )


def _parse_sizes(text: str) -> tuple[int, ...]:
    if text.strip().lower() == "none":
        return ()
    return tuple(map(int, re.sub("[,\uff0c]", " ", text).split() or [text]))


def _sizes_wanted() -> str:
    return tr(
        "like 512,256 (up to {layers} hidden layers of 1 to {width:,}) or the word none",
        layers=MAX_LAYERS,
        width=MAX_WIDTH,
    )


SHARE = number(lambda: tr("a number of at least 0 and below 1"), lambda share: 0 <= share < 1)
LAYER_SIZES = Values(
    _sizes_wanted,
    lambda sizes: len(sizes) <= MAX_LAYERS and all(map(whole(1, MAX_WIDTH).allows, sizes)),
    _parse_sizes,
    lambda sizes: ",".join(map(str, sizes)) or "none",
    metavar="SIZES",
    separators=";\uff1b",
)
