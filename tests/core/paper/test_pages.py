import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageChops, ImageDraw, ImageOps

from digitpad import DigitpadError
from digitpad.paper import pages
from handwriting import DIGITS, LETTER_W
from pages import Paper
from papers import PAPERS, photographed, printed, ruled
from written import ink_mask, picture, sheared, written

TEXT = "2073\n586"


@pytest.mark.parametrize(
    ("ink", "paper"),
    [("white", "black"), ("yellow", "white"), ("#b0b0b0", "#d8d8d8"), ("red", "green")],
)
def test_any_ink_is_found_on_any_paper(recognizer, ink, paper):
    assert recognizer.read(picture(TEXT, ink, paper)).text == TEXT


@pytest.mark.parametrize(("pen", "zoom"), [(1, 1), (3, 0.3), (16, 1), (16, 4)])
def test_thin_and_thick_lines_reach_the_network_at_a_width_it_knows(recognizer, pen, zoom):
    reading = recognizer.read(ImageOps.scale(picture("273", pen=pen, gap=40, margin=30), zoom))
    assert reading.text == "273"
    assert all(50 < digit.glyph.frame.sum() / 255 < 190 for digit in reading.digits)


@pytest.mark.parametrize("paper", PAPERS)
def test_writing_is_read_whatever_the_paper_and_light(recognizer, paper):
    assert recognizer.read(photographed(paper(picture(TEXT, "navy", pen=5)))).text == TEXT


@pytest.mark.parametrize("paper", [photographed, *PAPERS])
@pytest.mark.parametrize("single", [False, True])
def test_a_page_without_writing_gives_no_digits(recognizer, paper, single):
    blank = photographed(paper(Image.new("RGB", (500, 430), "white")))
    assert recognizer.read(blank, single=single).digits == []


@pytest.mark.parametrize("side", [1, 28, 400])
def test_flat_colour_gradients_and_noise_give_no_digits(recognizer, side):
    noise = np.random.default_rng(side).integers(0, 256, (side, side, 3), np.uint8)
    flat = [Image.new("RGBA", (side, side), colour) for colour in ("white", "black", 0)]
    readings = recognizer.read_many([*flat, Image.linear_gradient("L").resize((side, side)), noise])
    assert [reading.text for reading in readings] == [""] * 5


def test_the_walls_of_a_forms_boxes_are_not_ones(recognizer):
    walls = [[(x, 60), (x, 200)] for x in range(50, 500, 122)]
    lines = [*walls, [(50, 60), (416, 60)], [(50, 200), (416, 200)]]
    assert recognizer.read(printed(picture("273", gap=60, pen=4), lines, 0)).text == "273"


def test_thousands_of_printed_dots_are_not_read(recognizer):
    page = np.asarray(picture("2073", margin=700).convert("L"))
    y, x = np.indices(page.shape)
    assert (
        recognizer.read(np.where((y % 20 < 3) & (x % 20 < 3), page // 5 * 3, page)).text == "2073"
    )


def test_the_tops_of_a_long_tight_row_are_not_taken_for_a_rule(recognizer):
    text = "7527357275" * 2
    assert recognizer.read(picture(text, gap=16).reduce(2)).text == text


def test_an_underline_and_a_ring_are_not_read(recognizer):
    underlined, ringed = printed(picture("2073"), [[(60, 182), (440, 186)]], 0), picture("27")
    ImageDraw.Draw(ringed).ellipse((25, 30, 290, 235), outline="black", width=6)
    assert [reading.text for reading in recognizer.read_many([underlined, ringed])] == [
        "2073",
        "27",
    ]


def test_porous_chalk_is_one_line(recognizer):
    chalk = np.asarray(ink_mask(written("273"), pen=10))
    grains = np.random.default_rng(0).random(chalk.shape) < 0.6
    assert recognizer.read(chalk * grains).text == "273"


def test_a_sloping_line_is_one_row(recognizer):
    assert recognizer.read(ink_mask(sheared(written("203862"), slope=0.3))).text == "203862"


@pytest.mark.parametrize("text", ["20", "303", "200306"])
def test_touching_digits_are_cut_apart(recognizer, text):
    assert recognizer.read(picture(text, gap=2)).text == text


def test_a_letter_is_not_cut_into_digits(recognizer):
    assert recognizer.read(ink_mask(LETTER_W)).text == ""


@pytest.mark.parametrize("text", ["1.5", "3,14", "-7", "-0.25", "7.7", ".5"])
@pytest.mark.parametrize("paper", [photographed, ruled])
def test_points_commas_and_minus_signs_are_never_dropped(recognizer, text, paper):
    assert recognizer.read(paper(picture(text))).text == text


@pytest.mark.parametrize("zoom", [0.16, 0.5, 3])
def test_tight_crops_are_read(recognizer, zoom):
    crops = [ImageOps.scale(picture(str(digit), pen=10, margin=5), zoom) for digit in DIGITS]
    assert "".join(reading.text for reading in recognizer.read_many(crops)) == "0123456789"


def test_a_dense_pattern_gives_no_sure_number(recognizer):
    y, x = np.indices((300, 300))
    bricks, rings = (
        (y % 18 < 12) & ((x + 3 * (y // 18)) % 12 < 3),
        np.hypot(x - 150, y - 150) % 10 < 3,
    )
    for reading in recognizer.read_many([bricks, rings]):
        assert not [number.text for number in reading.numbers if number.verdict == "sure"]


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12))),
    st.sampled_from([(1, 1), (1, 60), (60, 1), (5, 5), (30, 30)]),
    st.booleans(),
)
def test_any_pixels_give_boxes_within_the_picture(recognizer, blocks, zoom, single):
    pixels = np.kron(blocks, np.ones(zoom, np.uint8))
    for digit in recognizer.read(pixels, single=single).digits:
        x, y, width, height = digit.box
        assert 0 <= x <= x + width <= pixels.shape[1] and 0 <= y <= y + height <= pixels.shape[0]


@pytest.mark.parametrize("light", ["white", "#ffe0a0", "#b0d0ff"])
def test_print_stays_print_in_light_of_any_colour(recognizer, light):
    paper = Paper(420, 260).grid(range(30, 391, 90), (30, 130, 230))
    for column, (top, bottom) in enumerate(zip("8362", "5729", strict=True)):
        paper.print(top, 60 + 90 * column, 45, size=60).write(bottom, 60 + 90 * column, 155)
    lit = ImageChops.multiply(paper.image, Image.new("RGB", paper.image.size, light))
    assert recognizer.read(lit).text.replace(" ", "") == "5729"


def test_a_page_with_more_marks_than_the_limit_is_refused(recognizer, monkeypatch):
    monkeypatch.setattr(pages, "MAX_MARKS", 5)
    with pytest.raises(DigitpadError, match="marks like digits; the limit is 5"):
        recognizer.read(picture(TEXT))
