"""Ink files: JSON Lines, with one drawing a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.strokes import Strokes, as_strokes

INK_SUFFIX = ".jsonl"
MAX_LINE_CHARACTERS = 20_000_000

_Pixels = Annotated[bytes, msgspec.Meta(min_length=SIZE * SIZE, max_length=SIZE * SIZE)]


class _Line(msgspec.Struct, kw_only=True, omit_defaults=True):
    label: str | float | None = None
    strokes: list[list[list[Any]]]
    digitpad_frame: _Pixels | None = None  # for a sample cut from a picture, which has no strokes


@dataclass(frozen=True)
class Drawing:
    source: str  # `file:line`
    strokes: Strokes
    label: str | None = None
    frame: Frames | None = None


@dataclass(frozen=True)
class Failure:
    """An input that could not be read. A batch reports it and goes on."""

    source: str
    error: str

    def __str__(self) -> str:
        return f"{self.source}: {self.error}"


def is_ink_file(path: Path) -> bool:
    return path.suffix.lower() == INK_SUFFIX


def read_ink_file(path: Path) -> Iterator[Drawing | Failure]:
    """Each line that is not blank, in order. Raises if the file itself cannot be read."""
    decoder = msgspec.json.Decoder(_Line)
    with file_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
            source = f"{path}:{number}"
            if len(text) == MAX_LINE_CHARACTERS:
                raise DigitpadError(f"{source}: a line is over {MAX_LINE_CHARACTERS:,} characters")
            if "\0" in text:
                raise DigitpadError(f"{path}: not UTF-8 text; save it as UTF-8")
            if text.isspace():
                continue
            try:
                yield _drawing(source, decoder.decode(text))
            except (msgspec.ValidationError, RecursionError) as error:
                yield Failure(source, f'not a drawing like {{"strokes": [[[x, y]]]}} ({error})')
            except msgspec.DecodeError as error:
                not_finite = "NaN" in text or "Infinity" in text
                cause = "a value is NaN or infinite" if not_finite else f"not valid JSON ({error})"
                yield Failure(source, cause)
            except DigitpadError as error:
                yield Failure(source, str(error))


def _drawing(source: str, line: _Line) -> Drawing:
    label = f"{line.label:.15g}" if isinstance(line.label, float) else line.label
    pixels = line.digitpad_frame
    frame = np.frombuffer(pixels, np.uint8).reshape(SIZE, SIZE).copy() if pixels else None
    return Drawing(source, as_strokes(line.strokes), label and label.strip(), frame)


def encode_ink_file(drawings: Iterable[Drawing]) -> bytes:
    return msgspec.json.Encoder().encode_lines(
        _Line(
            label=drawing.label,
            strokes=[stroke.tolist() for stroke in drawing.strokes],
            digitpad_frame=None if drawing.frame is None else drawing.frame.tobytes(),
        )
        for drawing in drawings
    )
