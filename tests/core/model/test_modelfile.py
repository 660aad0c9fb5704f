import hashlib
import json
import pickle

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import save_file
from safetensors.torch import load_file

from digitpad import DigitpadError
from digitpad.data.datasets import mnist_test_set
from digitpad.model.modelfile import load_model, save_model
from digitpad_assets import BUILT_IN_MODEL


@pytest.fixture
def path(tmp_path, tiny_model):
    save_model(tiny_model, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def rewrite(path, tiny_model, change):
    """Edit the metadata as another program might, checksum included."""
    with safe_open(path, "numpy") as file:
        metadata = json.loads(file.metadata()["digitpad"])
    change(metadata)
    metadata["card_sha256"] = hashlib.sha256(json.dumps(metadata["card"]).encode()).hexdigest()
    save_file(tiny_model.tensors, path, {"digitpad": json.dumps(metadata)})


def test_a_model_comes_back_whole(path, tiny_model):
    loaded = load_model(path)
    assert (loaded.card, loaded.fingerprint) == (tiny_model.card, tiny_model.fingerprint)


def test_plain_pytorch_loads_a_model_and_agrees_with_us(recognizer):
    nn = torch.nn
    network = nn.Sequential(
        *(nn.Linear(784, 512), nn.ReLU(), nn.Linear(512, 256), nn.ReLU()),
        *(nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 10)),
    )
    network.load_state_dict(load_file(BUILT_IN_MODEL))
    frames = mnist_test_set().frames[:50]
    logits = network((torch.tensor(frames).flatten(1) / 255 - 0.1307) / 0.3081)
    theirs = (logits / recognizer.model.card.temperature).softmax(1).detach()
    assert np.allclose(theirs, recognizer.probabilities(frames), atol=1e-5)


@given(st.integers(0, 2000) | st.integers(0, 10**5), st.integers(1, 255))
def test_one_changed_byte_never_passes_for_another_model(path, tiny_model, place, flip):
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= flip
    changed = path.with_name("changed.safetensors")
    changed.write_bytes(content)
    try:
        loaded = load_model(changed)
    except DigitpadError as error:
        assert "changed.safetensors" in str(error)
    else:
        assert (loaded.card, loaded.fingerprint) == (tiny_model.card, tiny_model.fingerprint)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-1] + bytes([content[-1] ^ 1]), "checksum"),
        (lambda content: content[:-100], "damaged"),
        (lambda content: b"", "not a Digitpad model"),
        (lambda content: pickle.dumps({"weights": [1.0]}), "not a Digitpad model"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_with_the_cause(path, spoil, cause):
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(DigitpadError, match=cause):
        load_model(path)


def test_another_programs_safetensors_file_is_refused(path):
    save_file({"weight": np.zeros(3, np.float32)}, path)
    with pytest.raises(DigitpadError, match="not a Digitpad model"):
        load_model(path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=m["format"] + 1), "newer Digitpad"),
        (lambda m: m["card"]["recipe"].update(hidden=[10**9, 10**9]), "hidden sizes must be"),
        (lambda m: m["card"]["recipe"].update(hidden=[4000]), "not the ones that it describes"),
        (lambda m: m["card"].update(temperature=0), "temperature"),
        (lambda m: m["card"].update(accuracy="high"), "accuracy"),
    ],
)
def test_a_file_that_claims_too_much_is_refused(path, tiny_model, change, cause):
    rewrite(path, tiny_model, change)
    with pytest.raises(DigitpadError, match=cause):
        load_model(path)
