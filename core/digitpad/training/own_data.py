"""The user's own labelled data: an ink file, a folder per label, or MNIST-style IDX files."""

from collections.abc import Generator
from pathlib import Path

from digitpad.ink.framing import frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Failure, read_ink_file
from digitpad.ink.strokes import bounding_box
from digitpad.samples import Sample, as_examples
from digitpad.training.datasets import Dataset, Examples
from digitpad.training.events import Event, Note


def load_samples(path: Path) -> Generator[Event, None, list[Sample]]:
    """The labelled digits in an ink file or a folder per label."""
    samples = []
    for item in read_ink_file(path):
        if isinstance(item, Failure):
            yield Note(str(item), is_warning=True)
        elif item.strokes:
            glyph = Glyph(
                frame_strokes([item.strokes])[0], bounding_box(item.strokes), item.strokes
            )
            samples.append(Sample.of(glyph, int(item.label)))
    return samples


def load_test_set(path: Path) -> Generator[Event, None, Examples]:
    """What `digitpad eval PATH` scores."""
    return as_examples((yield from load_samples(path)), path.name)


def load_dataset(path: Path) -> Generator[Event, None, Dataset]:
    examples = yield from load_test_set(path)
    return Dataset(examples.take(slice(0, -100)), examples.take(slice(-100, None)))
