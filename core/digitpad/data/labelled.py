"""Labelled drawings and pictures: an ink file, a folder of those, or a folder per label."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.language import tr, trc, trn
from digitpad.base.progress import PREPARING, Note, Report
from digitpad.data.datasets import Examples, check_size
from digitpad.data.labels import labelled, merged
from digitpad.data.quickdraw import is_quickdraw_file, read_quickdraw
from digitpad.ink.failures import Failure, input_errors
from digitpad.ink.folders import files_within, is_hidden, passed_over_note
from digitpad.ink.framing import SIZE
from digitpad.ink.inkfile import INK_SUFFIXES, Drawing, mentions_strokes, read_ink_file
from digitpad.ink.inputs import Input, open_inputs, single_glyphs
from digitpad.model.class_names import check_class_count
from digitpad.store.samples import Sample

INK_CHUNK = 256  # drawings read between two chances to stop


def read_labelled(path: Path) -> Generator[Report, None, Examples]:
    """There is a note on whatever is left out."""
    parts: list[Examples] = []
    names: set[str] = set()
    count = 0
    for chunk in _from_folder(path) if path.is_dir() else _from_ink(path):
        if isinstance(chunk, Note):
            yield chunk
            continue
        parts.append(chunk)
        names.update(chunk.class_names)
        check_class_count(len(names))
        check_size(count := count + len(chunk), SIZE, SIZE)
        yield PREPARING
    if not parts and path.is_dir():
        raise DigitpadError(tr("it holds no pictures in folders that are named for their labels"))
    if not parts:
        raise DigitpadError(tr("it holds no labelled drawings"))
    return merged(parts)


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries, less .DS_Store, __MACOSX and their like."""
    with file_errors(folder):
        entries = sorted(folder.iterdir())
    return [path for path in entries if not (is_hidden(path) or path.name.startswith("__"))]


def _from_ink(path: Path) -> Iterator[Examples | Note]:
    items: Iterable[Drawing | Failure | Note]
    items = read_quickdraw(path) if is_quickdraw_file(path) else read_ink_file(path)
    for lines in batched(items, INK_CHUNK, strict=False):
        yield from (line for line in lines if isinstance(line, Note))
        yield from _examples([line for line in lines if not isinstance(line, Note)], None)


def _from_folder(path: Path) -> Iterator[Examples | Note]:
    entries = visible_entries(path)
    passed_over: list[Path] = []
    files = [
        (file, folder.name)
        for folder in entries
        if folder.is_dir()
        for file in files_within(folder, passed_over.append)
    ]
    check_class_count(len({label for _, label in files}))
    check_size(len(files), SIZE, SIZE)
    for file, label in files:
        # One at a time, because a file may hold many large pages.
        for item in [file] if isinstance(file, Failure) else open_inputs(file):
            yield from _examples([item], label)
    # A class pools its drawings by putting everyone's ink file into one folder.
    ink_files = [entry for entry in entries if _holds_drawings(entry)]
    for file in ink_files:
        yield from _from_ink(file)
    left_out = [passed_over_note(passed_over)] if passed_over else []
    if loose := sum(not entry.is_dir() for entry in entries) - len(ink_files):
        left_out.append(
            trn(
                "left out {count} file in no label's folder",
                "left out {count:,} files in no label's folder",
                loose,
            )
        )
    if left_out:
        yield Note(f"{path}: {trc('between clauses', '; ').join(left_out)}", is_warning=True)


def _holds_drawings(path: Path) -> bool:
    is_json = path.suffix.lower() in INK_SUFFIXES and path.is_file()
    return is_json and (mentions_strokes(path) or is_quickdraw_file(path))


def _examples(
    items: Sequence[Input | Failure], folder_label: str | None
) -> Iterator[Examples | Note]:
    for item in items:
        if isinstance(item, Failure):
            yield Note(str(item), is_warning=True, is_failure=True)
    inputs = [item for item in items if not isinstance(item, Failure)]
    samples, labels = [], []
    for item, glyph in zip(inputs, single_glyphs(inputs), strict=True):
        if glyph is None:
            yield Note(tr("{source}: no ink, so it is left out", source=item.source), True)
            continue
        with input_errors(item.source):
            if not (label := (isinstance(item, Drawing) and item.label) or folder_label):
                raise DigitpadError(tr("the drawing has no label"))
        samples.append(Sample.of(glyph, 0))
        labels.append(label)
    if samples:
        ink = Examples.of(samples)
        yield labelled(ink.frames, labels, ink.strokes)
