"""Ink files: JSON Lines with one drawing a line, or JSON that holds a drawing or a list of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TextIO

import msgspec
import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.failures import Failure, input_errors
from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.strokes import Form, Strokes, as_strokes, form_of

INK_SUFFIX = ".jsonl"
INK_SUFFIXES = (INK_SUFFIX, ".ndjson", ".json")
MAX_CHARACTERS = 20_000_000  # that are decoded at once
GLANCE_BYTES = 65_536  # within which an ink file has begun its first strokes
GLANCE_DRAWINGS = 20  # enough to show the form of a file's strokes

_Pixels = Annotated[bytes, msgspec.Meta(min_length=SIZE * SIZE, max_length=SIZE * SIZE)]


class _Line(msgspec.Struct, kw_only=True, omit_defaults=True):
    label: str | float | None = None
    strokes: list[list[list[Any]]]
    digitpad_frame: _Pixels | None = None  # for a sample cut from a picture, which has no strokes


_DECODER = msgspec.json.Decoder(_Line)


@dataclass(frozen=True)
class Drawing:
    source: str  # `file:line`
    strokes: Strokes
    label: str | None = None
    frame: Frames | None = None


def is_ink_file(path: Path) -> bool:
    """By its ending, or else by what it holds."""
    return path.suffix.lower() in INK_SUFFIXES or (path.is_file() and mentions_strokes(path))


def mentions_strokes(path: Path) -> bool:
    """Tells ink from other JSON by a look at the file's start."""
    try:
        with path.open("rb") as file:
            start = file.read(GLANCE_BYTES)
    except OSError:  # reading it will name the cause
        return path.suffix.lower() in INK_SUFFIXES
    return b'"strokes"' in start.replace(b"\0", b"")  # UTF-16 is refused later, with the cure


def read_ink_file(path: Path) -> Iterator[Drawing | Failure]:
    """Each drawing, in order. Raises if the file itself cannot be read."""
    with input_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        entries = ((f"{path}:{number}", _decode(text)) for number, text in _texts(file))
        first: list[tuple[str, _Line | str]] = []
        try:
            first += islice(entries, GLANCE_DRAWINGS)
        finally:  # an error in the file must not lose the drawings before it
            usual = _usual_form([entry for _, entry in first if isinstance(entry, _Line)])
            yield from (_drawing(source, entry, usual) for source, entry in first)
        yield from (_drawing(source, entry, usual) for source, entry in entries)


def _texts(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each drawing's JSON, with its line's number, or its place if the file is one JSON list."""
    lines = ((number, text) for number, text in _lines(file) if not text.isspace())
    if not (first := next(lines, None)):
        return
    number, text = first
    if text.rstrip().endswith((",", "[", "{")):  # the JSON goes on in the next line
        text += _within_limit(file.read(MAX_CHARACTERS), tr("JSON that is not one drawing a line"))
        if not _is_json(text) and first[1].strip() not in ("{", "["):  # only a broken first line
            yield from ((n, t) for n, t in enumerate(text.split("\n"), number) if t.strip())
            return
    try:
        listed = msgspec.json.decode(text, type=list[msgspec.Raw])
    except msgspec.DecodeError, RecursionError:
        listed = []
    if listed and bytes(listed[0]).startswith(b"{"):
        yield from ((place, bytes(raw).decode()) for place, raw in enumerate(listed, number))
    else:
        yield number, text
    yield from lines


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number, text in enumerate(iter(lambda: file.readline(MAX_CHARACTERS), ""), 1):
        if "\0" in text:
            raise DigitpadError(tr("not UTF-8 text; save it as UTF-8"))
        yield number, _within_limit(text, tr("line {number}", number=number))


def _within_limit(text: str, what: str) -> str:
    if len(text) == MAX_CHARACTERS:
        raise DigitpadError(
            tr("{what} is over the limit of {limit:,} characters", what=what, limit=MAX_CHARACTERS)
        )
    return text


def _is_json(text: str) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except msgspec.DecodeError, RecursionError:
        return False
    return True


def _decode(text: str) -> _Line | str:
    """The drawing, or what is wrong with it."""
    try:
        return _DECODER.decode(text)
    except (msgspec.ValidationError, RecursionError) as error:
        return tr(
            "not a drawing like {example} ({cause})", example='{"strokes": [[[x, y]]]}', cause=error
        )
    except msgspec.DecodeError as error:
        if "NaN" in text or "Infinity" in text:
            return tr("a value is NaN or infinite")
        return tr("not valid JSON ({cause})", cause=error)


def _usual_form(lines: list[_Line]) -> Form | None:
    """A straight 1 is two lists of two numbers in either form, so its neighbours must tell."""
    forms = {form_of(line.strokes) for line in lines} - {None}
    return forms.pop() if len(forms) == 1 else None


def _drawing(source: str, line: _Line | str, usual: Form | None) -> Drawing | Failure:
    if isinstance(line, str):
        return Failure(source, line)
    try:
        strokes = as_strokes(line.strokes, usual)
    except DigitpadError as error:
        return Failure(source, str(error))
    label = f"{line.label:.15g}" if isinstance(line.label, float) else line.label
    pixels = line.digitpad_frame
    frame = np.frombuffer(pixels, np.uint8).reshape(SIZE, SIZE).copy() if pixels else None
    return Drawing(source, strokes, label and label.strip(), frame)


def encode_ink_file(drawings: Iterable[Drawing]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        _Line(
            label=drawing.label,
            strokes=[stroke.tolist() for stroke in drawing.strokes],
            digitpad_frame=None if drawing.frame is None else drawing.frame.tobytes(),
        )
        for drawing in drawings
    )
