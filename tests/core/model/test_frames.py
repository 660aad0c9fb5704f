import json
import struct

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
    "4-bit levels": FRAMES // 16,
    "4-bit levels as floats": FRAMES // 16 * 1.0,
    "4-bit levels, normalized": (FRAMES // 16 / 255 - 0.1307) / 0.3081,
    "divided twice": FRAMES / 255 / 255,
    "with a hot pixel": FRAMES + np.eye(1, 784, 400).reshape(28, 28) * 60_000,
    "faint": (FRAMES * 0.3).astype(np.uint8),
    "mixed": np.where(np.arange(200)[:, None, None] % 2, FRAMES, 255 - FRAMES),
}


@pytest.mark.parametrize("form", SAME)
def test_frames_on_a_known_scale_come_back_exactly(form):
    assert np.array_equal(as_frames(SAME[form]), FRAMES)


@pytest.mark.parametrize("form", SAME | NEARLY)
def test_frames_in_any_usual_form_are_read_right(recognizer, form):
    answers = recognizer.probabilities((SAME | NEARLY)[form]).argmax(axis=1)
    assert (answers == TEST.labels).sum() >= 198


def test_noise_and_ringing_are_not_taken_for_uneven_paper(recognizer):
    images = torch.tensor(FRAMES)[:, None] / 255
    noisy = images + 0.05 * torch.randn(images.shape, generator=torch.Generator().manual_seed(0))
    small = torch.nn.functional.interpolate(images, 24, mode="bicubic")
    for frames in noisy, torch.nn.functional.interpolate(small, 28, mode="bicubic"):
        assert frames.min() < -0.1
        assert (recognizer.probabilities(frames).argmax(axis=1) == TEST.labels).sum() >= 197


def test_idx_files_of_4_bit_levels_score_as_bytes_do(digitpad, tmp_path):
    images = struct.pack(">4I", 0x803, *FRAMES.shape) + (FRAMES // 16).tobytes()
    labels = struct.pack(">2I", 0x801, len(FRAMES)) + TEST.labels.astype(np.uint8).tobytes()
    (tmp_path / "t10k-images-idx3-ubyte").write_bytes(images)
    (tmp_path / "t10k-labels-idx1-ubyte").write_bytes(labels)
    assert json.loads(digitpad("eval", "--json", tmp_path)[1])["accuracy"] >= 0.99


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
        ((FRAMES - FRAMES.mean(0)) / (FRAMES.std(0) + 0.1), "standardized by itself"),
        ((FRAMES[0] - FRAMES.mean(0)) / (FRAMES.std(0) + 0.1), "standardized by itself"),
        (FRAMES - FRAMES.mean(0), "one scale for all their pixels"),
        (None, r"\[n, 28, 28\]"),
        (np.full((1, 28, 28), np.nan), "NaN"),
    ],
)
def test_anything_else_is_refused_with_what_was_expected(recognizer, given, cause):
    with pytest.raises(DigitpadError, match=cause):
        recognizer.probabilities(given)
