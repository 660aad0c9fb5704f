from dataclasses import replace

import pytest
from PIL import Image

from digitpad.ink.pictures import Page
from digitpad.paper.forms.making import suggested_fields
from digitpad.paper.reading import Cell, Reading, Table, Word
from digitpad.paper.sheets.building import sheet_of
from digitpad.paper.sheets.layout import lay_out
from sheets import number, reading_of, texts


def test_handwritten_words_in_a_table_are_doubts_and_printed_ones_are_not():
    words = [Word("Grade", (0, 0, 50, 20)), Word("B+", (0, 30, 50, 20), printed=False)]
    table = Table((0, 0, 50, 50), [[Cell(word.text, word.box, [word])] for word in words])
    sheet = sheet_of(Reading("page.png", [], words=words, tables=[table]), None)
    assert [(v.text, v.is_doubt) for *_, v in sheet.values()] == [("Grade", False), ("B+", True)]


def test_unread_ink_is_a_doubt_in_any_column_but_a_heading_that_runs_on_is_not():
    rows = [["Name", "", "Q1"], ["Ann", "", "3"], ["", "", "4"]]
    reading = reading_of(rows)
    reading = replace(reading, words=[Word("Name", (20, 15, 150, 20))])
    picture = Image.new("RGB", (300, 150), "white")
    for ink in (20, 22, 170, 28), (30, 122, 70, 128), (140, 60, 146, 90):
        picture.paste("navy", ink)
    sheet = sheet_of(reading, Page.of(picture, "page"))
    assert [(r, c) for r, c, value in sheet.values() if value.is_doubt] == [(1, 1), (2, 0)]


def page_of(numbers, words, tables=()):
    """Each line of `numbers` begins a row."""
    for line in numbers:
        first = line[0].digits[0]
        line[0].digits[0] = replace(first, glyph=replace(first.glyph, before="\n"))
    numbers = [each for line in numbers for each in line]
    digits = [digit for each in numbers for digit in each.digits]
    return sheet_of(Reading("page", digits, numbers, words, tables), None)


@pytest.mark.parametrize("slope", [0, -0.1, 0.1])
def test_print_beside_or_above_a_loose_number_names_its_field_however_the_page_leans(slope):
    def word(text, x, y):
        return Word(text, (x, y + slope * x, 60, 20))

    def written(text, x, y):
        return number(text, x, y + slope * x)

    title = [word(text, 100 * place, 0) for place, text in enumerate("ABCD")]
    words = [*title, word("Age:", 0, 100), word("Class", 260, 100), word("Seat", 0, 250)]
    numbers = [[written("12", 170, 100), written("4", 430, 100)], [written("35", 10, 285)]]
    fields = suggested_fields(page_of(numbers, words))
    assert [field.name for field in fields] == ["Age", "Class", "Seat"]


def test_loose_numbers_and_tables_come_from_the_top_down_and_are_counted_apart():
    tables = reading_of([["Q1", "Q2"], ["3", "4"]]).tables
    sheet = page_of([[number("7", 0, -90)], [number("8", 0, 300)]], [], tables)
    assert texts(sheet) == [["7"], ["Q1", "Q2"], ["3", "4"], ["8"]]
    places = [[entry.content for entry in line[2:4]] for line in lay_out([sheet]).numbers]
    assert places == [["", 1], [1, 2], [1, 2], ["", 2]]
