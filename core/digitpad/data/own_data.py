"""The user's own data, made ready to train on, to score a model on, or to keep as samples."""

from collections.abc import Generator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, trn
from digitpad.base.progress import Note, Report
from digitpad.data.datasets import Dataset, Examples, mnist_test_set
from digitpad.data.labels import (
    Unlabelled,
    for_model,
    relabelled,
    renamed,
    shared_names,
    show_digits,
)
from digitpad.data.overlap import among, first_copies
from digitpad.data.sources import BOTH, DataSource, read_parts
from digitpad.ink.failures import input_errors
from digitpad.model.card import Card
from digitpad.model.checksums import frame_checksums
from digitpad.model.class_names import MIN_CLASSES, Names, are_digits, listing
from digitpad.model.set_names import ANONYMOUS, HELD_OUT, TEST_PART
from digitpad.store.samples import Sample, SampleStore

MIN_PER_DIGIT = 5  # four to learn from and one to test on; `teach` makes more of fewer
MIN_PER_CLASS = 2  # one of each
HELD_OUT_SHARE = 0.2
NAMING = 1000  # of each part's frames, this many decide the name that a model knows a set by
_HELD_OUT = HELD_OUT.format(share=f"{HELD_OUT_SHARE:.0%}", data="{data}")

type Source = DataSource | Path | str


def load_dataset(given: Source) -> Generator[Report, None, Dataset]:
    """A set to train on, tested on its own test part or else on a held-out share."""
    source = DataSource.of(given)
    with input_errors(source):
        parts = yield from read_parts(source, BOTH)
        if "train" not in parts:
            raise DigitpadError(tr("it has a test part but no training part"))
        found = [_labelled(parts["train"])]
        if isinstance(tested_on := parts.get("test"), Examples):
            found.append(tested_on)
        elif tested_on:
            yield Note(tr("Its test part has no labels, so some of the rest is held out instead."))
        train, *tests = yield from _with_classes(found, source)
        train = replace(train, name=source.title)
        distinct = train.take(first_copies(train))
        _check_counts(distinct, has_test_part=bool(tests))
        if tests:
            test = replace(tests[0], name=TEST_PART.format(data=source.title))
        else:
            test = replace(_held_out(distinct), name=_HELD_OUT.format(data=source.title))
        if not test:
            raise DigitpadError(tr("its test part has none of these classes"))
        tested = among(train, test)  # copies too, or the test would be of memory
        if tested.all():
            raise DigitpadError(tr("its test part is the same as its training part"))
    if copies := int(tested.sum()) - (0 if tests else len(test)):
        yield Note(
            trn(
                "Left out of training, for being in the test set too: {count} example.",
                "Left out of training, for being in the test set too: {count:,} examples.",
                copies,
            )
        )
    return Dataset(train.take(~tested), test, has_test_part=bool(tests))


def anonymous(dataset: Dataset) -> Dataset:
    """Named by its digits and not by its folder, whose name may be a pupil's."""
    checksums = frame_checksums(chain(dataset.train.frames[:NAMING], dataset.test.frames[:NAMING]))
    name = ANONYMOUS.format(code=f"{int(checksums.sum()) % 16**4:04x}")
    test_name = (TEST_PART if dataset.has_test_part else _HELD_OUT).format(data=name)
    train, test = replace(dataset.train, name=name), replace(dataset.test, name=test_name)
    return replace(dataset, train=train, test=test)


def load_test_set(
    given: Source, class_names: Names = ()
) -> Generator[Report, None, Examples | Unlabelled]:
    """A set for a model of these classes to answer: its test part, or else all of it."""
    source = DataSource.of(given)
    with input_errors(source):
        [(part, found)] = (yield from read_parts(source, ("test",))).items()
        if isinstance(found, Examples):
            found = yield from for_model(_as_named([found], source)[0], class_names)
    return replace(
        found, name=TEST_PART.format(data=source.title) if part == "test" else source.title
    )


def load_examples(given: Source) -> Generator[Report, None, Examples]:
    """A set's training part, or else all of it. Its classes are the labels that it has."""
    source = DataSource.of(given)
    with input_errors(source):
        [found] = (yield from read_parts(source, ("train",))).values()
        return replace(_as_named([_labelled(found)], source)[0], name=source.title)


def load_samples(given: Source, class_names: Names = ()) -> Generator[Report, None, list[Sample]]:
    """`load_examples`, as samples for a model of these classes."""
    examples = yield from load_examples(given)
    with input_errors(DataSource.of(given)):
        return (yield from for_model(examples, class_names)).samples()


def examples_for(card: Card, store: SampleStore) -> Examples:
    """What is at hand to show a model: MNIST's test set, or the samples of its classes, if any."""
    if card.reads_digits:
        return mnist_test_set()
    return Examples.of(store.of(card.class_names).all(), class_names=card.class_names)


def _labelled(part: Examples | Unlabelled) -> Examples:
    if isinstance(part, Unlabelled):
        raise DigitpadError(
            tr("its pictures have no labels to learn from; evaluating it gives their answers")
        )
    return part


def _as_named(parts: list[Examples], source: DataSource) -> list[Examples]:
    return renamed(parts, source.classes) if source.classes else parts


def _with_classes(
    parts: list[Examples], source: DataSource
) -> Generator[Note, None, list[Examples]]:
    """The parts as digits, or with the same classes of their own."""
    if source.drawn:
        return parts
    before, parts = sum(map(len, parts)), _as_named(parts, source)
    if left_out := before - sum(map(len, parts)):
        yield Note(tr("Left out, for being of other classes: {count:,}.", count=left_out))
    names = source.classes or shared_names(parts)
    if source.classes == () and not are_digits(names):
        raise DigitpadError(
            tr("its labels are {labels}, which are no digits", labels=listing(names))
        )
    if are_digits(names) and (source.classes == () or source.named or show_digits(parts[0])):
        names = ()
    elif are_digits(names):
        yield Note(
            tr(
                "Its pictures do not look like digits, so its labels are taken as classes of their "
                "own. You can name those, or say “digits”, under Classes or with --classes."
            )
        )
    return [relabelled(part, names) for part in parts]


def _check_counts(distinct: Examples, has_test_part: bool) -> None:
    counts = dict(zip(distinct.label_names, distinct.counts.tolist(), strict=True))
    if not distinct.class_names:  # a set may well have only some of the digits
        counts = {digit: count for digit, count in counts.items() if count}
    if len(counts) < MIN_CLASSES:
        raise DigitpadError(
            tr(
                "every label is {label!r}; at least two classes are needed",
                label=next(iter(counts)),
            )
        )
    rarest = min(counts, key=counts.__getitem__)
    least = 1 if has_test_part else MIN_PER_CLASS if distinct.class_names else MIN_PER_DIGIT
    if counts[rarest] >= least:
        return
    if distinct.class_names:
        raise DigitpadError(
            trn(
                "too small to learn from: each class needs an example, and {name!r} has none",
                "too small to learn from: each class needs {count} different examples, "
                "and {name!r} has {has}",
                least,
                name=rarest,
                has=counts[rarest],
            )
        )
    raise DigitpadError(
        tr(
            "too small to learn from: each digit needs {least} different examples, "
            "and {digit} has {has}. `digitpad teach` works with just a few",
            least=least,
            digit=rarest,
            has=counts[rarest],
        )
    )


def _held_out(examples: Examples) -> Examples:
    held_out = np.zeros(len(examples), bool)
    rng = np.random.default_rng(0)  # the same share for every seed, so that runs can be compared
    for label in np.flatnonzero(examples.counts):
        rows = np.flatnonzero(examples.labels == label)
        held_out[rng.choice(rows, max(round(len(rows) * HELD_OUT_SHARE), 1), replace=False)] = True
    return examples.take(held_out)
