import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad import DigitpadError
from digitpad.ink.numbers import MAX_STROKES, is_several
from digitpad.ink.strokes import as_strokes
from digitpad.model.verdicts import Verdict
from handwriting import DIGITS, LETTER_W, arc, placed
from written import characters, sheared, written

CAPPED_FIVE = [[[12, 0], *arc(28, 68, 30, 32, 235, 510)], [[20, -2], [62, -4]]]
CROSSED_SEVEN = [*DIGITS[7], [[20, 52], [64, 50]]]
SNOWMAN_EIGHT = [arc(30, 22, 22, 22, 0, 360), arc(30, 73, 28, 27, 0, 360)]
SLASHED_ZERO = [*DIGITS[0], [[52, 8], [8, 92]]]

numbers = st.text("0123456789", min_size=1, max_size=8)
scribbles = st.lists(
    st.lists(st.tuples(st.integers(-300, 300), st.integers(-100, 100)), min_size=1, max_size=5),
    max_size=12,
)


@pytest.mark.parametrize("text", ["10", "11", "44", "0123456789", "326 751", "12\n345\n6"])
def test_numbers_spaces_and_rows_are_read(recognizer, text):
    assert recognizer.read(written(text)).text == text


def test_digits_of_several_strokes_stay_whole(recognizer):
    digits = [CAPPED_FIVE, CROSSED_SEVEN, SNOWMAN_EIGHT, SLASHED_ZERO, DIGITS[4]]
    reading = recognizer.read([s for i, digit in enumerate(digits) for s in placed(digit, 90 * i)])
    assert reading.text == "57804"
    assert [len(digit.glyph.strokes) for digit in reading.digits] == [2] * 5


def test_a_stroke_added_late_joins_its_digit(recognizer):
    body, cap = CAPPED_FIVE
    reading = recognizer.read([body, *placed(written("23"), 95), cap])
    assert reading.text == "523"
    assert reading.digits[0].box[1] == -4


def test_slanted_digits_whose_boxes_overlap_are_parted(recognizer):
    reading = recognizer.read(sheared(written("2707", gap=12), slant=0.35))
    assert reading.text == "2707"
    (left, _, width, _), (next_left, *_) = (digit.box for digit in reading.digits[1:3])
    assert next_left < left + width


@pytest.mark.parametrize("slope", [-0.3, 0.3])
def test_a_sloping_row_is_one_row(recognizer, slope):
    assert recognizer.read(sheared(written("203862"), slope=slope)).text == "203862"


@pytest.mark.parametrize("text", ["1.5", "3,14", "-7", "-0.25", "7.7", "4,6", ".5", "12-3", "-1,5"])
@pytest.mark.parametrize("slant", [0, 0.25])
def test_points_commas_and_minus_signs_are_read_as_written(recognizer, text, slant):
    assert recognizer.read(sheared(written(text, gap=18), slant)).text == text


@pytest.mark.parametrize(
    ("ink", "text"),
    [
        ([[86, 92], [84, 120], [72, 155]], "2,5"),
        (arc(85, 94, 8, 8, 0, 400), "2.5"),
        ([[84, 48], [86, 50]], "2?5"),
    ],
    ids=["long comma", "point as a ring", "raised dot"],
)
def test_small_ink_is_a_sign_only_by_its_shape_and_place(recognizer, ink, text):
    assert recognizer.read([*written("25", gap=48), ink]).text == text


def test_a_small_1_in_the_next_row_is_no_comma(recognizer):
    assert recognizer.read([*written("25"), *placed(DIGITS[1], 60, 140, 0.7)]).text == "25\n1"


def test_a_letter_among_digits_is_marked(recognizer):
    assert (
        recognizer.read([*DIGITS[2], *placed(LETTER_W, 90), *placed(DIGITS[3], 220)]).text == "2?3"
    )


def test_single_takes_all_the_ink_as_one_digit(recognizer):
    assert len(recognizer.read(written("10"), single=True).digits) == 1


@given(st.text("0123456789", min_size=2, max_size=4), st.sampled_from([0, 0.3]))
def test_separate_digits_are_never_a_sure_single_one(recognizer, text, slant):
    strokes = sheared(written(text, gap=16), slant)
    assert is_several(as_strokes(strokes))
    [digit] = recognizer.read(strokes, single=True).digits
    assert digit.verdict is not Verdict.SURE
    assert digit.digit == recognizer.probabilities(digit.glyph.frame[None]).argmax()


@pytest.mark.parametrize(
    "strokes", [*DIGITS.values(), CAPPED_FIVE, CROSSED_SEVEN, SNOWMAN_EIGHT, SLASHED_ZERO, []]
)
def test_one_digit_in_parts_is_not_several(strokes):
    assert not is_several(as_strokes(strokes))


@given(numbers, st.randoms(), st.sampled_from([1 / 1024, 1, 512]), st.integers(-9999, 9999))
def test_order_size_and_place_of_the_strokes_do_not_matter(recognizer, text, random, scale, shift):
    strokes = placed(written(text), shift, -shift, scale)
    random.shuffle(strokes)
    assert recognizer.read(strokes).text == text


@given(scribbles)
def test_every_stroke_of_any_scribble_ends_in_exactly_one_character(recognizer, strokes):
    digits = recognizer.read(strokes).digits
    used = [stroke.tolist() for digit in digits for stroke in digit.glyph.strokes]
    assert sorted(used) == sorted([list(point) for point in stroke] for stroke in strokes)


def test_reading_while_writing_gives_what_reading_afresh_gives(recognizer):
    reader, strokes = recognizer.number_reader(), written("54 1.8")
    for done, stroke in enumerate(strokes):
        for end in (1, len(stroke) // 2 + 1, len(stroke)):
            ink = [*strokes[:done], stroke[:end]]
            live, afresh = reader.read(ink), recognizer.read(ink)
            assert live.text == afresh.text
            assert [d.box for d in live.digits] == [d.box for d in afresh.digits]
    assert reader.read(strokes[1:]).text == "4 1.8"
    assert reader.read([]).text == ""


def test_boxes_are_in_the_drawings_own_units(recognizer):
    sevens = [placed(strokes, 5, -3, 0.01) for strokes in characters("77")]
    boxes = [digit.box for digit in recognizer.read(sevens[0] + sevens[1]).digits]
    assert np.allclose(boxes, [(5, -3, 0.62, 1), (5.9, -3, 0.62, 1)])


def test_too_many_strokes_are_refused(recognizer):
    with pytest.raises(DigitpadError, match="strokes; the limit is"):
        recognizer.read([[[x, 0], [x, 9]] for x in range(MAX_STROKES + 1)])
