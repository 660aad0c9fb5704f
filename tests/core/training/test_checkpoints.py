"""A student's own `state_dict` as a model."""

import json
import zipfile
from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import safetensors.torch
import torch
from torch import nn

from digitpad import Recognizer
from digitpad.data.datasets import mnist_test_set
from digitpad.model.assumptions import NORMALIZATIONS, Assumptions
from digitpad.model.onnx_export import export_onnx
from digitpad.store.library import Library
from digitpad.training.checkpoints import open_checkpoint
from digitpad.training.network import ACTIVATIONS
from small import drain, write_ink
from symbols import SHAPES, students_network, write_drawings

FRAMES = mnist_test_set().frames[:50]


@pytest.fixture(scope="module")
def student():
    return students_network()


def assert_same_answers(model, answers):
    assert Recognizer(model).score(FRAMES) == pytest.approx(answers(FRAMES), abs=1e-4)


def save_as_on_cuda(state, path):
    torch.save(state, path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            if name.endswith("data.pkl"):
                assert b"X\3\0\0\0cpu" in content
                content = content.replace(b"X\3\0\0\0cpu", b"X\6\0\0\0cuda:0")
            archive.writestr(name, content)


SAVES = {
    "plain.pt": torch.save,
    "cuda.pth": save_as_on_cuda,
    "weights.safetensors": safetensors.torch.save_file,
    "parallel.pt": lambda state, path: torch.save(
        {f"module.{key}": value.double() for key, value in reversed(state.items())}, path
    ),
    "run.ckpt": lambda state, path: torch.save(
        {"epoch": 3, "optimizer": {"state": {0: {"exp_avg": state["0.weight"]}}}, "net": state},
        path,
    ),
    "with its history.pth": lambda state, path: torch.save(
        {
            "model": state,
            "loss": np.mean([0.3, 0.2]),
            "confusions": np.eye(10, dtype=int),
            "args": Namespace(lr=0.1, folder=path.parent),
            "when": datetime(2026, 1, 1, tzinfo=UTC),
        },
        path,
    ),
}


@pytest.mark.parametrize("name", SAVES)
def test_a_checkpoint_answers_as_its_network_did_however_it_was_saved(
    tmp_path, digitpad, student, name
):
    network, answers = student
    SAVES[name](dict(network.state_dict()), tmp_path / name)
    status, out, error = digitpad("models", "add", tmp_path / name)
    assert status == 0 and "relu and ToTensor() did best" in error and "784-24-10" in out
    model = Library().load_active().model
    assert_same_answers(model, answers)
    test = mnist_test_set()
    assert model.card.accuracy == pytest.approx(
        (answers(test.frames).argmax(1) == test.labels).mean()
    )


@pytest.mark.parametrize(("activation", "scale"), [("tanh", "half"), ("sigmoid", "mnist")])
def test_the_activation_and_the_normalization_are_found_by_trial(tmp_path, activation, scale):
    network, answers = students_network(ACTIVATIONS[activation], *NORMALIZATIONS[scale], steps=400)
    torch.save(network.state_dict(), tmp_path / "a.pth")
    with pytest.warns(UserWarning, match=activation):
        assert_same_answers(tmp_path / "a.pth", answers)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_activation_runs_alike_in_torch_numpy_and_onnx(tmp_path, activation):
    network, answers = students_network(ACTIVATIONS[activation], 0.5, 0.5, steps=1)
    torch.save(network.state_dict(), tmp_path / "a.pth")
    given = Assumptions(activation, NORMALIZATIONS["half"], tuple("abcdefghij"))
    model = drain(open_checkpoint(tmp_path / "a.pth", given))[1]
    assert_same_answers(model, answers)
    export_onnx(model, tmp_path / "a.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "a.onnx")
    [found] = session.run(None, {"image": FRAMES[:, None] / np.float32(255)})
    assert found == pytest.approx(answers(FRAMES), abs=1e-4)
    assert json.loads(session.get_modelmeta().custom_metadata_map["labels"]) == list("abcdefghij")


@pytest.mark.parametrize("is_norm_first", [True, False])
def test_batch_normalization_and_layers_out_of_order_are_put_in_place(tmp_path, is_norm_first):
    def layers():
        between = [nn.BatchNorm1d(20), nn.ReLU()][:: 1 if is_norm_first else -1]
        square = nn.Linear(20, 20), nn.ReLU(), nn.Linear(20, 20), nn.ReLU()
        return nn.Linear(784, 20, bias=False), *between, *square, nn.Linear(20, 10)

    network, answers = students_network(layers=layers)
    names = {"0": "input", "1": "norm", "2": "norm", "3": "second", "5": "final", "7": "classifier"}
    state = {names[key[0]] + key[1:]: value for key, value in network.state_dict().items()}
    safetensors.torch.save_file(state, tmp_path / "a.safetensors")
    assert_same_answers(drain(open_checkpoint(tmp_path / "a.safetensors"))[1], answers)


def test_what_was_guessed_can_be_changed_and_the_model_taught(tmp_path, digitpad, student):
    torch.save(student[0].state_dict(), tmp_path / "a.pth")
    digitpad("models", "add", tmp_path / "a.pth")
    before = Library().load("1").card
    status, out, _ = digitpad(
        "models", "set", 1, "--activation", "tanh", "--normalization", ".2,.4"
    )
    card = Library().load("1").card
    assert status == 0 and "[tanh, 0.2,0.4]" in out and card.accuracy != before.accuracy
    assert digitpad("models", "set", 1, "--classes", "a,b")[0] == 2
    assert digitpad("models", "set", 1, "--normalization", "0,0")[0] == 2
    assert "nothing to guess" in digitpad("models", "set", "built-in", "--activation", "elu")[2]
    digitpad("models", "add", tmp_path / "a.pth")
    assert [entry.card.accuracy for entry in Library().entries()[1:]] == [before.accuracy]

    assert digitpad("teach", write_ink(tmp_path / "ink.jsonl", per_digit=1))[0] == 0
    taught = Library().load_active().model.card
    assert (taught.mean, taught.std, taught.samples) == (0, 1, 10)
    assert taught.accuracy > before.accuracy - 0.03


def test_a_checkpoint_of_other_classes_is_numbered_until_it_is_given_its_data(tmp_path, digitpad):
    torch.save(nn.Linear(784, 4).state_dict(), tmp_path / "a.pth")
    _, out, error = digitpad("models", "add", tmp_path / "a.pth")
    assert (
        "[0, 1, 2, 3;" in out and "only a guess" in error and not Library().load("1").card.test_set
    )
    digitpad("models", "set", 1, "--data", write_drawings(tmp_path / "shapes.jsonl"))
    assert Library().load("1").card.class_names == tuple(SHAPES)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_what_lies_beside_the_weights_is_never_run(tmp_path, digitpad, student):
    class Saving:
        def __reduce__(self):
            return np.save, (str(tmp_path / "ran.npy"), [1])

    torch.save({"model": student[0].state_dict(), "loss": Saving()}, tmp_path / "a.pth")
    assert digitpad("models", "add", tmp_path / "a.pth")[0] == 0
    assert not (tmp_path / "ran.npy").exists()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda _: nn.Conv2d(1, 4, 3).state_dict(), "convolutional network (weight is a"),
        (lambda _: nn.Sequential(nn.Linear(784, 10)), "whole pickled model (torch.nn.modules"),
        (lambda path: {"weight": torch.ones(10, 784), "x": Trap(path)}, "torch.save(model.state"),
        (lambda _: {"weight": np.ones((10, 784))}, "no network's weights"),
        (lambda _: nn.Linear(64, 10).state_dict(), "(64→10) do not form one chain"),
        (lambda _: nn.Sequential(nn.Linear(784, 9), nn.LayerNorm(9)).state_dict(), "run: 1.weight"),
        (lambda _: {"weight": torch.full((10, 784), torch.nan)}, "diverged"),
        (lambda _: nn.Linear(784, 101).state_dict(), "2 to 100 classes, not 101"),
        (lambda _: {"epoch": 3}, "no network's weights"),
    ],
    ids=range(9),
)
def test_what_is_no_mlp_is_named_and_never_run(tmp_path, digitpad, make, cause):
    torch.save(make(tmp_path / "ran"), tmp_path / "a.pth")
    status, _, error = digitpad("models", "add", tmp_path / "a.pth")
    assert status == 1 and cause in error and "a.pth" in error
    assert not (tmp_path / "ran").exists() and len(Library().entries()) == 1


@pytest.mark.parametrize("kept", [0, 1, 40, 5000, -30])
def test_a_checkpoint_that_is_cut_short_says_so(tmp_path, digitpad, student, kept):
    torch.save(student[0].state_dict(), tmp_path / "a.pth")
    (tmp_path / "a.pth").write_bytes((tmp_path / "a.pth").read_bytes()[:kept])
    assert "or a damaged one" in digitpad("models", "add", tmp_path / "a.pth")[2]


def test_a_checkpoint_of_an_old_pytorch_is_to_be_saved_again(tmp_path, digitpad, student):
    torch.save(student[0].state_dict(), tmp_path / "a.pth", _use_new_zipfile_serialization=False)
    assert "PyTorch before 1.6" in digitpad("models", "add", tmp_path / "a.pth")[2]
