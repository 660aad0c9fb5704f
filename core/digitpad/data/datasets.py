"""Labelled frames, and the IDX files that MNIST comes in."""

import gzip
import math
import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.card import MNIST_TEST_SET
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.model.recipe import CLASSES
from digitpad.store.samples import NO_STROKES, Sample
from digitpad_assets import MNIST

NOT_A_DIGIT = CLASSES  # the label of a generated letter or doodle; the network has no such output
MAX_EXAMPLES = 2_000_000
_IDX_OF_BYTES = b"\0\0\x08"


@dataclass(frozen=True, eq=False)
class Examples:
    frames: Frames  # [n, 28, 28]
    labels: NDArray[np.int64]  # [n]: each is a digit, or a place in `class_names`
    name: str = ""
    class_names: Names = ()  # none, for digits
    strokes: NDArray[np.object_] | None = None  # [n], encoded as a `Sample`'s, if they are known

    @classmethod
    def of(
        cls, samples: Iterable[Sample], name: str = "your samples", class_names: Names = ()
    ) -> Examples:
        listed = list(samples)
        return cls(
            np.array([sample.frame for sample in listed], np.uint8).reshape(-1, SIZE, SIZE),
            np.array([sample.label for sample in listed], np.int64),
            name,
            class_names,
            np.array([sample.strokes_json for sample in listed], object),
        )

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def label_names(self) -> Names:
        return self.class_names or DIGIT_NAMES

    @property
    def classes(self) -> int:
        return len(self.label_names)

    @property
    def counts(self) -> NDArray[np.intp]:
        """[classes]: how many examples each has."""
        return np.bincount(self.labels, minlength=self.classes)

    def take(self, indices: slice | NDArray[np.integer] | NDArray[np.bool_]) -> Examples:
        strokes = None if self.strokes is None else self.strokes[indices]
        return replace(
            self, frames=self.frames[indices], labels=self.labels[indices], strokes=strokes
        )

    def samples(self) -> list[Sample]:
        strokes = repeat(NO_STROKES) if self.strokes is None else self.strokes
        return list(map(Sample, self.labels.tolist(), self.frames, strokes, strict=False))


def join(parts: Sequence[Examples], name: str = "") -> Examples:
    """Examples of the same classes, one part after another."""
    frames = np.concatenate([np.empty((0, SIZE, SIZE), np.uint8), *(p.frames for p in parts)])
    labels = np.concatenate([np.empty(0, np.int64), *(p.labels for p in parts)])
    strokes = None
    if any(part.strokes is not None for part in parts):
        strokes = np.concatenate(
            [np.full(len(p), NO_STROKES, object) if p.strokes is None else p.strokes for p in parts]
        )
    return Examples(frames, labels, name, parts[0].class_names if parts else (), strokes)


@dataclass(frozen=True)
class Dataset:
    train: Examples
    test: Examples  # only ever scored; its name says where it comes from
    has_test_part: bool = True  # if not, `test` was held out of the training examples
    is_mnist: bool = False  # if so, the card need not record its digits one by one


def mnist_test_set() -> Examples:
    files = MNIST / "t10k-images-idx3-ubyte", MNIST / "t10k-labels-idx1-ubyte"
    return read_idx_pair(*files, name=MNIST_TEST_SET)


def load_mnist() -> Dataset:
    files = MNIST / "train-images-idx3-ubyte", MNIST / "train-labels-idx1-ubyte"
    return Dataset(read_idx_pair(*files, name="MNIST"), mnist_test_set(), is_mnist=True)


def read_idx_pair(images: Path, labels: Path, name: str) -> Examples:
    examples = Examples(
        _read_idx(images, (SIZE, SIZE)), _read_idx(labels, ()).astype(np.int64), name
    )
    if len(examples.frames) != len(examples):
        raise DigitpadError(
            f"{images} has {len(examples.frames):,} images "
            f"but {labels} has {len(examples):,} labels"
        )
    if (top := examples.labels.max(initial=0)) >= CLASSES:
        raise DigitpadError(f"{labels}: the label {top} is outside 0 to 9")
    return examples


def _read_idx(path: Path, item_shape: tuple[int, ...]) -> NDArray[np.uint8]:
    dimensions = 1 + len(item_shape)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with file_errors(path), opener(path, "rb") as file:
            if file.read(4) != _IDX_OF_BYTES + bytes([dimensions]):
                raise DigitpadError(f"{path}: not an IDX file of bytes in {dimensions} dimensions")
            count, *shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
            if tuple(shape) != item_shape:
                raise DigitpadError(f"{path}: its images are {shape[1]}x{shape[0]}, not 28x28")
            if count > MAX_EXAMPLES:
                raise DigitpadError(f"{path}: {count:,} examples; the limit is {MAX_EXAMPLES:,}")
            values = np.empty(count * math.prod(shape), np.uint8)
            if file.readinto(values.data) < values.size:
                raise EOFError
            file.read(1)  # gzip compares its checksum on reaching the end
            return values.reshape(count, *shape)
    except (EOFError, struct.error, zlib.error) as error:
        raise DigitpadError(f"{path}: the file is damaged or cut short") from error
