import csv
import json
import subprocess
import sys

import pytest
from PIL import Image

from digitpad import Recognizer
from digitpad.model.modelfile import load_model
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from handwriting import DIGITS
from small import write_ink


@pytest.mark.parametrize("arguments", [["--help"], ["models"]])
def test_help_and_models_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "digitpad", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "digitpad.store.library" in imported
    assert not imported & {"torch", "PySide6"}


def test_models_are_listed_renamed_shared_chosen_and_deleted(digitpad, tiny_model, tmp_path):
    Library().add(tiny_model)
    listed = digitpad("models", "rename", "1", "Class 4b")[1].splitlines()[-1]
    assert listed.startswith("* 1") and listed.endswith("Class 4b")
    assert f"{100 * tiny_model.card.accuracy:.2f} %" in listed
    digitpad("models", "save", "Class 4b", tmp_path / "shared.safetensors")
    assert "\n* built-in" in digitpad("models", "choose", "built-in")[1]
    assert "Class 4b" not in digitpad("models", "delete", "1")[1]
    digitpad("models", "add", tmp_path / "shared.safetensors")
    assert Recognizer().model.fingerprint == tiny_model.fingerprint
    status, _, err = digitpad("models", "choose", "nobody")
    assert (status, "no model 'nobody'" in err) == (1, True)


def test_eval_scores_an_ink_file_and_goes_on_past_a_bad_line(digitpad, tmp_path):
    path = write_ink(tmp_path / "ink.jsonl", 2, {**DIGITS, 3: DIGITS[7]})
    path.write_text(path.read_text() + "oops\n")
    status, out, err = digitpad("eval", path)
    assert (status, "ink.jsonl:21" in err) == (1, True)
    assert "Accuracy: 90.00 % (18 of 20)" in out
    assert json.loads(digitpad("eval", path, "--json")[1])["confusion"][3][7] == 2


def test_eval_defaults_to_mnists_test_set(digitpad):
    figures = json.loads(digitpad("eval", "--json")[1])
    assert (figures["test_set"], figures["count"]) == ("MNIST's test set", 10_000)


def test_teach_keeps_the_samples_unless_it_writes_elsewhere(digitpad, tiny_model, tmp_path):
    Library().add(tiny_model)
    path, out = write_ink(tmp_path / "me.jsonl", 2), tmp_path / "mine.safetensors"
    status, printed, _ = digitpad("teach", path, "--out", out)
    assert (status, "of 20 before" in printed) == (0, True)
    assert load_model(out).card.parent == tiny_model.fingerprint
    assert (len(Library().entries()), SampleStore().all()) == (2, [])
    assert digitpad("teach", path)[0] == 0
    assert (Recognizer().model.card.name, len(SampleStore().all())) == ("My handwriting", 20)


def test_compare_prints_a_table_and_exports_the_history_and_a_plot(digitpad, tiny_model, tmp_path):
    Library().add(tiny_model)
    Library().rename("1", r"=$\frac$")
    table, plot = tmp_path / "runs.csv", tmp_path / "runs.png"
    status, out, _ = digitpad("compare", "built-in", "1", "--csv", table, "--png", plot)
    assert (status, out.splitlines()[1].endswith("built-in: best")) == (0, True)
    assert f"{100 * tiny_model.card.accuracy:.2f} %" in out.splitlines()[2]
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    last_epoch = [row for row in rows if row["kind"] == "epoch"][-1]
    assert float(last_epoch["test_accuracy"]) == tiny_model.card.accuracy
    assert Image.open(plot).size == (1280, 960)


def test_compare_never_takes_a_model_file_for_its_output(digitpad, tiny_model):
    kept = Library().add(tiny_model)
    assert digitpad("compare", "--csv", kept.path, "built-in")[0] == 2
    assert load_model(kept.path).fingerprint == tiny_model.fingerprint
