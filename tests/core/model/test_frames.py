import numpy as np
import pytest
import torch

from digitpad import DigitpadError
from digitpad.data.datasets import load_mnist, mnist_test_set
from digitpad.model.frames import as_frames

TEST = mnist_test_set().take(slice(200))
FRAMES = TEST.frames
SAME = {
    "floats to 1": FRAMES / 255,
    "floats to 255": FRAMES.astype(np.float32),
    "whole numbers": FRAMES.astype(np.int64),
    "normalized": (FRAMES / 255 - 0.1307) / 0.3081,
    "ToTensor": torch.tensor(FRAMES)[:, None] / 255,
    "a tensor with a gradient": (torch.tensor(FRAMES) / 255).requires_grad_(),
    "a list of tensors": list(torch.tensor(FRAMES)[:, None] / 255),
    "channels last": FRAMES[..., None],
    "flat": FRAMES.reshape(-1, 784),
    "lists": FRAMES.tolist(),
}
NEARLY = {
    "booleans": FRAMES > 127,
    "bytes of 0 and 1": (FRAMES > 127).astype(np.uint8),
    "from -1 to 1": FRAMES / 127.5 - 1,
    "16 bits": FRAMES.astype(np.uint16) * 257,
    "dark on white": 255 - FRAMES,
    "dark on white, to 1": 1 - FRAMES / 255,
    "dark on white, normalized": (1 - FRAMES / 255 - 0.1307) / 0.3081,
    "pencil on grey": (200 - FRAMES * 0.4).astype(np.uint8),
    "mixed": np.where(np.arange(200)[:, None, None] % 2, FRAMES, 255 - FRAMES),
}


@pytest.mark.parametrize("form", SAME)
def test_frames_on_a_known_scale_come_back_exactly(form):
    assert np.array_equal(as_frames(SAME[form]), FRAMES)


@pytest.mark.parametrize("form", SAME | NEARLY)
def test_frames_in_any_usual_form_are_read_right(recognizer, form):
    answers = recognizer.probabilities((SAME | NEARLY)[form]).argmax(axis=1)
    assert (answers == TEST.labels).sum() >= 198


def test_mnist_and_a_blank_frame_are_left_as_they_are():
    frames = load_mnist().train.frames
    assert np.array_equal(as_frames(frames), frames)
    assert not as_frames(np.ones((28, 28))).any()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (np.zeros((5, 32, 32)), r"\[n, 28, 28\].*not float64 \[5, 32, 32\]"),
        (np.zeros((5, 3, 28, 28)), r"\[n, 28, 28\]"),
        ([[1, 2], [3]], r"\[n, 28, 28\]"),
        ("seven.png", r"\[n, 28, 28\]"),
        (None, r"\[n, 28, 28\]"),
        (np.full((1, 28, 28), np.nan), "NaN"),
    ],
)
def test_anything_else_is_refused_with_what_was_expected(recognizer, given, cause):
    with pytest.raises(DigitpadError, match=cause):
        recognizer.probabilities(given)
