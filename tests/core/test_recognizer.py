import json
from itertools import islice

import numpy as np
import pytest

from digitpad import DigitpadError, Recognizer
from digitpad.ink.pictures import Page
from digitpad.paper.batching import MAX_INPUTS
from digitpad.store.library import Library
from handwriting import DIGITS
from written import picture, written


def test_strokes_paths_images_arrays_and_pages_are_all_read(recognizer, tmp_path):
    image, path = picture("27"), tmp_path / "27.png"
    image.save(path)
    grey = np.asarray(image.convert("L"))
    arrays = [np.asarray(image), grey, grey[..., None], grey / 255, grey < 128]
    sources = [written("27"), path, str(path), image, Page.of(image), *arrays]
    assert [reading.text for reading in recognizer.read_many(sources)] == ["27"] * len(sources)
    assert recognizer.read(np.array(DIGITS[7])).text == "7"


def test_many_drawings_come_back_in_order_across_batches(recognizer):
    digits = np.random.default_rng(0).integers(10, size=2 * MAX_INPUTS + 3).tolist()
    readings = recognizer.read_many((DIGITS[digit] for digit in digits), single=True)
    assert [reading.digits[0].digit for reading in readings] == digits


def test_a_reading_has_ten_probabilities_whose_top_is_its_digit(recognizer):
    [digit] = recognizer.read(DIGITS[3]).digits
    assert len(digit.probabilities) == 10 and sum(digit.probabilities) == pytest.approx(1)
    assert np.argmax(digit.probabilities) == digit.digit == 3


@pytest.mark.parametrize("single", [False, True])
def test_no_ink_gives_no_text(recognizer, single):
    assert recognizer.read([[]], single=single).as_dict() == {
        "source": "drawing",
        "text": "",
        "rotation": 0,
        **{key: [] for key in ("digits", "numbers", "words", "tables", "notes")},
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "list of strokes"),
        ([[1, 2]], "list of strokes"),
        ([[[0, float("nan")]]], "NaN"),
        (np.zeros((2, 3, 4, 5)), "image array"),
        (np.zeros((0, 5)), "no pixels"),
        (np.full((9, 9), np.nan), "NaN"),
    ],
)
def test_what_cannot_be_read_raises_with_the_cause(recognizer, source, cause):
    with pytest.raises(DigitpadError, match=cause):
        recognizer.read(source)


def test_files_are_opened_only_as_their_results_are_wanted(recognizer, tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.png"
    first.write_text((json.dumps({"strokes": DIGITS[1]}) + "\n") * (2 * MAX_INPUTS))
    results = recognizer.read_files([first, second])
    assert {reading.text for reading in islice(results, MAX_INPUTS)} == {"1"}
    picture("2").save(second)
    assert list(results)[-1].text == "2"


def test_the_active_model_is_the_default(tiny_model):
    Library().add(tiny_model)
    assert Recognizer().model.card.recipe == tiny_model.card.recipe
    assert Recognizer("built-in").model.card.recipe != tiny_model.card.recipe
