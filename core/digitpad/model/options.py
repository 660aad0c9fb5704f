"""The kinds of option that a recipe has: how each is read from text, checked and shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from digitpad.base.errors import SettingError

MAX_LAYERS, MAX_WIDTH = 16, 4096


@dataclass(frozen=True)
class Values:
    """The values that an option may take."""

    wanted: str  # in words, to follow "must be"
    allows: Callable[[Any], bool]
    parse: Callable[[str], Any]  # raises ValueError
    format: Callable[[Any], str] = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Option:
    """All that the command, the window's form and a model's name need to know of one field."""

    label: str
    noun: str  # for messages
    help: str
    values: Values
    phrase: Callable[[Any], str]  # a value's words in a model's name
    field: str = ""

    @property
    def choices(self) -> tuple[str, ...]:
        return self.values.choices

    def of(self, field: str) -> Option:
        return replace(self, field=field)

    def format(self, value: Any) -> str:
        return self.values.format(value)

    def parse(self, text: str) -> Any:
        try:
            value = self.values.parse(text)
        except ValueError as error:
            raise self._error(repr(text)) from error
        self.check(value)
        return value

    def check(self, value: Any) -> None:
        if not self.values.allows(value):
            raise self._error(self.format(value))

    def _error(self, given: str) -> SettingError:
        return SettingError(f"{self.noun} must be {self.values.wanted}, not {given}", self.field)


def whole(low: int, high: int) -> Values:
    return Values(
        f"a whole number from {low} to {high:,}",
        lambda value: isinstance(value, int) and low <= value <= high,
        int,
        metavar="N",
    )


def number(wanted: str, allows: Callable[[float], bool]) -> Values:
    return Values(f"a number {wanted}", allows, float, metavar="X")


def one_of(choices: tuple[str, ...]) -> Values:
    return Values(f"one of {', '.join(choices)}", choices.__contains__, str, choices=choices)


def _parse_sizes(text: str) -> tuple[int, ...]:
    if text.strip().lower() == "none":
        return ()
    return tuple(map(int, text.replace(",", " ").split() or [text]))


LAYER_SIZES = Values(
    f"like 512,256 (up to {MAX_LAYERS} hidden layers of 1 to {MAX_WIDTH:,}) or the word none",
    lambda sizes: len(sizes) <= MAX_LAYERS and all(map(whole(1, MAX_WIDTH).allows, sizes)),
    _parse_sizes,
    lambda sizes: ",".join(map(str, sizes)) or "none",
    metavar="SIZES",
)
