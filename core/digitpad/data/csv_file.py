"""Pictures in a CSV file, one to a row, as Kaggle has them.

Beside its pixels a row may have a label and an ID, at either end. The pixels between are parsed
first, and the columns at the ends are kept as text until the whole file shows which is which.
"""

import codecs
import csv
import gzip
import locale
import re
import zlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, trn
from digitpad.base.progress import PREPARING, Note, Report
from digitpad.data.csv_numbers import parse_rows
from digitpad.data.datasets import MAX_SIDE, MIN_SIDE, Examples, check_bytes, check_size
from digitpad.data.labels import Unlabelled, labelled
from digitpad.data.pixel_arrays import frames_of, side_of
from digitpad.model.class_names import MAX_CLASSES

CSV_SUFFIXES = (".csv", ".tsv", ".txt")
SEPARATORS = "\t;|, "  # by rank: "0,5; 1,0" and "0, 5" each hold two kinds
CHUNK_PIXELS = 100_000  # parsed together: what stays in the processor's cache
MAX_LINE = 32 * MAX_SIDE**2  # characters
MAX_TITLES = 30  # lines above the table
MAX_EXTRAS = 2  # columns that are no pixels: a label and an ID
LABEL_HEADINGS = {"label", "labels", "class", "target", "y", "digit", "category", "标签", "类别"}
ID_HEADINGS = {"", "id", "imageid", "image_id", "index", "unnamed: 0"}

type Line = tuple[int, str]  # with its number
# The pixels [n, side²], the other columns, their headings, and each row's line.
type Table = tuple[NDArray[Any], list[list[str]], list[str], list[int]]


@dataclass(frozen=True)
class _Layout:
    separator: str
    side: int
    extras: int

    @property
    def width(self) -> int:
        return self.side**2 + self.extras

    def tidy(self, line: str) -> str:
        """Without the empty fields at its end, which spreadsheets add."""
        if self.separator == " ":
            return " ".join(line.split())
        return line.rstrip(self.separator + " \r\n")

    def fields(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))

    def split(self, line: str) -> tuple[list[str], str]:
        """The fields at both ends that may be no pixels, and the text between them."""
        count = self.extras
        if '"' in line:
            fields = self.fields(line)
            last = len(fields) - count
            return fields[:count] + fields[last:], self.separator.join(fields[count:last])
        *first, rest = line.split(self.separator, count)
        middle, *final = rest.rsplit(self.separator, count)
        return first + final, middle


def is_csv_file(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(CSV_SUFFIXES)


def read_csv(path: Path) -> Generator[Report, None, Examples | Unlabelled]:
    check_bytes(path.stat().st_size)
    try:
        pixels, texts, headings, numbers = yield from _read_file(path)
    except UnicodeError as error:
        raise DigitpadError(tr("not UTF-8 text; save it as UTF-8")) from error
    except (EOFError, zlib.error, csv.Error) as error:
        raise DigitpadError(tr("the file is damaged or cut short")) from error
    labels, ids = _labels_and_ids(texts, headings)
    if labels and (blank := [n for n, text in zip(numbers, labels, strict=True) if not text]):
        raise DigitpadError(tr("line {line} has no label", line=blank[0]))
    frames = yield from frames_of(pixels, is_emnist=path.name.lower().startswith("emnist"))
    if labels:
        return labelled(frames, labels)
    return Unlabelled(frames, ids) if ids else Unlabelled.of(frames)


def _read_file(path: Path) -> Generator[Report, None, Table]:
    """PowerShell saves UTF-16, and Excel the system's code page, such as GBK in China."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as start:
        is_wide = start.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        with opener(path, "rt", encoding="utf-16" if is_wide else "utf-8-sig") as file:
            return (yield from _read_table(_lines(file), path))
    except UnicodeError:
        with opener(path, "rt", encoding=locale.getencoding()) as file:
            return (yield from _read_table(_lines(file), path))


def _lines(file: TextIO) -> Iterator[Line]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE or "\0" in line:
            raise DigitpadError(tr("line {line} is no row of pixels", line=number))
        yield number, line


def _read_table(lines: Iterator[Line], path: Path) -> Generator[Report, None, Table]:
    layout, first = _find_table(lines)
    headings = [field.strip().lower() for field in layout.fields(layout.tidy(first[1]))]
    has_header = _is_header(headings)
    rows: list[list[str]] = []
    numbers: list[int] = []
    parts, remarks = [], 0
    body = lines if has_header else chain([first], lines)
    for chunk in batched(body, max(CHUNK_PIXELS // layout.width, 1), strict=False):
        filled = [(number, text) for number, line in chunk if (text := layout.tidy(line))]
        try:
            edges, middle = _parse(filled, layout)
        except ValueError:
            kept = [line for line in filled if _is_row(line, layout, headings * has_header)]
            remarks, filled = remarks + len(filled) - len(kept), kept
            edges, middle = _parse(filled, layout)
        rows += edges
        numbers += (number for number, _ in filled)
        parts.append(middle)
        check_size(len(rows), layout.side, layout.side)
        yield PREPARING
    if not rows:
        raise DigitpadError(tr("it has a header but no rows"))
    if remarks:
        text = trn(
            "{path}: passed over {count} line that is a remark or a heading",
            "{path}: passed over {count:,} lines that are remarks or headings",
            remarks,
            path=path,
        )
        yield Note(text)

    middle, count = np.concatenate(parts), layout.extras
    if not count:
        return _in_order(middle, headings * has_header), [], [], numbers
    columns = [list(map(str.strip, column)) for column in zip(*rows, strict=True)]
    names = headings[:count] + headings[-count:] if has_header else []
    leading = _leading_extras(columns, names, middle)
    is_pixel = range(leading, leading + count)
    outer = [_numbers(columns[place], numbers) for place in is_pixel]
    pixels = np.column_stack([*outer[: count - leading], middle, *outer[count - leading :]])
    pixels = _in_order(pixels, headings[leading : leading + layout.side**2] * has_header)
    others = [place for place in range(2 * count) if place not in is_pixel]
    return pixels, [columns[p] for p in others], [names[p] for p in others if names], numbers


def _in_order(pixels: NDArray[Any], headings: list[str]) -> NDArray[Any]:
    """By the numbers in their headings: a sorted table has pixel10 before pixel2."""
    if named := next((name for name in headings if name in LABEL_HEADINGS), None):
        raise DigitpadError(tr("its column {name!r} must be the first or the last", name=named))
    numbered = [re.fullmatch(r"\D*(\d{1,9})", heading) for heading in headings]
    places = [int(match[1]) for match in numbered if match]
    if len(set(places)) < pixels.shape[1] or places == sorted(places):
        return pixels
    return pixels[:, np.argsort(places)]


def _find_table(lines: Iterator[Line]) -> tuple[_Layout, Line]:
    """The first line that is wide enough for a picture. A title may stand above it."""
    for number, text in islice(lines, MAX_TITLES):
        line = text.removeprefix("# ")  # as `np.savetxt` marks its header
        separator = next((s for s in SEPARATORS if line.count(s) >= MIN_SIDE**2 - 1), None)
        if separator is None:
            continue
        splitter = _Layout(separator, 0, 0)
        width = len(splitter.fields(splitter.tidy(line) or '""'))
        if width < MIN_SIDE**2:
            continue
        for extras in range(MAX_EXTRAS + 1):
            if side := side_of(width - extras):
                check_size(1, side, side)
                return _Layout(separator, side, extras), (number, line)
        raise DigitpadError(
            tr(
                "line {line} has {count:,} columns; a row must be a square picture's pixels, "
                "such as 784, with at most a label and an ID",
                line=number,
                count=width,
            )
        )
    raise DigitpadError(tr("it holds no rows of pixels, such as a label and 784 numbers"))


def _is_header(fields: list[str]) -> bool:
    """Of words, or of the columns' own numbers, as pandas writes them."""
    values = [_number(field) for field in fields[MAX_EXTRAS:-MAX_EXTRAS]]
    return bool(np.isnan(values).mean() > 0.5 or (np.diff(values) == 1).all())


def _parse(lines: Sequence[Line], layout: _Layout) -> tuple[list[list[str]], NDArray[Any]]:
    width = layout.side**2 - layout.extras
    if not lines:
        return [], np.zeros((0, width), np.uint8)
    edges, middles = zip(*(layout.split(text) for _, text in lines), strict=True)
    if not all(middles):
        raise ValueError("a row is too short")
    return list(edges), parse_rows(middles, layout.separator, width)


def _is_row(line: Line, layout: _Layout, headings: list[str]) -> bool:
    """False for a remark, or the header again where files were joined. A broken row raises."""
    (number, text), count = line, layout.extras
    fields = layout.fields(text)
    is_remark = len(fields) <= MAX_EXTRAS + 1 and np.isnan(_number(fields[0]))
    if is_remark or [field.strip().lower() for field in fields] == headings:
        return False
    if len(fields) != layout.width:
        raise DigitpadError(
            tr(
                "line {line} has {count:,} values, and the first row has {width:,}",
                line=number,
                count=len(fields),
                width=layout.width,
            )
        )
    try:
        _parse([line], layout)
    except ValueError as error:
        middle = fields[count : len(fields) - count]
        bad = next((field for field in middle if not np.isfinite(_number(field))), text)
        raise _no_pixel(number, bad) from error
    return True


def _leading_extras(columns: list[list[str]], names: list[str], middle: NDArray[Any]) -> int:
    """How many of the columns that are no pixels come before the pixels."""
    count = len(columns) // 2
    scores = []  # how unlike a corner's pixel each column is; a corner is mostly like its neighbour
    for place, column in enumerate(columns):
        values = _floats(column)
        is_named = bool(names) and names[place] in LABEL_HEADINGS | ID_HEADINGS
        score = (values != middle[:, 0 if place < count else -1]).mean() + np.isnan(values).mean()
        # In photographs no pixel is like its neighbour, but a label has far fewer values.
        score += 0.5 * (count == 1 and len(set(column)) <= MAX_CLASSES)
        scores.append(score + 10 * is_named)
    return min(range(count, -1, -1), key=lambda leading: sum(scores[leading : leading + count]))


def _labels_and_ids(
    columns: list[list[str]], headings: list[str]
) -> tuple[list[str] | None, list[str] | None]:
    def is_id(place: int) -> bool:
        if headings and headings[place] in LABEL_HEADINGS | ID_HEADINGS:
            return headings[place] in ID_HEADINGS
        values = columns[place]
        return len(set(values)) == len(values) and (len(values) > MAX_CLASSES or len(columns) > 1)

    ids = next((place for place in range(len(columns)) if is_id(place)), None)
    labels = [column for place, column in enumerate(columns) if place != ids]
    labels = [columns[p] for p, name in enumerate(headings) if name in LABEL_HEADINGS] or labels
    if len(labels) > 1:
        raise DigitpadError(
            tr("two of its columns are no pixels; head one “label” and the other “id”")
        )
    return labels[0] if labels else None, None if ids is None else columns[ids]


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan


def _floats(column: list[str]) -> NDArray[np.float32]:
    """NaN for text. A column has few distinct values, so each is parsed once."""
    values = {text: _number(text) for text in set(column)}
    return np.fromiter(map(values.__getitem__, column), np.float32, len(column))


def _numbers(column: list[str], lines: list[int]) -> NDArray[Any]:
    """As bytes if they are, so that they do not widen the other pixels' type."""
    values = _floats(column)
    if len(bad := np.flatnonzero(~np.isfinite(values))):
        raise _no_pixel(lines[bad[0]], column[bad[0]])
    as_bytes = values.clip(0, 255).astype(np.uint8)
    return as_bytes if (as_bytes == values).all() else values


def _no_pixel(line: int, text: str) -> DigitpadError:
    return DigitpadError(
        tr("line {line} has {value!r} where a pixel's number belongs", line=line, value=text[:20])
    )
