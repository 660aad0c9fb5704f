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

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.ink.failures import input_errors
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.card import MNIST_TEST_SET
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.model.recipe import CLASSES
from digitpad.model.set_names import YOUR_SAMPLES
from digitpad.store.samples import NO_STROKES, Sample
from digitpad_assets import MNIST

NOT_A_DIGIT = CLASSES  # the label of a generated letter or doodle; the network has no such output
MAX_EXAMPLES, MAX_BYTES = 2_000_000, 2_000_000_000  # EMNIST, the largest named set, has 814,255
MIN_SIDE, MAX_SIDE = 8, 512  # pixels, of pictures that come as arrays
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
        cls, samples: Iterable[Sample], name: str = YOUR_SAMPLES, class_names: Names = ()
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
    return _mnist_part("t10k", MNIST_TEST_SET)


def load_mnist() -> Dataset:
    return Dataset(_mnist_part("train", "MNIST"), mnist_test_set(), is_mnist=True)


def _mnist_part(prefix: str, name: str) -> Examples:
    frames = read_idx(MNIST / f"{prefix}-images-idx3-ubyte", 3)
    labels = read_idx(MNIST / f"{prefix}-labels-idx1-ubyte", 1)
    return Examples(frames, labels.astype(np.int64), name)


def read_idx(path: Path, dimensions: int) -> NDArray[np.uint8]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with input_errors(path):
        try:
            with opener(path, "rb") as file:
                if file.read(4) != _IDX_OF_BYTES + bytes([dimensions]):
                    raise DigitpadError(
                        tr("not an IDX file of bytes in {count} dimensions", count=dimensions)
                    )
                shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
                check_size(*shape)
                values = np.empty(math.prod(shape), np.uint8)
                # Reading on also makes gzip compare its checksum.
                if file.readinto(values.data) < values.size or file.read(1):
                    raise EOFError
                return values.reshape(shape)
        except (EOFError, struct.error, zlib.error) as error:
            raise DigitpadError(tr("the file is damaged or cut short")) from error


def check_size(count: int, height: int = 1, width: int = 1) -> None:
    """Refuse a set past the limits, before the work of reading it."""
    if count > MAX_EXAMPLES:
        raise DigitpadError(
            tr("it has more than {limit:,} examples, the limit", limit=MAX_EXAMPLES)
        )
    if max(height, width) > MAX_SIDE:
        raise DigitpadError(
            tr(
                "its images are {width}x{height}; the limit is {limit} pixels a side",
                width=width,
                height=height,
                limit=MAX_SIDE,
            )
        )
    check_bytes(count * height * width)


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DigitpadError(tr("it is over {limit} GB, the limit", limit=MAX_BYTES // 10**9))
