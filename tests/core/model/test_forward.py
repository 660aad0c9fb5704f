import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch

from digitpad import DigitpadError, Recognizer
from digitpad.data.datasets import mnist_test_set
from digitpad.model import forward
from digitpad.model.modelfile import Model
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import make_recipe
from digitpad.training.scoring import TorchLogits
from written import picture

FRAMES = mnist_test_set().frames[: forward.CHUNK + 30]


@pytest.mark.parametrize("normalized", [True, False])
@pytest.mark.parametrize("activation", OPTIONS["activation"].choices)
@pytest.mark.parametrize("hidden", [(), (1,), (32,), (512, 256, 128, 64), (9,) * 16])
def test_numpy_and_torch_agree_on_every_kind_of_network(recognizer, hidden, activation, normalized):
    recipe, rng = make_recipe(hidden=hidden, activation=activation), np.random.default_rng(0)
    shapes = list(pairwise(recipe.sizes))
    model = Model(
        recognizer.model.with_card(recipe=recipe).card,
        [rng.normal(0, (2 / n) ** 0.5, (m, n)).astype(np.float32) for n, m in shapes],
        [rng.normal(0, 1, m).astype(np.float32) for _, m in shapes],
    )
    ours = forward.logits(model, FRAMES, normalized=normalized)
    theirs = TorchLogits(model, torch.device("cpu"))(FRAMES, normalized=normalized)
    assert ours.dtype == np.float32 and np.allclose(ours, theirs, atol=1e-4)


def test_a_gpu_chosen_by_name_reads_through_torch(recognizer, monkeypatch):
    with pytest.raises(DigitpadError, match="finds no"):
        Recognizer("built-in", "mps" if torch.cuda.is_available() else "cuda")
    monkeypatch.setattr("digitpad.training.device.choose_device", lambda _: torch.device("cpu"))
    on_gpu, expected = Recognizer("built-in", "cuda"), recognizer.probabilities(FRAMES)
    monkeypatch.delattr(forward, "layer_outputs")
    assert np.allclose(on_gpu.probabilities(FRAMES), expected, atol=1e-5)


def test_huge_scores_and_no_frames_give_no_warning(recognizer):
    with np.errstate(over="raise", invalid="raise"):
        assert forward.sigmoid(np.array([-1e4, 1e4], np.float32)).tolist() == [0, 1]
        assert forward.softmax(np.array([1e4, 0], np.float32)).tolist() == [1, 0]
    assert recognizer.probabilities(FRAMES[:0]).shape == (0, 10)


def test_only_training_loads_torch(tmp_path):
    picture("7").save(tmp_path / "seven.png")
    code = """
import sys
import digitpad.explain.inside, digitpad.explain.losses
from digitpad import Recognizer
from digitpad.cli import main
assert Recognizer().read("seven.png").text == "7"
for words in ("read seven.png", "eval", "models", "export a.onnx", "compare built-in", "forget"):
    assert main(words.split()) == 0
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, input="", text=True, check=True)
