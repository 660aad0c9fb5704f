"""Files that another program has open: really so on Windows, and pretended elsewhere."""

import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from digitpad import DigitpadError
from digitpad.base import files
from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import Library
from digitpad.store.settings import load_settings, settings_path, update_settings


@pytest.fixture
def held_open(monkeypatch):
    held = set()

    def unless_held(action):
        def act(*paths, **options):
            if held.intersection(paths):
                raise PermissionError(13, "Access is denied")
            return action(*paths, **options)

        return act

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", unless_held(Path.replace))
        monkeypatch.setattr(Path, "unlink", unless_held(Path.unlink))

    @contextmanager
    def hold(path, seconds=None):
        def let_go():
            file.close()
            held.clear()

        with path.open("rb") as file:
            held.update([path, path.resolve()])
            timer = threading.Timer(seconds or 3600, let_go)
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                let_go()

    return hold


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(files, "IN_USE_WAIT_SECONDS", 0.05)


def test_a_write_waits_for_a_reader_to_finish(held_open, tiny_model):
    update_settings(active_model="built-in")
    with held_open(settings_path(), 0.2):
        entry = Library().add(tiny_model)
    assert load_settings().active_model == entry.id


def test_deleting_a_model_waits_for_a_reader_to_finish(held_open, tiny_model):
    entry = Library().add(tiny_model)
    with held_open(entry.path, 0.2):
        Library().delete(entry.id)
    assert not entry.path.exists()


def test_a_run_whose_file_stays_open_is_saved_beside_it(held_open, impatient, tmp_path, tiny_model):
    out, taken = tmp_path / "run.safetensors", tmp_path / "run (2).safetensors"
    save_model(Library().load("built-in"), out)
    taken.write_text("mine")
    before = out.read_bytes()
    with held_open(out), pytest.raises(DigitpadError, match=r"has it open.*run \(3\).safetensors"):
        save_model(tiny_model, out)
    assert load_model(tmp_path / "run (3).safetensors").fingerprint == tiny_model.fingerprint
    assert (out.read_bytes(), taken.read_text()) == (before, "mine")
    assert not list(tmp_path.glob("*.tmp"))


def test_a_run_is_kept_even_if_the_settings_stay_open(held_open, impatient, tiny_model):
    update_settings(active_model="built-in")
    with held_open(settings_path()), pytest.raises(DigitpadError, match="has it open"):
        Library().add(tiny_model)
    assert Library().load("1").fingerprint == tiny_model.fingerprint


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file against writing")
def test_a_file_that_excel_shows_is_refused_before_the_work(digitpad, impatient, tmp_path):
    import _winapi

    table, shared_for_reading = tmp_path / "runs.csv", 1
    table.write_text("a,b")
    handle = _winapi.CreateFile(
        str(table), _winapi.GENERIC_WRITE, shared_for_reading, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    status, out, err = digitpad("compare", "built-in", "--csv", table)
    _winapi.CloseHandle(handle)
    assert (status, out, "has it open; close it there" in err) == (1, "", True)
