"""What teaching may replace, what a model still holds, and forgetting."""

import hashlib
import io
import json
import sqlite3
from contextlib import closing

import msgspec
import pytest
from safetensors.numpy import save_file

from digitpad import DigitpadError
from digitpad.data.own_data import load_samples
from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import Library
from digitpad.store.personal import forget, holders, sample_status
from digitpad.store.samples import SampleStore
from digitpad.training.teaching import teach
from small import drain, trained, write_ink


@pytest.fixture
def library(tiny_model):
    Library().add(tiny_model)
    return Library()


@pytest.fixture
def store(tmp_path):
    store = SampleStore(lambda _: None)
    store.add(drain(load_samples(write_ink(tmp_path / "me.jsonl", 1)))[1])
    return store


@pytest.fixture
def taught(library, store):
    """Teaches the active model, and gives the entry that is then active."""
    return lambda: library.entry(
        drain(teach(library.active_id(), library=library, store=store))[0][-1].model_id
    )


def save_in_format_1(model, path, **changes):
    card = msgspec.to_builtins(model.card) | changes
    del card["personal"], card["learned"]
    checksum = hashlib.sha256(json.dumps(card).encode()).hexdigest()
    stored = {"card": card, "card_sha256": checksum, "weights_sha256": model.fingerprint}
    save_file(model.tensors, path, {"digitpad": json.dumps({"format": 1, **stored})})


@pytest.mark.parametrize("way", ["renamed", "renamed in format 1", "saved here", "imported"])
def test_a_model_that_the_user_named_or_saved_is_never_replaced(
    library, store, taught, tmp_path, way
):
    theirs = taught()
    model = library.load(theirs.id)
    if way == "renamed":
        library.rename(theirs.id, "Alice final")
    elif way == "renamed in format 1":
        save_in_format_1(model, theirs.path, name="Alice final")
    elif way == "saved here":
        save_model(model, library.folder / "9.safetensors")
        library.delete(theirs.id)
        theirs = library.entry("9")
    else:
        save_model(model, tmp_path / "copy.safetensors")
        assert library.import_file(tmp_path / "copy.safetensors").id == theirs.id
    content = theirs.path.read_bytes()
    library.choose("1")
    store.delete([store.all()[0].id])
    assert taught().id != theirs.id
    store.delete(sample.id for sample in store.all())
    assert taught().id == "1"
    assert theirs.path.read_bytes() == content


def test_a_personal_model_of_format_1_is_still_updated_in_place(library, store, taught):
    personal = taught()
    save_in_format_1(library.load(personal.id), personal.path)
    store.delete([store.all()[0].id])
    assert sample_status(library, library.load(personal.id), store.all()).removed == 1
    assert (taught().id, library.entry(personal.id).card.samples) == (personal.id, 9)


def test_a_model_says_which_deleted_samples_it_still_holds(library, store, taught):
    def status():
        return sample_status(library, library.load_active().model, store.all())

    taught()
    assert (status().is_behind, status().message) == (False, "")
    first, second, *_ = store.all()
    store.delete([first.id])
    store.relabel([second.id], 7)
    assert (status().removed, status().unlearned, status().is_behind) == (2, 1, True)
    assert "still holds 2 samples" in status().message and "Teach" in status().message
    library.rename(taught().id, "Mine")
    assert status().message == ""
    store.delete([second.id])
    taught()
    assert "Only deleting the model" in status().message and not status().is_behind


def test_a_model_that_may_hold_lost_samples_is_kept(library, store, taught):
    personal = taught()
    store.path.write_bytes(b"")
    assert taught().id == "1"
    assert library.load(personal.id).fingerprint == personal.fingerprint


def test_teaching_does_not_take_unreadable_samples_for_none(library, store, taught):
    personal = taught()
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE samples SET strokes = x'00'")
    with pytest.raises(DigitpadError, match="none of your saved samples can be read"):
        taught()
    assert library.active_id() == personal.id


def test_forgetting_leaves_no_ink_and_lists_the_models_that_learned_it(
    digitpad, library, store, taught, home, monkeypatch
):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    samples = store.all()
    library.add(trained(samples=samples).with_card(name="With mine"), activate=False)
    taught()
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("PRAGMA secure_delete = OFF")  # as an earlier release had it
        database.execute("DELETE FROM samples WHERE label < 5")
    (home / "samples.damaged.sqlite").write_bytes(store.path.read_bytes())

    status, out, _ = digitpad("forget")
    assert (status, "5 samples erased, and 1 model deleted" in out) == (0, True)
    assert "still in “With mine”" in out and library.active_id() == "1"
    everything = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    for sample in samples:
        assert sample.strokes_json[:30] not in everything
        assert sample.frame.tobytes() not in everything
    assert "still in" not in digitpad("forget", "--delete-models")[1]
    assert [entry.id for entry in library.entries()] == ["built-in", "1"]


@pytest.mark.parametrize(
    ("answers", "left"), [("\n", (10, 3)), ("y\nn\n", (0, 3)), ("y\ny\n", (0, 2))]
)
def test_on_a_terminal_forget_asks_first(digitpad, library, store, monkeypatch, answers, left):
    library.add(library.load("1").with_card(samples=3))
    terminal = io.StringIO(answers)
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr("sys.stdin", terminal)
    digitpad("forget")
    assert (len(store.all()), len(library.entries())) == left


def test_forgetting_works_once_the_parent_is_deleted(library, store, taught):
    personal = taught()
    library.delete("1")
    assert forget(library, store).deleted == [personal]
    assert (library.active_id(), len(library.entries()), store.all()) == ("built-in", 1, [])


@pytest.fixture
def model_of_the_same_digits(digitpad, store, tmp_path, monkeypatch):
    """It had the samples as its data, so only they show that it holds them."""
    monkeypatch.setattr("sys.stdin", io.StringIO())
    data = write_ink(tmp_path / "data.jsonl")
    store.add(drain(load_samples(data))[1])
    digitpad("train", "--preset", "classic", "--hidden", "none", "--data", data)
    return Library().entry("1")


def test_a_model_that_had_the_samples_as_its_data_holds_them_too(model_of_the_same_digits, store):
    assert [entry.id for entry in holders(Library(), store)] == ["1"]


def test_a_holder_can_still_be_deleted_once_the_ink_is_gone(
    digitpad, model_of_the_same_digits, store, home
):
    for _ in range(2):
        assert "forget --delete-models" in digitpad("forget")[2]
    assert not store.all()
    Library().rename("1", "Mine")
    assert "1 model deleted" in digitpad("forget", "--delete-models")[1]
    assert not model_of_the_same_digits.path.exists()
    assert not (home / "forgotten.checksums").exists()


def test_a_model_that_cannot_be_opened_is_named_and_checked_once_it_can(
    digitpad, model_of_the_same_digits
):
    path = model_of_the_same_digits.path
    content = path.read_bytes()
    path.write_bytes(content[:-100])
    _, out, err = digitpad("forget", "--delete-models")
    assert "1.safetensors could not be checked" in out and "No sample of yours is left" not in out
    assert "forget --delete-unchecked" in err and path.exists()
    path.write_bytes(content)
    assert "1 model deleted" in digitpad("forget", "--delete-models")[1]


@pytest.mark.parametrize(
    ("options", "answers", "is_deleted"),
    [(["--yes", "--delete-unchecked"], "", True), ([], "y\ny\n", True), ([], "y\n\n", False)],
)
@pytest.mark.parametrize("why", ["damaged", "does not record"])
def test_a_model_that_cannot_be_checked_is_deleted_on_request(
    digitpad, library, monkeypatch, why, options, answers, is_deleted
):
    path = library.entry("1").path
    if why == "damaged":
        path.write_bytes(path.read_bytes()[:100])
    else:
        save_in_format_1(library.load("1"), path, test_set="a held-out 20% of Alice 4b")
    terminal = io.StringIO(answers)
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setattr("sys.stdin", terminal)
    assert why in digitpad("forget", *options)[1]
    assert path.exists() != is_deleted


@pytest.mark.parametrize("test_set", ["a held-out 20% of Alice 4b", "Alice 4b's test part"])
def test_a_folders_name_in_format_1_goes_when_the_model_is_shared_or_renamed(
    library, tmp_path, test_set
):
    entry = library.entry("1")
    save_in_format_1(library.load("1"), entry.path, name="quick on Alice 4b", test_set=test_set)
    assert library.entry("1").card.test_set == test_set
    save_model(library.load("1"), tmp_path / "shared.safetensors")
    assert load_model(tmp_path / "shared.safetensors").card.name == "quick on own data"
    library.rename("1", "Digits")
    assert b"Alice" not in entry.path.read_bytes() + (tmp_path / "shared.safetensors").read_bytes()
