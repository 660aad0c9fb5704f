"""Quick, Draw!'s ndjson files, in which a drawing has a `word` and strokes of [xs, ys]."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.ink.failures import Failure, input_errors
from digitpad.ink.inkfile import GLANCE_BYTES, INK_SUFFIXES, MAX_CHARACTERS, Drawing
from digitpad.ink.strokes import Form, as_strokes

# A word's file has over 100,000 drawings. This many teach the network nearly as much, in seconds.
MAX_PER_WORD = 10_000


class _Line(msgspec.Struct):
    drawing: msgspec.Raw
    word: str | None = None


def is_quickdraw_file(path: Path) -> bool:
    if path.suffix.lower() not in INK_SUFFIXES or not path.is_file():
        return False
    with input_errors(path), path.open("rb") as file:
        start = file.read(GLANCE_BYTES)
    return b'"drawing"' in start and b'"strokes"' not in start


def read_quickdraw(path: Path) -> Iterator[Drawing | Failure | Note]:
    counts: Counter[str | None] = Counter()
    decoder = msgspec.json.Decoder(_Line)
    with input_errors(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, text in enumerate(iter(lambda: file.readline(MAX_CHARACTERS), ""), 1):
            if text.isspace():
                continue
            try:
                line = decoder.decode(text)
                counts[line.word] += 1
                if counts[line.word] <= MAX_PER_WORD:
                    strokes = as_strokes(msgspec.json.decode(line.drawing, type=list), Form.AXES)
                    yield Drawing(f"{path}:{number}", strokes, line.word)
            except (msgspec.DecodeError, RecursionError, DigitpadError) as error:
                problem = tr("not a Quick, Draw! drawing ({error})", error=error)
                yield Failure(f"{path}:{number}", problem)
    if extra := sum(max(count - MAX_PER_WORD, 0) for count in counts.values()):
        text = tr(
            "{path}: took the first {limit:,} drawings of each word, and left out {extra:,}",
            path=path,
            limit=MAX_PER_WORD,
            extra=extra,
        )
        yield Note(text)
