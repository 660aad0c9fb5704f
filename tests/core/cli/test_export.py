import sys

import numpy as np
import onnxruntime
import pytest

from digitpad import Recognizer
from digitpad.data.datasets import mnist_test_set
from digitpad.store.library import Library
from small import tiny_recipe, trained


@pytest.mark.parametrize("changes", [None, {"hidden": ()}, {"activation": "sigmoid"}])
def test_an_exported_model_gives_our_probabilities_in_onnxruntime(digitpad, tmp_path, changes):
    if changes:
        Library().add(trained(tiny_recipe(**changes)))
    (tmp_path / "out").mkdir()
    assert digitpad("export", tmp_path / "out" / "digits.onnx")[0] == 0
    (path,) = (tmp_path / "out").iterdir()
    session = onnxruntime.InferenceSession(path)
    for count in (1, 200):
        frames = mnist_test_set().frames[:count]
        (theirs,) = session.run(None, {"image": frames[:, None].astype(np.float32) / 255})
        assert np.abs(theirs - Recognizer().probabilities(frames)).max() < 1e-4


def test_export_without_onnx_says_how_to_install_it(digitpad, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    status, _, err = digitpad("export", tmp_path / "digits.onnx")
    assert (status, "pip install onnx" in err) == (1, True)
