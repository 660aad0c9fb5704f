import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from digitpad.ink.layout.pieces import Bounds
from digitpad.paper.grids import Grid, Rule
from digitpad.paper.rows import Token
from digitpad.paper.tables import find_tables
from pages import Paper

HEADINGS = ["Name", "Algebra", "Total"]
ROWS = [["Anna", "7", "23.5"], ["Karim", "", "40"], ["Mei", "12", ""], ["Oscar", "5", "68"]]
XS, YS = (30, 220, 410, 600), range(30, 381, 70)


def mark_sheet(ruled=True):
    paper = Paper(640, 420)
    for row, y in zip([HEADINGS, *ROWS], YS, strict=False):
        for text, x in zip(row, XS, strict=False):
            if text[:1].isalpha():
                paper.print(text, x + 25, y + 18)
            elif text:
                paper.write(text, x + 35, y + 17, 36)
    return paper.grid(XS, YS).image if ruled else paper.image


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_headings_its_names_and_its_blanks(recognizer, ruled):
    reading = recognizer.read(mark_sheet(ruled))
    assert [table.cells for table in reading.tables] == [[HEADINGS, *ROWS]]
    assert reading.text == "7 23.5\n40\n12\n5 68"


def test_a_cell_knows_its_place_and_what_is_in_it(recognizer):
    reading = recognizer.read(mark_sheet())
    _, first, second, *_ = reading.tables[0].rows
    assert first[1].contents == [reading.numbers[0]]
    assert second[1].contents == []
    assert second[1].box == pytest.approx((220, 170, 190, 70), abs=6)


def test_a_table_photographed_askew_on_a_desk_is_the_same_table(recognizer):
    corners = (-70, -30, -30, 470, 690, 500, 740, -80)
    photo = mark_sheet().transform(
        (800, 560), Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor="#503820"
    )
    assert [table.cells for table in recognizer.read(photo).tables] == [[HEADINGS, *ROWS]]


def test_a_table_without_a_border_keeps_its_outer_cells(recognizer):
    paper = Paper(640, 420)
    paper.image = mark_sheet(ruled=False)
    for x in XS[1:-1]:
        paper.line((x, YS[0]), (x, YS[-1]))
    for y in YS[1:-1]:
        paper.line((XS[0], y), (XS[-1], y))
    assert recognizer.read(paper.image).tables[0].cells == [HEADINGS, *ROWS]


def test_squared_paper_does_not_break_a_table_up(recognizer):
    paper, rows = (
        Paper(640, 330),
        [["375", "6,56"], ["400", "6,37"], ["420", "6,28"], ["430", "6,20"]],
    )
    for at in range(10, 640, 36):
        ImageDraw.Draw(paper.image).line(
            [(at, 330), (at, 0), (0, 0), (0, at), (640, at)], "#c4c4dc"
        )
    for y, row in zip(range(48, 330, 72), rows, strict=True):
        paper.write(row[0], 50, y, 32).write(row[1], 340, y, 32)
    assert [table.cells for table in recognizer.read(paper.image).tables] == [rows]


def test_chinese_headings_fill_their_cells(recognizer):
    paper = Paper(440, 270)
    with Image.open(Path(__file__).with_name("chinese-headings.png")) as headings:
        paper.image.paste(headings, (30, 30))
    paper.grid(XS[:3], YS[:4]).write("73\n58", 70, 117, 36, pitch=70).write(
        "86\n42", 260, 117, 36, pitch=70
    )
    assert recognizer.read(paper.image).tables[0].cells == [
        ["语文", "数学"],
        ["73", "86"],
        ["58", "42"],
    ]


def test_print_is_told_from_handwriting_and_left_out_of_the_text(recognizer):
    reading = recognizer.read(
        Paper(520, 200)
        .print("Invoice", 30, 30)
        .print("20458", 300, 30)
        .write("637", 300, 110)
        .image
    )
    assert [(number.text, number.printed) for number in reading.numbers] == [
        ("20458", True),
        ("637", False),
    ]
    assert (reading.text, [word.text for word in reading.words]) == ("637", ["Invoice"])


def test_a_page_of_print_alone_gives_its_numbers(recognizer):
    assert (
        recognizer.read(Paper(520, 120).print("Total", 30, 40).print("12.75", 300, 40).image).text
        == "12.75"
    )


@pytest.mark.parametrize(
    "mark",
    [
        [[[0, 0], [80, 100]], [[80, 0], [0, 100]]],
        [[[0, 55], [30, 100], [100, 0]]],
        [*([[x, 0], [x, 100]] for x in range(0, 100, 30)), [[-15, 80], [110, 20]]],
    ],
    ids=["cross", "tick", "tally"],
)
def test_a_mark_is_no_number(recognizer, mark):
    paper = Paper(520, 140).write("48", 40, 45).write("25", 400, 45)
    paper.draw(mark, 230, 45)
    assert recognizer.read(paper.image).text == "48 25"


@pytest.mark.parametrize("margin", [40, 200])
def test_a_white_sheet_on_a_dark_desk_is_not_taken_for_one_light_digit(recognizer, margin):
    sheet = Paper(700, 1000).write("4072\n365", 200, 300, 30, pitch=80).image
    photo = ImageOps.expand(sheet.rotate(4, expand=True, fillcolor="#302418"), margin, "#302418")
    assert recognizer.read(photo).text == "4072\n365"


def boxed(rows, tops, left=0):
    """Rows of five boxes, and tokens with a digit in each box. A space is an empty one."""

    def rule(start, end, at):
        return Rule(np.linspace(start, end, 9), np.full(9, float(at)), unit=20)

    grids, tokens = [], []
    for row, top in zip(rows, tops, strict=True):
        across = [rule(left, left + 200, y) for y in (top, top + 40)]
        grids.append(Grid(across, [rule(top, top + 40, left + x) for x in range(0, 201, 40)]))
        for match in re.finditer(r"\d+", row):
            xs = (left + 40 * place for place in range(*match.span()))
            digits = tuple(Bounds(x + 10, top + 10, x + 30, top + 30) for x in xs)
            tokens.append(
                Token(match[0], digits[0]._replace(right=digits[-1].right), 20, True, False, digits)
            )
    return tokens, grids


def cells_of(tokens, grids):
    return [[[cell.text for cell in row] for row in rows] for rows in find_tables(tokens, grids, 0)]


def test_rows_of_like_boxes_under_one_another_are_one_table_in_their_order():
    rows = ["12 45", "67890", "     ", "3 4 5"]
    tokens, grids = boxed(rows, range(0, 280, 70))
    assert cells_of(tokens, grids[::-1]) == [[[box.strip() for box in row] for row in rows]]


def test_rows_of_boxes_with_one_number_each_keep_their_numbers_whole():
    assert cells_of(*boxed(["12345", "67890", "24680"], (0, 70, 140))) == [
        [["12345"], ["67890"], ["24680"]]
    ]


def test_tables_side_by_side_go_from_left_to_right_and_far_ones_stay_apart():
    left, right = boxed(["1 2", "5 6"], (8, 300)), boxed(["3 4"], [0], left=400)
    tables = cells_of(left[0] + right[0], left[1] + right[1])
    assert ["".join(row) for [row] in tables] == ["12", "34", "56"]
