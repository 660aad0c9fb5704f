import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.store.salvage import PAGE_BYTES
from digitpad.store.samples import Sample, SampleStore, encode_strokes

RNG = np.random.default_rng(0)
SAMPLES = [
    Sample(
        number % 10,
        RNG.integers(256, size=(28, 28), dtype=np.uint8),
        encode_strokes([RNG.random((300 if number == 7 else 10, 2))]),  # one takes several pages
    )
    for number in range(31)
]
NEW = SAMPLES.pop()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def store(notices):
    store = SampleStore(notices.append)
    store.add(SAMPLES)
    return store


def summary(samples):
    return [(sample.id, sample.label) for sample in samples]


def zeroed(content, page):
    start = page % (len(content) // PAGE_BYTES) * PAGE_BYTES
    return content[:start] + bytes(PAGE_BYTES) + content[start + PAGE_BYTES :]


def test_whichever_page_is_lost_costs_only_the_samples_on_it(store, notices):
    content = store.path.read_bytes()
    for page in range(len(content) // PAGE_BYTES):
        store.path.write_bytes(zeroed(content, page))
        store.add([NEW])
        *found, last = summary(store.all())
        assert len(found) >= 27 and last == (NEW.id, NEW.label)
        assert found == [pair for pair in summary(SAMPLES) if pair in found]


@pytest.mark.parametrize(
    ("spoil", "fewest"),
    [
        (lambda content: zeroed(content, -1), 27),
        (lambda content: zeroed(content, 0), 30),
        (lambda content: content[: len(content) // 2 + 100], 8),
        (lambda content: b"", 0),
        (lambda content: b"something else entirely" * 50, 0),
    ],
)
def test_a_damaged_file_is_set_aside_and_the_user_is_told_once(store, notices, home, spoil, fewest):
    damaged = spoil(store.path.read_bytes())
    store.path.write_bytes(damaged)
    count = store.export(home / "out.jsonl")
    assert count >= fewest and len(store.all()) == count
    (notice,) = notices
    assert f"{count} could be recovered" in notice and "samples.damaged.sqlite" in notice
    assert (home / "samples.damaged.sqlite").read_bytes() == damaged


def test_a_second_damaged_file_does_not_replace_the_first(store, home):
    for junk in (b"first" * 50, b"second" * 50):
        store.path.write_bytes(junk)
        store.all()
    assert {path.read_bytes()[:5] for path in home.glob("*damaged*")} == {b"first", b"secon"}


def test_recovery_does_not_bring_deleted_samples_back(store):
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("PRAGMA secure_delete = OFF")  # as an earlier release had it
        database.execute("DELETE FROM samples WHERE rowid <= 20")
    store.path.write_bytes(zeroed(store.path.read_bytes(), 1))
    assert summary(store.all()) == summary(SAMPLES[20:])


def test_noise_in_the_file_never_stops_the_store_or_invents_a_sample(store, home):
    content = store.path.read_bytes()

    @given(st.integers(100, len(content) - 200), st.binary(min_size=1, max_size=200))
    def check(place, noise):
        store.path.write_bytes(content[:place] + noise + content[place + len(noise) :])
        store.add([NEW])
        assert {s.id for s in store.all()} <= {s.id for s in (*SAMPLES, NEW)}
        store.erase()

    check()


def test_a_deleted_sample_leaves_no_ink_in_the_file(store):
    store.delete([SAMPLES[3].id])
    assert SAMPLES[3].strokes_json[:40] not in store.path.read_bytes()
