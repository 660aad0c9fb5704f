import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad import Recognizer
from digitpad.data.datasets import NOT_A_DIGIT, Dataset, join, mnist_test_set
from digitpad.data.synthetic import rewrite, synthesize
from digitpad.explain.evaluation import evaluate
from digitpad.ink.strokes import as_strokes
from digitpad.training.augment import Warps
from handwriting import DIGITS, placed
from small import mnist_slice, tiny_recipe, trained


@settings(max_examples=8)
@given(st.integers(0, 300), st.integers(0, 100), st.integers(0, 2**31))
def test_it_makes_as_many_as_asked_with_the_digits_in_balance(digits, non_digits, seed):
    made = join(list(synthesize(digits, non_digits, np.random.default_rng(seed))))
    counts = np.bincount(made.labels, minlength=11)
    assert (counts[:10].sum(), counts[NOT_A_DIGIT]) == (digits, non_digits)
    assert np.ptp(counts[:10]) <= 1
    assert made.frames.any(axis=(1, 2)).all()


def test_synthetic_digits_alone_teach_a_network_to_read_mnist():
    made = join(list(synthesize(6000, 0, np.random.default_rng(0))))
    real = mnist_slice().test
    model = trained(tiny_recipe(epochs=2, hidden=(128,)), Dataset(made, real))
    assert evaluate(Recognizer(model), real).accuracy > 0.8


def test_warps_change_every_frame_and_keep_it_readable(recognizer):
    digits = mnist_test_set().take(slice(333))
    frames = torch.tensor(digits.frames).float()
    warped = Warps(1.0, torch.Generator().manual_seed(0), torch.device("cpu"))(frames)
    assert (warped - frames).abs().amax(dim=(1, 2)).min() > 30
    assert (
        recognizer.probabilities(warped.clamp(0, 255).byte().numpy()).argmax(1) == digits.labels
    ).mean() > 0.95


@settings(max_examples=10)
@given(st.sampled_from(list(DIGITS)), st.floats(1e-3, 1e3))
def test_a_rewritten_drawing_varies_and_stays_the_same_digit(recognizer, digit, scale):
    strokes = as_strokes(placed(DIGITS[digit], 50, -20, scale))
    frames = rewrite(strokes, digit, 50, np.random.default_rng(0)).frames
    assert len({frame.tobytes() for frame in frames}) == 50
    assert (recognizer.probabilities(frames).argmax(axis=1) == digit).mean() > 0.9


def test_a_lone_dot_can_be_rewritten():
    assert rewrite(as_strokes([[[3, 3]]]), 1, 5, np.random.default_rng(0)).frames.any()
