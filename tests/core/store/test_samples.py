import sqlite3
from contextlib import closing

import numpy as np
import pytest

from digitpad import DigitpadError
from digitpad.data.own_data import load_samples
from digitpad.store.samples import Sample, SampleStore
from small import drain, mnist_slice, write_ink


@pytest.fixture
def store(tmp_path):
    store = SampleStore()
    store.add(drain(load_samples(write_ink(tmp_path / "ink.jsonl", per_digit=1)))[1])
    return store


def summary(store):
    return [(sample.id, sample.label) for sample in store.all()]


def test_samples_are_relabelled_deleted_and_never_doubled(store):
    zero, one, two, *_ = store.all()
    store.relabel([zero.id], 6)
    store.delete([one.id])
    store.add([Sample(7, two.frame, two.strokes_json)])
    assert [sample.label for sample in store.all()] == [6, 7, 3, 4, 5, 6, 7, 8, 9]


def test_an_export_imports_whole_with_samples_cut_from_pictures(store, tmp_path):
    store.add([Sample(5, mnist_slice(1).train.frames[0])])
    before = summary(store)
    assert store.export(tmp_path / "out.jsonl") == 11
    store.path.unlink()
    store.add(drain(load_samples(tmp_path / "out.jsonl"))[1])
    assert summary(store) == before


def test_a_changed_byte_costs_one_sample_and_is_counted(store):
    content = bytearray(store.path.read_bytes())
    content[content.index(store.all()[4].frame.tobytes()) + 400] ^= 1
    store.path.write_bytes(content)
    assert [sample.label for sample in store.all()] == [0, 1, 2, 3, 5, 6, 7, 8, 9]
    assert store.read()[1] == 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 2", "newer Digitpad"),
        ("PRAGMA user_version = 0", "not a file of"),
    ],
)
def test_a_newer_or_foreign_file_is_refused_and_left_alone(store, statement, cause):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute(statement)
    content = store.path.read_bytes()
    for use in (
        store.all,
        store.erase,
        lambda: store.add([Sample(1, np.zeros((28, 28), np.uint8))]),
    ):
        with pytest.raises(DigitpadError, match=cause):
            use()
    assert store.path.read_bytes() == content
