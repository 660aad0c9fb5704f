import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from digitpad.base.progress import Progress
from digitpad.model.modelfile import load_model
from digitpad.store.library import Library
from digitpad.training.device import available_devices
from small import run, tiny_recipe, write_ink

TRAIN_CLI = Path(__file__).parents[3] / "train_cli.py"
LINEAR = ["--preset", "classic", "--hidden", "none", "--epochs", "1"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")


def test_train_cli_prints_plain_lines_in_a_pipe_and_imports_no_qt():
    command = [sys.executable, "-X", "importtime", TRAIN_CLI, *LINEAR]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    reports = r"(\[1,   [369]00\] loss: \d\.\d{3}\n){3}"
    scores = r"Accuracy on training set: \d\d\.\d\d %\nAccuracy on test set: \d\d\.\d\d %\n"
    assert re.fullmatch(reports + scores, done.stdout)
    assert "torch" in done.stderr
    assert not re.search(r"PySide|torchvision|torch\._dynamo|batches/s", done.stderr)
    assert Library().active_id() == "1"


def test_the_quick_preset_reaches_its_accuracy_and_out_is_the_only_place_written(
    digitpad, tmp_path, home
):
    status, out, _ = digitpad("train", "--preset", "quick", "--out", tmp_path / "m.safetensors")
    accuracy = load_model(tmp_path / "m.safetensors").card.accuracy
    assert (status, out.splitlines()[-1]) == (0, f"Accuracy on test set: {100 * accuracy:.2f} %")
    assert accuracy > 0.989
    assert not home.exists()


@posix_only
def test_a_terminal_shows_a_bar_and_ctrl_c_exits_cleanly_with_nothing_saved():
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    with subprocess.Popen(
        [sys.executable, TRAIN_CLI, "--preset", "classic"], stdout=theirs, stderr=theirs
    ) as process:
        shown = b""
        while b"/9380" not in shown:
            shown += os.read(ours, 1000)
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in shown and b"Traceback" not in shown:
            shown += os.read(ours, 1000)
    os.close(ours), os.close(theirs)
    assert (process.returncode, b"Traceback" in shown, len(Library().entries())) == (130, False, 1)


def test_one_epoch_without_synthetic_handwriting_matches_the_tutorial(digitpad):
    assert digitpad("train", "--preset", "quick", "--epochs", "1", "--no-synthetic")[0] == 0
    card = Library().load("1").card
    assert (card.name, card.recipe.non_digits) == ("quick, 1 epoch, no synthetic", 0)
    assert card.accuracy > 0.974


def test_a_stopped_run_changes_nothing():
    events = run(tiny_recipe())
    next(event for event in events if isinstance(event, Progress) and event.batches_done)
    events.close()
    assert (Library().active_id(), len(Library().entries())) == ("built-in", 1)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--epochs", "0", "epochs"),
        ("--epochs", "many", "epochs"),
        ("--batch-size", "-4", "batch size"),
        ("--lr", "0", "learning rate"),
        ("--lr", "nan", "learning rate"),
        ("--momentum", "1", "momentum"),
        ("--seed", "-1", "seed"),
        ("--hidden", "512,x", "hidden sizes"),
        ("--hidden", "0", "hidden layer"),
        ("--hidden", "4096,4096,4096", "weights"),
    ],
)
def test_a_bad_setting_is_wrong_usage_and_is_named(digitpad, option, value, cause):
    status, out, err = digitpad("train", option, value)
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_a_gpu_that_is_not_there_is_named(digitpad):
    absent = "mps" if "cuda" in available_devices() else "cuda"
    status, _, err = digitpad("train", "--device", absent)
    assert status == 1
    assert f"no {absent.upper()} GPU" in err


@pytest.mark.parametrize("out", ["missing/m.safetensors", ".", "file/m.safetensors", None])
def test_an_unwritable_destination_is_found_before_training(digitpad, tmp_path, monkeypatch, out):
    (tmp_path / "file").touch()
    if out is None:
        monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / "file" / "home"))
    status, printed, err = digitpad("train", *LINEAR, *(["--out", tmp_path / out] if out else []))
    assert (status, printed) == (1, "")
    assert err.startswith("digitpad: cannot write")


def test_training_on_own_data_says_what_it_is_tested_on(digitpad, tmp_path):
    data = write_ink(tmp_path / "ours.jsonl")
    status, out, err = digitpad("train", "--preset", "quick", "--hidden", "32", "--data", data)
    assert status == 0
    assert "Testing on a held-out 20% of ours.jsonl (10 digits)" in err
    assert out.endswith("100.00 %\n")


def test_the_name_of_the_data_is_in_no_model(digitpad, tmp_path, home):
    data, out = write_ink(tmp_path / "Alice Smith 4b.jsonl"), tmp_path / "out.safetensors"
    other = write_ink(tmp_path / "other.jsonl", seed=1)
    for words in (["--data", data], ["--data", data, "--out", out], ["--data", other]):
        assert digitpad("train", *LINEAR, *words)[0] == 0
    assert not any(b"Alice" in path.read_bytes() for path in (out, *home.glob("models/*")))
    first, second = (entry.card.test_set for entry in Library().entries()[1:])
    assert load_model(out).card.test_set == first != second


@pytest.mark.parametrize("lr", ["0.011", "1e-7"])
def test_a_slow_run_is_kept_for_comparing_but_not_made_active(digitpad, lr):
    status, out, err = digitpad(
        "train", "--preset", "classic", "--epochs", "1", "--batch-size", "1000", "--lr", lr
    )
    assert (status, out.splitlines()[1].startswith("Accuracy on test set")) == (0, True)
    assert "diverged" not in err and "higher rate" in err and "too poor to be made active" in err
    assert (Library().active_id(), len(Library().entries())) == ("built-in", 2)


FEW = [*LINEAR, "--train-size", "200", "--batch-size", "10"]


def test_the_options_reach_the_recipe_and_the_run_says_what_it_learned_from(digitpad):
    words = ["--optimizer", "adam", "--dropout", "0.1", "--weight-decay", "1e-4", "--augment"]
    status, out, err = digitpad("train", *FEW, *words)
    card = Library().load("1").card
    assert (status, card.recipe.lr, card.recipe.augmentation) == (0, 0.001, 1)
    assert (card.recipe.dropout, card.recipe.weight_decay) == (0.1, 1e-4)
    assert "the first 200 of MNIST" in err and "Learns from 200 real digits, all warped." in err
    assert out.splitlines()[-2] == f"Accuracy on training set: {100 * card.train_accuracy:.2f} %"
    digitpad("train", *FEW, "--preset", "quick", "--no-augment", "--no-synthetic")
    assert Library().load("2").card.recipe.augmentation == 0


def test_a_sweep_keeps_every_run_and_goes_on_past_one_that_diverges(digitpad, tmp_path):
    status, out, err = digitpad("train", *FEW, "--lr", "0.01,1e9,0.02")
    cards = [entry.card for entry in Library().entries()[1:]]
    assert [(card.recipe.lr, card.ending) for card in cards] == [
        (0.01, "finished"),
        (1e9, "diverged"),
        (0.02, "finished"),
    ]
    assert (status, out.count("Accuracy on test set"), Library().active_id()) == (0, 2, "3")
    assert "Run 2 of 3" in out and "diverged" in err
    assert "(diverged)" in digitpad("compare", "1", "2", "--png", tmp_path / "sweep.png")[1]


@pytest.mark.parametrize(
    "words", [["--lr", "0.1,1", "--out", "m.safetensors"], ["--augment", "--augmentation", "2"]]
)
def test_options_that_contradict_each_other_are_wrong_usage(digitpad, words):
    assert digitpad("train", *FEW, *words)[:2] == (2, "")


def test_compare_warns_of_different_test_sets_and_only_then(digitpad, tmp_path):
    digitpad("train", *FEW)
    digitpad("train", *LINEAR, "--data", write_ink(tmp_path / "ours.jsonl"))
    assert "tested on different" in digitpad("compare", "1", "2")[2]
    assert digitpad("compare", "1", "built-in")[2] == ""
