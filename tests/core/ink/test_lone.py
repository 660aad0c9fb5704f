import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageOps

from digitpad.data.datasets import mnist_test_set
from digitpad.ink.ink_framing import frame_ink
from digitpad.ink.lone import is_blank, lone_glyph, single_glyph
from digitpad.ink.pictures import Page
from digitpad.model.verdicts import Verdict
from handwriting import DIGITS
from papers import PAPERS, photographed
from written import ink_mask, picture, written


@pytest.fixture
def lone(recognizer):
    """What a picture reads as if it is taken for a lone digit, or else None."""

    def read(image):
        glyph = lone_glyph(Page.of(image), recognizer.probabilities)
        return glyph and recognizer.classify([glyph])[0].character

    return read


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ink": "white", "paper": "black", "pen": 16},
        {"ink": "yellow", "pen": 2},
        {"ink": "#b0b0b0", "paper": "#d8d8d8"},
        {"ink": "red", "paper": "green"},
        {"pen": 10, "margin": 5},
    ],
    ids=str,
)
@pytest.mark.parametrize("zoom", [0.3, 1, 3])
def test_a_lone_digit_is_taken_in_any_ink_and_size(lone, options, zoom):
    pictures = [ImageOps.scale(picture(str(digit), **options), zoom) for digit in DIGITS]
    assert list(map(lone, pictures)) == list("0123456789")


@pytest.mark.parametrize("digit", "147")
@pytest.mark.parametrize("margin", [20, 80])
def test_a_canvass_frame_and_strips_are_not_ink(lone, digit, margin):
    framed, edged = (picture(digit, "white", "black", margin=margin) for _ in range(2))
    ImageDraw.Draw(framed).rectangle((5, 5, framed.width - 6, framed.height - 6), outline="red")
    edged.paste("white", (edged.width - 6, 0, *edged.size))
    assert [lone(framed), lone(edged)] == [digit] * 2


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("digit", "147")
def test_single_finds_the_digit_whatever_the_paper_and_light(recognizer, paper, digit):
    image = photographed(paper(picture(digit, "navy", pen=6, margin=150)))
    assert recognizer.read(image, single=True).text == digit


@pytest.mark.parametrize("paper", [photographed, *PAPERS])
def test_paper_without_writing_has_no_digit(lone, paper):
    blank = photographed(paper(Image.new("RGB", (500, 430), "white")))
    assert single_glyph(Page.of(blank)) is lone(blank) is None


@pytest.mark.parametrize("text", ["10", "11", "-7", ".5", "1,", "4\n6", "7 7"])
@pytest.mark.parametrize("margin", [4, 80])
def test_anything_more_than_one_character_is_left_to_the_page_reader(lone, text, margin):
    assert lone(picture(text, margin=margin)) is None


@pytest.mark.parametrize("text", ["20", "24", "38", "66", "303"])
def test_touching_digits_are_not_a_lone_one(lone, text):
    assert lone(picture(text, gap=2)) is None


@pytest.mark.parametrize("shade", [0, 190])
def test_fine_writing_beside_a_large_digit_is_not_overlooked(lone, shade):
    page = Image.new("L", (2400, 3000), 255)
    page.paste(0, (700, 700), ImageOps.scale(ink_mask(written("7")), 5))
    assert lone(page) == "7"
    page.paste(shade, (300, 2500), ink_mask(written("42"), pen=5).reduce(3))
    assert lone(page) is None


def test_a_small_digit_on_a_large_page_keeps_its_detail(recognizer):
    page = Image.new("L", (2400, 3000), 255)
    page.paste(0, (1000, 2000), ink_mask(written("8")))
    [digit] = recognizer.read(page, single=True).digits
    assert digit.summary == "8" and np.allclose(digit.box, (1076, 2076, 63, 107), atol=3)


def test_porous_chalk_is_one_line(recognizer):
    chalk = np.asarray(ink_mask(written("3"), pen=10))
    grains = np.random.default_rng(0).random(chalk.shape) < 0.5
    assert recognizer.read(chalk * grains, single=True).digits[0].summary == "3"


@pytest.mark.parametrize("text", ["10", "11", "61"])
def test_separate_digits_in_a_picture_are_never_a_sure_single_one(recognizer, text):
    [digit] = recognizer.read(picture(text, gap=20), single=True).digits
    assert digit.glyph.is_several and digit.verdict is not Verdict.SURE


def test_only_a_page_where_nothing_stands_out_is_blank():
    pixels = np.full((900, 700, 3), (250, 240, 200), np.uint8)
    assert is_blank(Page.of(pixels))
    pixels[101:110, 101, 2] = 180
    assert not is_blank(Page.of(pixels))


def test_mnist_pictures_are_read_as_well_as_the_network_reads_them_directly(recognizer):
    frames = np.asarray(mnist_test_set().frames[:100])
    direct = recognizer.probabilities(frames).argmax(axis=1)
    for pictures in (frames, 255 - frames):
        read = [reading.text for reading in recognizer.read_many(pictures)]
        assert np.mean(read == direct.astype(str)) >= 0.98


def test_a_sample_is_cut_out_with_its_loose_parts_and_without_distant_dirt():
    five = [[[12, 12], *DIGITS[5][0][2:]], [[24, 0], [60, 0]]]
    glyph = single_glyph(Page.of(ink_mask([*five, [[220, 90], [222, 92]]])))
    assert np.allclose(glyph.box, (76, 76, 66, 108), atol=5)


@pytest.mark.parametrize(("pen", "strength"), [(1, 1), (4, 0.2), (12, 1)])
def test_ink_of_any_pen_gets_mnists_size_place_and_width(pen, strength):
    frame = frame_ink((np.asarray(ink_mask(written("3"), pen)) * strength).astype(np.uint8))
    assert frame.any(axis=1).sum() in (19, 20) and 50 < frame.sum() / 255 < 130
    assert np.allclose(
        (np.indices(frame.shape) * frame).sum(axis=(1, 2)) / frame.sum(), 14, atol=0.5
    )


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12))),
    st.sampled_from([(1, 1), (1, 60), (60, 1), (5, 5), (30, 30), (90, 90)]),
)
def test_any_pixels_give_a_frame_and_a_box_within_the_picture(recognizer, blocks, zoom):
    page = Page.of(np.kron(blocks, np.ones(zoom, np.uint8)))
    assert frame_ink(page.pixels).shape == (28, 28)
    for glyph in filter(None, [single_glyph(page), lone_glyph(page, recognizer.probabilities)]):
        x, y, width, height = glyph.box
        assert 0 <= x <= x + width <= page.size[0] and 0 <= y <= y + height <= page.size[1]
