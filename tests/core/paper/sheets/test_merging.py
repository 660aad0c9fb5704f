import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from digitpad.paper.sheets import editing
from digitpad.paper.sheets.merging import carried_over, turned
from digitpad.paper.sheets.sheet import Row, State
from sheets import sheet_with, texts

ROWS = [["Name", "Q1", "Q2"], ["Ann", "375", "15"], ["Bo", "7", "12"], ["Cy", "", "4"]]
READ = replace(sheet_with(ROWS), size=(400, 300))


def typed(sheet, row, column, *values):
    for at, text in enumerate(values, column):
        sheet = editing.type_text(sheet, row, at, text).sheet
    return sheet


def with_new_row(sheet=READ):
    return typed(editing.insert_row(sheet, 1, 0, after=True).sheet, 2, 0, "Di", "8", "9")


INSERTS = st.tuples(
    st.sampled_from([editing.insert_row, editing.insert_column]),
    st.integers(0, 3),
    st.integers(0, 2),
    st.booleans(),
)


@given(st.lists(INSERTS, min_size=1, max_size=4))
def test_typed_values_stay_in_their_inserted_rows_and_columns(inserts):
    sheet = READ
    for count, (insert, *where) in enumerate(inserts):
        sheet = typed(*insert(sheet, *where), f"9{count}")
    again = carried_over(sheet, READ)
    assert texts(again) == texts(sheet) and len(again.tables()) == 1


def test_the_parts_of_a_split_number_stay_side_by_side():
    sheet = editing.split(READ, 1, 1, 1).sheet
    assert texts(carried_over(sheet, READ)) == texts(sheet)


def test_a_row_that_the_reader_now_finds_is_not_there_twice():
    missed = editing.remove_row(READ, 2, 0).sheet
    sheet = typed(editing.insert_row(missed, 1, 0, after=True).sheet, 2, 1, "1")
    again = carried_over(sheet, READ)
    assert texts(again) == [*ROWS[:2], ["Bo", "1", "12"], ROWS[3]]
    assert again.at(2, 1).state is State.TYPED


def sideways(sheet):
    """As the reader finds the same grid on a page that is turned right."""
    columns = zip(*(row.cells for row in reversed(sheet.rows)), strict=True)
    return turned(replace(sheet, rows=tuple(Row(cells, 1) for cells in columns)), 90)


@pytest.mark.parametrize("wrong_way", [sideways, lambda s: turned(replace(s, rows=()), 180)])
def test_a_wrong_turn_and_back_brings_an_inserted_row_home(wrong_way):
    sheet = with_new_row()
    away = carried_over(sheet, wrong_way(READ))
    assert ["Di", "8", "9"] in texts(away)
    assert texts(carried_over(away, READ)) == texts(sheet)


def test_values_typed_beside_or_below_loose_numbers_keep_their_lines():
    loose = replace(READ, rows=tuple(Row(row.cells[1:]) for row in READ.rows[1:3]))
    sheet = typed(typed(loose, 0, 2, "5"), 2, 0, "1", "2")
    assert texts(carried_over(sheet, loose)) == [["375", "15", "5"], ["7", "12"], ["1", "2"]]
