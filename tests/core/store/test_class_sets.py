import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad import DigitpadError
from digitpad.model.class_names import parse_names
from digitpad.store.class_sets import change_classes, find_set
from digitpad.store.samples import Sample, SampleStore

NAMES = ("三", "一", "二")


def filled(names=NAMES):
    store = SampleStore().of(names)
    store.add(Sample(label, np.full((28, 28), label, np.uint8)) for label in range(len(names)))
    return store


def named(store):
    return {int(sample.frame[0, 0]): store.labels[sample.label] for sample in store.all()}


@given(st.permutations(NAMES))
def test_a_set_is_the_same_in_any_order_of_its_names_and_apart_from_the_digits(order):
    assert named(filled().of(tuple(order))) == dict(enumerate(NAMES))
    assert [store.class_names for store in SampleStore().every()] == [(), NAMES]
    assert SampleStore().all() == []


def test_a_hundred_classes_keep_their_labels():
    names = tuple(map(str, range(100)))
    assert named(filled(names)) == dict(enumerate(names))


def test_classes_are_renamed_and_added_and_none_with_samples_is_dropped():
    store = change_classes(filled(), ("3", "一", "二"))
    store = change_classes(store, ("四", "二", "一", "3"))
    with pytest.raises(DigitpadError, match="the samples of 3 would be lost"):
        change_classes(store, ("一", "二"))
    assert named(find_set(store, "四")) == {0: "3", 1: "一", 2: "二"}
    assert len(store.every()) == 2


def test_a_set_whose_names_are_damaged_is_reported_and_comes_back():
    notes = []
    (filled().path.parent / "classes.json").write_text(
        '{"format": 1, "names": ["三", "x"]}', "utf-8"
    )
    assert len(SampleStore(notes.append).every()) == 1 and "the same names again" in notes[0]
    SampleStore().of(NAMES).add([])
    assert named(find_set(SampleStore(), "一")) == dict(enumerate(NAMES))


@pytest.mark.parametrize("text", ["a b c", "a, b, c,", "a\uff0cb\u3001c", " a\n b\n\nc\n"])
def test_names_are_parted_as_people_type_them(text):
    assert parse_names(text) == ("a", "b", "c")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a", "at least two"),
        ("a b a", "two classes are called 'a'"),
        ("a \x1b[2J", "printable"),
        ("a " + "b" * 41, "1 to 40"),
        (" ".join(map(str, range(101))), "more than 100"),
    ],
    ids=range(5),
)
def test_names_that_cannot_be_classes_say_why(text, cause):
    with pytest.raises(DigitpadError, match=cause):
        parse_names(text)


def test_a_set_in_format_1_opens_whole(home):
    shutil.copytree(Path(__file__).parents[2] / "stored" / "sets-format-1", home)
    _, store = SampleStore().every()
    assert store.class_names == ("△", "一", "A & b")
    found = [(store.labels[s.label], [t.tolist() for t in s.strokes]) for s in store.all()]
    assert found == [("一", [[[0, 50], [100, 50]]]), ("A & b", [])]
    assert store.all()[1].frame.sum() == 28 * 255
