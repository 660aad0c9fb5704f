import os
import stat
import sys

import pytest

from digitpad import DigitpadError
from digitpad.base.files import exists
from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from small import write_ink

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permissions")
THESIS = b"PK\x03\x04\0\0 three years of work"
WRITERS = {
    "thesis.docx": ("models", "save", "built-in"),
    "thesis.safetensors": ("models", "save", "built-in"),
    "notes.txt": ("train", "--out"),
    "notes.bin": ("teach", "mine.jsonl", "--out"),
    "thesis.onnx": ("export",),
    "thesis.csv": ("compare", "built-in", "--csv"),
    "thesis.png": ("compare", "built-in", "--png"),
}


@pytest.fixture(autouse=True)
def ink(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_ink(tmp_path / "mine.jsonl")


@pytest.mark.parametrize("name", WRITERS)
def test_no_command_replaces_a_file_of_another_kind(digitpad, tmp_path, name):
    (tmp_path / name).write_bytes(THESIS)
    status, out, err = digitpad(*WRITERS[name], name)
    assert (status, out, (tmp_path / name).read_bytes()) == (1, "", THESIS)
    assert f"cannot write {name}: the file that is there is not" in err


@pytest.mark.parametrize("name", ["thesis.docx", "thesis.onnx", "thesis.csv", "thesis.png"])
def test_an_empty_file_or_an_earlier_output_is_replaced(digitpad, tmp_path, name):
    (tmp_path / name).touch()
    assert [digitpad(*WRITERS[name], name)[0] for _ in range(2)] == [0, 0]
    assert (tmp_path / name).stat().st_size


def test_exported_samples_replace_only_an_ink_file(tmp_path, ink):
    (tmp_path / "log.jsonl").write_text('{"event": "start"}\n')
    with pytest.raises(DigitpadError, match="not an ink file"):
        SampleStore().export(tmp_path / "log.jsonl")
    assert SampleStore().export(ink) == 0


@posix_only
@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("victim", "words"),
    [
        ("mine.jsonl", ("teach", "mine.jsonl", "--out")),
        ("mine.jsonl", ("train", "--data", "mine.jsonl", "--out")),
        ("a.safetensors", ("teach", "mine.jsonl", "--model", "a.safetensors", "--out")),
        ("a.safetensors", ("models", "save", "a.safetensors")),
    ],
)
def test_no_command_replaces_its_input_under_any_name(
    digitpad, tmp_path, tiny_model, victim, words, alias
):
    save_model(tiny_model, tmp_path / "a.safetensors")
    content = (tmp_path / victim).read_bytes()
    if alias:
        alias(victim, "alias")
    status, _, err = digitpad(*words, "alias" if alias else victim)
    assert (status, "one of the inputs" in err) == (1, True)
    assert (tmp_path / victim).read_bytes() == content


@posix_only
def test_a_replaced_file_keeps_its_permissions_and_its_link(digitpad, tmp_path, tiny_model):
    (tmp_path / "drive").mkdir()
    target, link = tmp_path / "drive" / "real.safetensors", tmp_path / "link.safetensors"
    save_model(tiny_model, target)
    target.chmod(0o600)
    link.symlink_to(target)
    assert digitpad("models", "save", "built-in", link)[0] == 0
    assert link.is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o600
    assert load_model(target).fingerprint == Library().load("built-in").fingerprint


@posix_only
def test_a_home_that_cannot_be_looked_into_is_not_taken_for_an_empty_one(digitpad, home):
    home.symlink_to(home)  # a loop, which stops even the administrator
    for look in (lambda: exists(home / "file"), SampleStore().all, Library().entries):
        with pytest.raises(DigitpadError, match="symbolic links"):
            look()
    status, out, err = digitpad("models")
    assert (status, "* built-in" in out, "symbolic links" in err) == (0, True, True)
