"""A first look at a set: what training would find in it, before anything is trained."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.base.progress import Report
from digitpad.data.datasets import Examples
from digitpad.data.own_data import load_dataset
from digitpad.data.sources import DataSource
from digitpad.ink.framing import Frames
from digitpad.model.class_names import Names, listing


@dataclass(frozen=True, eq=False)
class Preview:
    names: Names  # of the classes that have examples
    counts: list[int]  # of each, in both parts
    frames: Frames  # one of each, as the network will see it
    test: Examples
    has_test_part: bool

    @property
    def summary(self) -> str:
        tested, kinds = len(self.test), len(self.names)
        learned = sum(self.counts) - tested
        if self.test.class_names:
            found = trn("{count} class.", "{count} classes.", kinds)
        elif kinds < self.test.classes:
            found = tr("Only the digits {names}.", names=listing(self.names))
        else:
            found = tr("The ten digits.")
        return joined_sentences(
            found,
            tr("{learned:,} to learn from, {tested:,} to test on.", learned=learned, tested=tested)
            if self.has_test_part
            else tr(
                "{learned:,} to learn from, {tested:,} held out.", learned=learned, tested=tested
            ),
        )


def preview(source: DataSource) -> Generator[Report, None, Preview]:
    """It reads the whole set, so it meets every problem that training would."""
    dataset = yield from load_dataset(source)
    train, test = dataset.train, dataset.test
    labels, firsts = np.unique(train.labels, return_index=True)
    names = tuple(train.label_names[label] for label in labels)
    counts = (train.counts + test.counts)[labels].tolist()
    return Preview(names, counts, train.frames[firsts], test, dataset.has_test_part)
