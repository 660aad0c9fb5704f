"""Labelled digits from an ink file, or from a folder per label."""

from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.progress import Note
from digitpad.ink.failures import Failure
from digitpad.ink.folders import files_within, passed_over_note
from digitpad.ink.inkfile import Drawing, is_ink_file, read_ink_file
from digitpad.ink.inputs import Input, open_inputs, single_glyphs
from digitpad.model.recipe import CLASSES
from digitpad.store.samples import Sample

INK_CHUNK = 256  # drawings read between two chances to stop
_LABELS = {str(digit): digit for digit in range(CLASSES)}


def read_labelled(path: Path) -> Iterator[list[Sample] | Note]:
    """Chunks of labelled digits, at least one, and notes on whatever is left out."""
    if not path.is_dir() and not is_ink_file(path):
        raise DigitpadError(f"{path}: expected an ink file (.jsonl) or a folder per label")
    found = False
    for chunk in _from_folders(path) if path.is_dir() else _from_ink(path):
        if chunk:
            found |= isinstance(chunk, list)
            yield chunk
    if not found:
        where = "pictures in folders named 0 to 9" if path.is_dir() else "labelled drawings"
        raise DigitpadError(f"{path}: it holds no {where}")


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries, less .DS_Store, __MACOSX and their like."""
    with file_errors(folder):
        entries = sorted(folder.iterdir())
    return [path for path in entries if not path.name.startswith((".", "__"))]


def _from_ink(path: Path) -> Iterator[list[Sample] | Note]:
    for lines in batched(read_ink_file(path), INK_CHUNK, strict=False):
        yield from _samples(lines, None)


def _from_folders(path: Path) -> Iterator[list[Sample] | Note]:
    entries = visible_entries(path)
    passed_over: list[Path] = []
    files = [
        (file, _label(folder.name, folder))
        for folder in entries
        if folder.is_dir()
        for file in files_within(folder, passed_over.append)
    ]
    for file, label in files:
        # One at a time, because a file may hold many large pages.
        for item in [file] if isinstance(file, Failure) else open_inputs(file):
            yield from _samples([item], label)
    left_out = [passed_over_note(passed_over)] if passed_over else []
    if loose := sum(not entry.is_dir() for entry in entries):
        left_out.append(f"left out {loose:,} file{'s' * (loose != 1)} in no label's folder")
    if left_out:
        yield Note(f"{path}: {'; '.join(left_out)}", is_warning=True)


def _samples(
    items: Sequence[Input | Failure], folder_label: int | None
) -> Iterator[list[Sample] | Note]:
    for item in items:
        if isinstance(item, Failure):
            yield Note(str(item), is_warning=True, is_failure=True)
    inputs = [item for item in items if not isinstance(item, Failure)]
    samples = []
    for item, glyph in zip(inputs, single_glyphs(inputs), strict=True):
        own = item.label if isinstance(item, Drawing) else None
        if glyph is None:
            yield Note(f"{item.source}: no ink, so it is left out", is_warning=True)
        elif own or folder_label is None:
            samples.append(Sample.of(glyph, _label(own, item.source)))
        else:
            samples.append(Sample.of(glyph, folder_label))
    yield samples


def _label(text: str | None, source: object) -> int:
    if not text:
        raise DigitpadError(f"{source}: the drawing has no label")
    if text not in _LABELS:
        raise DigitpadError(f"{source}: the label {text[:40]!r} is outside 0 to 9")
    return _LABELS[text]
