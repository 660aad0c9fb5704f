"""A small picture of each kind of page that other readers are reported to fail on."""

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from pages import Paper


def column():
    return Paper(140, 330).write("7\n3\n8\n5", 50, 25, pitch=75), "7\n3\n8\n5"


def cells():
    paper = Paper(520, 120).grid(range(20, 501, 120), (25, 95))
    for index, text in enumerate(("21", "55", "36", "48")):
        paper.write(text, 40 + 120 * index, 38)
    return paper, "21 55 36 48"


def boxes():
    paper = Paper(400, 120).grid(range(30, 311, 56), (25, 95))
    return paper.write("75312", 44, 38, step=56), "75312"


def comb():
    paper = Paper(400, 120).line((30, 95), (310, 95))
    for x in range(30, 311, 56):
        paper.line((x, 95), (x, 75))
    return paper.write("87342", 44, 42, step=56), "87342"


def plain(text):
    return lambda: (Paper(520, 120).write(text, 40, 35), text)


def point_on_line():
    return Paper(400, 120).write("123.54", 40, 35).line((10, 82), (390, 82)), "123.54"


def underline():
    return Paper(400, 120).write("74823", 40, 35).line((10, 76), (390, 76)), "74823"


def dotted_line():
    paper = Paper(400, 120).write("82952", 40, 35)
    for x in range(10, 390, 8):
        paper.line((x, 80), (x + 2, 80))
    return paper, "82952"


def streak():
    return Paper(400, 120).write("23604", 40, 35).line((0, 56), (400, 60), width=3), "23604"


def touching():
    return Paper(400, 120).write("30825", 40, 35, gap=-4), "30825"


def one_bit():
    paper = Paper(400, 120).write("53270", 40, 35)
    dropped = np.random.default_rng(0).random((120, 400)) < 0.3
    paper.image = Image.fromarray((np.asarray(paper.image.convert("L")) > 128) | dropped)
    return paper, "53270"


def faint():
    return Paper(330, 200).write("92353", 40, 30).write(
        "37426", 40, 115, ink="#b8b8b8"
    ), "92353\n37426"


KINDS = {
    **{kind.__name__: kind for kind in (column, cells, boxes, comb, point_on_line, underline)},
    **{kind.__name__: kind for kind in (dotted_line, streak, touching, one_bit, faint)},
    "date": plain("27/08/1996"),
    "time": plain("12:57"),
    "negative": plain("-56,83"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_of_page_is_read_exactly(recognizer, kind):
    paper, text = KINDS[kind]()
    assert recognizer.read(paper.image).text == text


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_page_is_read_upright_with_boxes_where_the_ink_is(recognizer, rotation):
    text = "21780\n43574\n50632"
    turned = Paper(330, 280).write(text, 40, 30, pitch=80).image.rotate(rotation, expand=True)
    reading = recognizer.read(turned)
    assert (reading.text, reading.rotation) == (text, rotation)
    covered = turned.copy()
    for x, y, width, height in (number.box for number in reading.numbers):
        ImageDraw.Draw(covered).rectangle((x - 4, y - 4, x + width + 4, y + height + 4), "white")
        assert (width > height) == (rotation in (0, 180))
    assert ImageChops.invert(covered).convert("L").getextrema()[1] < 128


@pytest.mark.parametrize("pitch", [70, 100, 135])
def test_the_digits_of_a_field_are_never_sure_one_by_one_however_wide_its_boxes(recognizer, pitch):
    numbers = ("382", "705", "264", "957")
    paper = Paper(800, 420).grid(range(260, 261 + 3 * pitch, pitch), range(30, 351, 80))
    for row, text in enumerate(numbers):
        paper.print("Valid votes", 30, 55 + 80 * row)
        paper.write(text, 245 + pitch // 2, 48 + 80 * row, step=pitch)
    found = [number for number in recognizer.read(paper.image).numbers if not number.printed]
    assert "".join(number.text for number in found) == "".join(numbers)
    assert all(number.text in numbers for number in found if number.verdict == "sure")


def test_lone_marks_under_headings_of_their_own_are_sure(recognizer):
    paper = Paper(520, 420).grid(range(30, 436, 135), range(30, 351, 80))
    for column, name in enumerate(("Oral", "Essay", "Test")):
        paper.print(name, 55 + 135 * column, 55)
    paper.write("382\n705\n264", 82, 128, step=135, pitch=80)
    found = [number for number in recognizer.read(paper.image).numbers if not number.printed]
    assert [(number.text, number.verdict) for number in found] == [(d, "sure") for d in "382705264"]
