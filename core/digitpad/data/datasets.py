"""Labelled frames, and the IDX files that MNIST comes in."""

import gzip
import math
import struct
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.card import MNIST_TEST_SET
from digitpad.model.recipe import CLASSES
from digitpad.store.samples import Sample
from digitpad_assets import MNIST

NOT_A_DIGIT = CLASSES  # the label of a generated letter or doodle; the network has no such output
MAX_EXAMPLES = 2_000_000
_IDX_OF_BYTES = b"\0\0\x08"


@dataclass(frozen=True, eq=False)
class Examples:
    frames: Frames  # [n, 28, 28]
    labels: NDArray[np.int64]  # [n]
    name: str = ""

    @classmethod
    def of(cls, samples: Iterable[Sample], name: str = "your samples") -> Examples:
        pairs = [(sample.frame, sample.label) for sample in samples]
        frames = np.array([frame for frame, _ in pairs], np.uint8).reshape(-1, SIZE, SIZE)
        return cls(frames, np.array([label for _, label in pairs], np.int64), name)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, indices: slice | NDArray[np.integer] | NDArray[np.bool_]) -> Examples:
        return Examples(self.frames[indices], self.labels[indices], self.name)


def join(parts: Sequence[Examples], name: str = "") -> Examples:
    frames = np.concatenate([np.empty((0, SIZE, SIZE), np.uint8), *(p.frames for p in parts)])
    return Examples(
        frames, np.concatenate([np.empty(0, np.int64), *(p.labels for p in parts)]), name
    )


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
