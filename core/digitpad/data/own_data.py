"""The user's own labelled data: an ink file, a folder per label, or MNIST-style IDX files."""

from collections.abc import Generator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.progress import PREPARING, Note, Report
from digitpad.data.datasets import Dataset, Examples, join
from digitpad.data.idx_folder import find_idx_parts, read_idx_part
from digitpad.data.labelled import read_labelled, visible_entries
from digitpad.data.overlap import among, first_copies
from digitpad.ink.inkfile import is_ink_file
from digitpad.model.checksums import frame_checksums
from digitpad.model.recipe import CLASSES
from digitpad.store.samples import Sample

MIN_PER_DIGIT = 5  # four to learn from and one to test on
HELD_OUT_SHARE = 0.2
NAMED_ENTRIES = 5  # in a note, which must stay one line
NAMING = 1000  # of each part's frames, this many decide the name that a model knows a set by
_HELD_OUT, _TEST_PART = f"a held-out {HELD_OUT_SHARE:.0%} of {{}}", "{}'s test part"
_PARTS = {
    "train": ("train", "training", "trainingset"),
    "test": ("test", "testing", "testset", "val", "valid", "validation"),
}


def load_dataset(path: Path) -> Generator[Report, None, Dataset]:
    """A set to train on, tested on its own test part or else on a held-out share."""
    parts = yield from _parts(path)
    if "train" not in parts:
        raise DigitpadError(f"{path}: it has a test part but no training part")
    train = yield from _examples(parts["train"], _name(path))
    distinct = train.take(first_copies(train))
    _check_counts(path, np.bincount(distinct.labels, minlength=CLASSES))
    if "test" in parts:
        test = yield from _examples(parts["test"], _TEST_PART.format(_name(path)))
    else:
        test = replace(_held_out(distinct), name=_HELD_OUT.format(_name(path)))
    tested = among(train, test)  # copies too, or the test would be of memory
    if tested.all():
        raise DigitpadError(f"{path}: its test part is the same as its training part")
    if copies := tested.sum() - (0 if "test" in parts else len(test)):
        yield Note(f"Left out of training, for being in the test set too: {copies:,} digits.")
    return Dataset(train.take(~tested), test, has_test_part="test" in parts)


def anonymous(dataset: Dataset) -> Dataset:
    """Named by its digits and not by its folder, whose name may be a pupil's."""
    checksums = frame_checksums(chain(dataset.train.frames[:NAMING], dataset.test.frames[:NAMING]))
    name = f"data set {int(checksums.sum()) % 16**4:04x}"
    test_name = (_TEST_PART if dataset.has_test_part else _HELD_OUT).format(name)
    return Dataset(replace(dataset.train, name=name), replace(dataset.test, name=test_name))


def load_test_set(path: Path) -> Generator[Report, None, Examples]:
    """A set to score: its test part if it has one, and otherwise all of it."""
    parts = yield from _parts(path)
    if "test" in parts:
        return (yield from _examples(parts["test"], _TEST_PART.format(_name(path))))
    return (yield from _examples(parts["train"], _name(path)))


def load_samples(path: Path) -> Generator[Report, None, list[Sample]]:
    """A set to keep as the user's samples: its training part if it has one, or else all of it."""
    parts = yield from _parts(path)
    if len(parts) > 1:
        yield Note(f"{path}: its test part is left out, so that it stays a test.")
    part = parts.get("train") or parts["test"]
    if _is_idx(part):
        examples = read_idx_part(part, "")
        return list(map(Sample, examples.labels.tolist(), examples.frames, strict=False))
    samples: list[Sample] = []
    for chunk in read_labelled(part):
        if isinstance(chunk, list):
            samples += chunk
        yield chunk if isinstance(chunk, Note) else PREPARING
    return samples


def _check_counts(path: Path, counts: NDArray[np.intp]) -> None:
    if missing := ", ".join(map(str, np.flatnonzero(counts == 0))):
        raise DigitpadError(f"{path}: every digit is needed, and it has no example of {missing}")
    if counts.min() < MIN_PER_DIGIT:
        raise DigitpadError(
            f"{path}: too small to learn from: each digit needs {MIN_PER_DIGIT} different examples,"
            f" and {counts.argmin()} has {counts.min()}. `digitpad teach` works with just a few"
        )


def _held_out(examples: Examples) -> Examples:
    held_out = np.zeros(len(examples), bool)
    rng = np.random.default_rng(0)  # the same share for every seed, so that runs can be compared
    for digit in range(CLASSES):
        rows = np.flatnonzero(examples.labels == digit)
        held_out[rng.choice(rows, round(len(rows) * HELD_OUT_SHARE), replace=False)] = True
    return examples.take(held_out)


def _is_idx(path: Path) -> bool:
    return path.is_file() and "idx3" in path.name.lower() and not is_ink_file(path)


def _name(path: Path) -> str:
    return path.resolve().name.encode(errors="replace").decode()


def _parts(path: Path) -> Generator[Report, None, dict[str, Path]]:
    """Where the "train" and "test" examples are: IDX image files, ink files or folders."""
    with file_errors(path):
        path.stat()
    if not path.is_dir():
        return {"train": path}
    if idx_parts := find_idx_parts(path):
        return idx_parts
    entries = visible_entries(path)
    named = {
        part: entry
        for entry in reversed(entries)
        for part, names in _PARTS.items()
        if entry.stem.lower() in names and (entry.is_dir() or is_ink_file(entry))
    }
    if named and (others := [entry.name for entry in entries if entry not in named.values()]):
        listed = ", ".join(others[:NAMED_ENTRIES]) + ", ..." * (len(others) > NAMED_ENTRIES)
        yield Note(f"{path}: left out {len(others):,} beside its parts: {listed}", is_warning=True)
    return named or {"train": path}


def _examples(path: Path, name: str) -> Generator[Report, None, Examples]:
    if _is_idx(path):
        return read_idx_part(path, name)
    parts = []
    for chunk in read_labelled(path):
        if isinstance(chunk, list):
            parts.append(Examples.of(chunk))
        yield chunk if isinstance(chunk, Note) else PREPARING
    return join(parts, name)
