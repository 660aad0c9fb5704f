"""One page as rows of values. Boxes are in the page's own units, once it is turned upright."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from digitpad.base.language import tr
from digitpad.ink.pointing import box_at
from digitpad.ink.strokes import Box
from digitpad.paper.reading import RIVAL
from digitpad.paper.sheets import reasons
from digitpad.paper.sheets.boxes import Size, holds

LOOSE = 0  # the table of the numbers that stand in none
MOST_READINGS = 30  # of one number; the rest are too unlikely to matter
FAINTEST = 1e-3  # the odds, against the best reading, below which another is not considered
THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class State(StrEnum):
    READ = "read"
    CHECKED = "checked"
    TYPED = "typed"


class Spot(NamedTuple):
    page: int
    row: int
    column: int


class Mark(Struct, frozen=True, array_like=True):
    """The ink of one digit."""

    box: Box
    probabilities: tuple[float, ...]  # ten
    frame: bytes  # [28, 28]


class Value(Struct, frozen=True, omit_defaults=True):
    """What a cell holds. A blank cell holds one without text."""

    text: str = ""
    box: Box | None = None  # of its ink, or of its cell if it has none
    area: Box | None = None  # of its cell, in a table or a form
    confidence: float = 1.0
    state: State = State.READ
    is_label: bool = False  # words or print
    amount: str | None = None  # "-1.5" for a number, "" for text, and None until that is decided
    doubt: str = ""  # why the reader wanted it looked at
    problem: str = ""  # the rule that it breaks, which still holds once it is checked
    marks: tuple[Mark, ...] = ()  # of its digits as they were read

    @property
    def warning(self) -> str:
        """What is wrong with it even if it was read rightly."""
        if self.amount == "" and THOUSANDS_OR_DECIMALS.fullmatch(self.text):
            whole, part = re.split("[.,]", self.text)
            decimal = f"{whole}.{part.rstrip('0') or 0}"
            return reasons.AMBIGUOUS.format(whole=whole + part, decimal=decimal)
        return self.problem

    @property
    def reason(self) -> str:
        return self.warning or self.doubt

    @property
    def is_doubt(self) -> bool:
        return self.state is State.READ and bool(self.reason)

    @property
    def is_written_number(self) -> bool:
        """Whether it is a number with handwritten digits on the page."""
        return bool(self.text and self.marks) and not self.is_label

    @property
    def rivals(self) -> list[str]:
        """Other likely texts, the likeliest first."""
        if self.state is State.TYPED:
            return []
        return [text for text, odds in self.readings() if text != self.text and odds >= RIVAL][:3]

    def readings(self) -> list[tuple[str, float]]:
        """The texts that its ink allows, each with its odds against the likeliest, in order."""
        if sum(map(str.isdigit, self.text)) != len(self.marks):
            return [(self.text, 1.0)]
        marks, texts = iter(self.marks), [("", 1.0)]
        for character in self.text:
            options = {character: 1.0}
            if character.isdigit():
                chances = next(marks).probabilities
                options = {
                    str(digit): chance / max(chances) for digit, chance in enumerate(chances)
                }
            longer = ((t + c, odds * o) for t, odds in texts for c, o in options.items())
            texts = sorted((each for each in longer if each[1] >= FAINTEST), key=lambda t: -t[1])
            del texts[MOST_READINGS:]
        return texts

    def moved(self, move: Callable[[Box], Box]) -> Value:
        return replace(
            self,
            box=self.box and move(self.box),
            area=self.area and move(self.area),
            marks=tuple(replace(mark, box=move(mark.box)) for mark in self.marks),
        )


class Row(Struct, frozen=True):
    cells: tuple[Value, ...]
    table: int = LOOSE  # the rows of one table stand together and are of one length


class Origin(Struct, frozen=True, omit_defaults=True):
    """The file that a page came from, as it was then."""

    path: bytes = b""  # as the system has it, which need not be text
    page: int = 0  # from 0
    pages: int = 1
    stamp: tuple[int, int] = (0, 0)  # its size and the time of its last change
    digest: bytes = b""  # SHA-256


class Tally(NamedTuple):
    checked: int = 0
    doubts: int = 0  # those that are checked too

    @property
    def left(self) -> int:
        return self.doubts - self.checked

    def __str__(self) -> str:
        if not self.doubts:
            return tr("No doubts")
        return tr("{checked:,} of {doubts:,} checked", checked=self.checked, doubts=self.doubts)


class Sheet(Struct, frozen=True, omit_defaults=True):
    file: str  # as the user knows it
    size: Size
    rows: tuple[Row, ...]
    origin: Origin = Origin()
    rotation: int = 0  # the clockwise turn, in degrees, that made the page upright
    notes: tuple[str, ...] = ()
    is_form: bool = False  # each row is a field's name and its value

    @property
    def source(self) -> str:
        return self.file + (f":{self.origin.page + 1}" if self.origin.pages > 1 else "")

    @property
    def name(self) -> str:
        return PurePath(self.source).name

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    @property
    def fields(self) -> dict[str, Value]:
        """Of a copy of a form, by name. Any other page has none."""
        rows = (row.cells for row in self.rows if self.is_form)
        return {name.text: value for name, value in rows if name.text}

    @property
    def tally(self) -> Tally:
        doubted = [value for _, _, value in self.values() if value.reason]
        return Tally(sum(not value.is_doubt for value in doubted), len(doubted))

    @property
    def entry(self) -> tuple[int, int]:
        """The cell at which checking begins: the first doubt, or else the first number."""
        doubts = ((r, c) for r, c, value in self.values() if value.is_doubt)
        numbers = ((r, c) for r, c, value in self.values() if value.text and not value.is_label)
        return next(doubts, None) or next(numbers, (0, int(self.is_form)))

    def values(self) -> Iterator[tuple[int, int, Value]]:
        """With the row and the column of each, in reading order."""
        for index, row in enumerate(self.rows):
            yield from ((index, column, value) for column, value in enumerate(row.cells))

    def tables(self) -> list[list[Row]]:
        return [list(rows) for _, rows in groupby(self.rows, lambda row: row.table)]

    def at(self, row: int, column: int) -> Value | None:
        cells = self.rows[row].cells if 0 <= row < len(self.rows) else ()
        return cells[column] if 0 <= column < len(cells) else None

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The cell whose ink is at this point, or else whose area is."""
        for box_of in (lambda value: value.box), (lambda value: value.area):
            hits = [(r, c, box_of(v)) for r, c, v in self.values() if holds(box_of(v), (x, y))]
            if (index := box_at([box for *_, box in hits], (x, y))) is not None:
                return hits[index][:2]
        return None

    def changed(self, change: Callable[[int, int, Value], Value]) -> Sheet:
        """With what `change` makes of each value, given its row and column."""
        rows = (
            Row(tuple(change(index, *cell) for cell in enumerate(row.cells)), row.table)
            for index, row in enumerate(self.rows)
        )
        return replace(self, rows=tuple(rows))

    def with_value(self, row: int, column: int, value: Value) -> Sheet:
        return self.changed(lambda *old: value if old[:2] == (row, column) else old[2])


def as_text(name: object) -> str:
    """A file's name may hold bytes that are not text, which no stored format can carry."""
    return str(name).encode(errors="backslashreplace").decode()
