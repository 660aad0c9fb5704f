"""The user's own labelled data: an ink file, a folder per label, or MNIST-style IDX files."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.progress import PREPARING, Note
from digitpad.data.datasets import Dataset, Examples, join
from digitpad.data.idx_folder import find_idx_parts, read_idx_part
from digitpad.ink.framing import Frames, frame_strokes
from digitpad.ink.inkfile import Drawing, Failure, is_ink_file, read_ink_file
from digitpad.ink.strokes import Strokes
from digitpad.model.card import CLASSES
from digitpad.store.samples import Sample, encode_strokes
from digitpad.training.events import Event

MIN_PER_DIGIT = 5  # four to learn from and one to test on
HELD_OUT_SHARE = 0.2
INK_CHUNK = 256  # drawings read between two chances to stop
_LABELS = {str(digit): digit for digit in range(CLASSES)}
_PARTS = {
    "train": ("train", "training", "trainingset"),
    "test": ("test", "testing", "testset", "val", "valid", "validation"),
}

Labelled = list[tuple[Frames, Strokes, int]]  # each digit's frame, strokes and label


def load_dataset(path: Path) -> Generator[Event, None, Dataset]:
    """A set to train on, tested on its own test part or else on a held-out share."""
    parts = _parts(path)
    if "train" not in parts:
        raise DigitpadError(f"{path}: it has a test part but no training part")
    train = yield from _examples(parts["train"], _name(path))
    counts = np.bincount(train.labels, minlength=CLASSES)
    if missing := ", ".join(map(str, np.flatnonzero(counts == 0))):
        raise DigitpadError(f"{path}: every digit is needed, and it has no example of {missing}")
    if counts.min() < MIN_PER_DIGIT:
        raise DigitpadError(
            f"{path}: too small to learn from: each digit needs {MIN_PER_DIGIT} examples, and "
            f"{counts.argmin()} has {counts.min()}. `digitpad teach` works with just a few"
        )
    if "test" in parts:
        return Dataset(train, (yield from _examples(parts["test"], f"{_name(path)}'s test part")))
    held_out = np.zeros(len(train), bool)
    rng = np.random.default_rng(0)  # the same share for every seed, so that runs can be compared
    for digit, count in enumerate(counts):
        rows = np.flatnonzero(train.labels == digit)
        held_out[rng.choice(rows, round(count * HELD_OUT_SHARE), replace=False)] = True
    name = f"a held-out {HELD_OUT_SHARE:.0%} of {_name(path)}"
    return Dataset(train.take(~held_out), replace(train.take(held_out), name=name))


def load_test_set(path: Path) -> Generator[Event, None, Examples]:
    """A set to score: its test part if it has one, and otherwise all of it."""
    parts = _parts(path)
    if "test" in parts:
        return (yield from _examples(parts["test"], f"{_name(path)}'s test part"))
    return (yield from _examples(parts["train"], _name(path)))


def load_samples(path: Path) -> Generator[Event, None, list[Sample]]:
    """The digits of an ink file or a folder per label, to keep as the user's samples."""
    samples: list[Sample] = []
    for chunk in _labelled(path):
        if isinstance(chunk, list):
            samples += [
                Sample(label, frame, encode_strokes(strokes)) for frame, strokes, label in chunk
            ]
        yield chunk if isinstance(chunk, Note) else PREPARING
    return samples


def _name(path: Path) -> str:
    return path.resolve().name.encode(errors="replace").decode()


def _visible(folder: Path) -> list[Path]:
    """A folder's entries, less .DS_Store, __MACOSX and their like."""
    with file_errors(folder):
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))


def _parts(path: Path) -> dict[str, Path]:
    """Where the "train" and "test" examples are: IDX image files, ink files or folders."""
    with file_errors(path):
        path.stat()
    if not path.is_dir():
        return {"train": path}
    named = {
        part: entry
        for entry in reversed(_visible(path))
        for part, names in _PARTS.items()
        if entry.stem.lower() in names and (entry.is_dir() or is_ink_file(entry))
    }
    return find_idx_parts(path) or named or {"train": path}


def _examples(path: Path, name: str) -> Generator[Event, None, Examples]:
    if path.is_file() and "idx3" in path.name.lower() and not is_ink_file(path):
        return read_idx_part(path, name)
    parts = []
    for chunk in _labelled(path):
        if isinstance(chunk, list):
            frames, _, labels = zip(*chunk, strict=True)
            parts.append(Examples(np.stack(frames), np.array(labels)))
        yield chunk if isinstance(chunk, Note) else PREPARING
    return join(parts, name)


def _labelled(path: Path) -> Iterator[Labelled | Note]:
    """Chunks of labelled digits, at least one, and a note for each input that is left out."""
    with file_errors(path):
        path.stat()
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


def _label(text: str | None, source: object) -> int:
    if not text:
        raise DigitpadError(f"{source}: the drawing has no label")
    if text not in _LABELS:
        raise DigitpadError(f"{source}: the label {text[:40]!r} is outside 0 to 9")
    return _LABELS[text]


def _from_ink(path: Path) -> Iterator[Labelled | Note]:
    lines = read_ink_file(path)
    while chunk := list(islice(lines, INK_CHUNK)):
        drawings: list[Drawing] = []
        for line in chunk:
            if isinstance(line, Failure):
                yield Note(str(line), is_warning=True, is_failure=True)
            elif line.strokes or line.frame is not None:
                drawings.append(line)
            else:
                yield Note(f"{line.source}: no ink, so it is left out", is_warning=True)
        framed = iter(frame_strokes([drawing.strokes for drawing in drawings if drawing.strokes]))
        yield [
            (
                next(framed) if d.strokes or d.frame is None else d.frame,
                d.strokes,
                _label(d.label, d.source),
            )
            for d in drawings
        ]


def _from_folders(path: Path) -> Iterator[Labelled | Note]:
    from digitpad.ink.heuristics.glyphs import single_glyph
    from digitpad.ink.pictures import PICTURE_SUFFIXES, open_pages

    files = [
        (file, _label(folder.name, folder))
        for folder in _visible(path)
        if folder.is_dir()
        for file in _visible(folder)
        if file.suffix.lower() in PICTURE_SUFFIXES
    ]
    for file, label in files:
        try:
            glyphs = [single_glyph(page) for page in open_pages(file)]
        except DigitpadError as error:
            yield Note(str(error), is_warning=True, is_failure=True)
            continue
        if None in glyphs:
            yield Note(f"{file}: no ink, so it is left out", is_warning=True)
        yield [(glyph.frame, (), label) for glyph in glyphs if glyph]
