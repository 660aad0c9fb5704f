from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.paper.ocr import COLUMNS, Line
from pages import Paper


@given(st.integers(0, 1000), st.text("12.", max_size=3))
def test_a_texts_likelihood_is_the_sum_over_every_way_to_spell_it(seed, text):
    steps = np.random.default_rng(seed).dirichlet(np.ones(15), 4)
    wanted = [COLUMNS[character] for character in text]
    total = sum(
        steps[range(4), path].prod()
        for path in product({0, *wanted}, repeat=4)
        if [column for column, _ in groupby(path) if column] == wanted
    )
    assert Line("", 0, [], steps).likelihoods([text, "9999"])[0] == pytest.approx(total)


def test_a_clear_number_is_sure_and_its_digits_spell_it(recognizer):
    [number] = recognizer.read(Paper(330, 120).write("-36,25", 40, 35).image).numbers
    assert (number.text, number.verdict) == ("-36,25", "sure")
    assert [int(np.argmax(digit.probabilities)) for digit in number.digits] == [3, 6, 2, 5]
    assert [digit.digit for digit in recognizer.classify([d.glyph for d in number.digits])] == [
        3,
        6,
        2,
        5,
    ]


def test_digits_that_may_be_one_number_or_several_are_shown_but_not_sure(recognizer):
    reading = recognizer.read(Paper(620, 120).write("372584", 40, 35, gap=60).image)
    assert reading.text.replace(" ", "") == "372584"
    assert {number.verdict for number in reading.numbers} == {"unsure"}


def test_a_number_that_runs_off_the_picture_is_not_sure(recognizer):
    whole = Paper(400, 120).write("4820357", 40, 35).image
    for cut in whole.crop((0, 0, 212, 120)), whole.crop((95, 0, 400, 120)):
        assert {number.verdict for number in recognizer.read(cut).numbers} == {"unsure"}


def test_a_blot_on_a_digit_leaves_the_number_in_doubt(recognizer):
    paper = Paper(400, 120).write("48253", 40, 35).line((125, 38), (150, 80), width=30)
    assert "sure" not in {number.verdict for number in recognizer.read(paper.image).numbers}
