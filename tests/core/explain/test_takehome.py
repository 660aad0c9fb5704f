import contextlib
import io
import json
import re
import shlex
import subprocess
import sys

import pytest
import torch

from digitpad.base.errors import DigitpadError
from digitpad.explain.takehome.command import train_command
from digitpad.explain.takehome.script import script
from digitpad.explain.takehome.writing import notebook
from digitpad.model.modelfile import load_model
from digitpad.store.library import Library
from digitpad.training.presets import make_recipe
from digitpad_assets import MNIST

NUMBER = re.compile(r"\d+\.\d+")
SMALL = "--hidden 32,16 --train-size 1300 --batch-size 16 --epochs 4 "
CLASSIC_RUNS = {
    "short epochs": SMALL + "--lr 0.05 --seed 3",
    "long epochs": "--hidden none --train-size 1300 --batch-size 4 --epochs 2 --lr 0.002",
    "adam": SMALL + "--optimizer adam --activation sigmoid --weight-decay 0.001",
    "dropout": SMALL + "--dropout 0.3 --weight-decay 0.01 --loss hinge",
    "warps": SMALL + "--augmentation 0.7 --loss one-vs-rest --momentum 0.8",
    "muon": SMALL + "--optimizer muon --weight-decay 0.1",
}


def printed_by(code):
    """Its seed must not outlast it, since other tests share the process."""
    with contextlib.redirect_stdout(io.StringIO()) as out, torch.random.fork_rng():
        exec(code, {"__name__": "__main__"})
    return out.getvalue()


def card_of(recognizer, preset="classic", **values):
    recipe = make_recipe(preset, **values)
    return recognizer.model.with_card(recipe=recipe).card


@pytest.mark.parametrize("settings", CLASSIC_RUNS.values(), ids=CLASSIC_RUNS)
def test_the_script_of_a_classic_run_prints_the_same_lines(digitpad, tmp_path, settings):
    model, file = tmp_path / "m.safetensors", tmp_path / "run.py"
    train = ["train", "--preset", "classic", "--device", "cpu", *settings.split()]
    _, lines, _ = digitpad(*train, "--out", model)
    assert digitpad("export", file, "--model", model) == (0, "", "")
    printed = printed_by(file.read_text())
    assert "loss:" in lines and NUMBER.sub("x", printed) == NUMBER.sub("x", lines)
    ours, theirs = ([float(n) for n in NUMBER.findall(text)] for text in (lines, printed))
    assert theirs[:-2] == pytest.approx(ours[:-2], rel=0.02, abs=0.002)
    assert theirs[-2:] == pytest.approx(ours[-2:], abs=1) and ours[-1] > 30


@pytest.mark.long
def test_the_script_runs_without_digitpad_on_torchvisions_mnist(recognizer, tmp_path):
    code = script(card_of(recognizer, hidden=(), train_size=500, epochs=1))
    (tmp_path / "run.py").write_text(code)
    raw = tmp_path / "data" / "MNIST" / "raw"
    raw.mkdir(parents=True)
    for file in MNIST.iterdir():
        (raw / file.name).write_bytes(file.read_bytes())
    alone = (
        "import runpy, sys, torchvision\n"
        "sys.modules['digitpad'] = sys.modules['digitpad_assets'] = None\n"
        "torchvision.datasets.mnist.download_and_extract_archive = None\n"
        "runpy.run_path('run.py')"
    )
    result = subprocess.run(
        [sys.executable, "-c", alone], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout == printed_by(code), result.stderr


@pytest.mark.parametrize("preset", ["classic", "best"])
def test_the_script_is_about_eighty_lines(recognizer, preset):
    lines = script(card_of(recognizer, preset)).splitlines()
    assert 70 <= len(lines) <= (95 if preset == "classic" else 115)
    assert max(map(len, lines)) <= 100


def test_the_notebook_holds_the_same_program(recognizer):
    card = card_of(recognizer, hidden=(8,), train_size=200, epochs=1)
    cells = json.loads(notebook(card))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert printed_by(code) == printed_by(script(card))
    assert len({cell["id"] for cell in cells}) == len(cells)


def test_another_preset_says_what_it_leaves_out_and_still_learns(digitpad, tmp_path, tiny_model):
    recipe = make_recipe("quick", hidden=(32,), train_size=5000, batch_size=100, epochs=2)
    Library().add(tiny_model.with_card(recipe=recipe, samples=3, name='"""\nraise SystemExit'))
    status, _, said = digitpad("export", tmp_path / "run.py")
    code = (tmp_path / "run.py").read_text()
    for word in "Muon", "warping", "synthetic", "your own samples", "calibrating":
        assert word in said and word in code.split('"""')[1]
    assert status == 0 and float(NUMBER.findall(printed_by(code))[-1]) > 85


def test_the_copied_command_trains_the_same_model(digitpad, tmp_path):
    first, second = tmp_path / "1.safetensors", tmp_path / "2.safetensors"
    settings = "--hidden none --optimizer adam --momentum 0.5 --lr 1e-05 --train-size 99 --epochs 1"
    digitpad("train", "--preset", "quick", "--no-synthetic", *settings.split(), "--out", first)
    program, *arguments = shlex.split(train_command(load_model(first).card))
    digitpad(*arguments, "--out", second)
    assert program == "digitpad" and load_model(first).fingerprint == load_model(second).fingerprint


@pytest.mark.parametrize("change", [{"parent": "f00"}, {"imported": True}])
def test_a_model_without_a_run_of_its_own_is_refused(recognizer, change):
    with pytest.raises(DigitpadError, match=r"adapted|elsewhere"):
        script(recognizer.model.with_card(**change).card)


@pytest.mark.parametrize("name", ["homework.py", "homework.ipynb"])
def test_an_export_replaces_an_earlier_one_but_never_a_students_own_file(digitpad, tmp_path, name):
    assert [digitpad("export", tmp_path / name)[0] for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text("print('mine')")
    status, _, said = digitpad("export", tmp_path / name)
    assert status == 1 and "choose another name" in said
    assert (tmp_path / name).read_text() == "print('mine')"


@pytest.mark.parametrize("name", ["homework.py", "homework.ipynb"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("optimizer.zero_grad()", "pass"),
        lambda text: text + "\n",
        lambda text: re.sub(r"Checksum as exported: \w+", "", text),
    ],
    ids=["changed", "added to", "without its checksum"],
)
def test_an_export_that_a_student_has_edited_is_not_replaced(digitpad, tmp_path, name, edit):
    file = tmp_path / name
    digitpad("export", file)
    file.write_bytes(theirs := edit(file.read_text()).encode())
    status, _, said = digitpad("export", file)
    assert status == 1 and "still as Digitpad wrote it" in said and file.read_bytes() == theirs
