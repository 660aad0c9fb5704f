import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.data.datasets import mnist_test_set
from digitpad.ink.framing import frame_strokes
from digitpad.ink.strokes import as_strokes
from handwriting import DIGITS, placed

coordinate = st.integers(-500, 500)
drawings = st.lists(
    st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=12), min_size=1, max_size=4
)


def frame(strokes, **options):
    return frame_strokes([as_strokes(strokes)], **options)[0]


def centre_of_mass(frames):
    places = np.arange(28)
    return np.array([frames.sum(axis=-2) @ places, frames.sum(axis=-1) @ places]) / frames.sum(
        axis=(-1, -2)
    )


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_is_framed_as_mnist_frames_its_own(digit):
    framed = frame(DIGITS[digit])
    assert (framed > 100).any(axis=1).sum() in (19, 20, 21)
    mnist_centre = centre_of_mass(mnist_test_set().frames[:500]).mean(axis=1)
    assert centre_of_mass(framed) == pytest.approx(mnist_centre, abs=0.8)
    assert ((framed > 20) & (framed < 235)).sum() > 15, "the edges are anti-aliased"


@given(drawings, st.floats(-1e4, 1e4), st.floats(-1e4, 1e4), st.floats(1e-3, 1e3))
def test_moving_or_scaling_a_drawing_never_changes_its_answer(recognizer, strokes, x, y, scale):
    here, there = recognizer.read_many([strokes, placed(strokes, x, y, scale)], single=True)
    assert np.array_equal(here.digits[0].glyph.frame, there.digits[0].glyph.frame)
    assert here.digits[0].summary == there.digits[0].summary


@given(st.lists(drawings, min_size=2, max_size=5))
def test_a_drawing_is_framed_the_same_alone_or_in_a_batch(batch):
    together = frame_strokes([as_strokes(strokes) for strokes in batch])
    assert np.array_equal(together, [frame(strokes) for strokes in batch])


def test_going_over_a_stroke_again_does_not_pull_the_digit_aside():
    once, often = frame(DIGITS[4]), frame(DIGITS[4] + [DIGITS[4][1]] * 20)
    assert centre_of_mass(often) == pytest.approx(centre_of_mass(once), abs=0.1)


def test_without_scaling_and_centring_a_drawing_keeps_its_size_and_place_on_the_page():
    framed = frame(placed(DIGITS[0], 10, 10, 0.6), scale=False, centre=False, page=(0, 0, 280, 280))
    assert framed[:9, :7].sum() == framed.sum() > 0
