import csv
import io

import openpyxl
import pytest

from digitpad import DigitpadError
from digitpad.ink.failures import Failure
from digitpad.paper.sheets.export import export
from sheets import MARKS, sheet_with


def workbook(tmp_path, *results):
    exported = export(results, tmp_path / "out.xlsx")
    return openpyxl.load_workbook(tmp_path / "out.xlsx"), exported


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["-1,5", "0", ".5", "2.50"], [-1.5, 0, 0.5, 2.5]),
        (["1,200", "3,5"], [1.2, 3.5]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["1,200", "12,000,000"], [1200, 12_000_000]),
        (["1,200", "950", "875"], [1200, 950, 875]),
        (["1.200", "1.200,50"], [1200, 1200.5]),
        (["1.200", "0,250", "1,20,000"], ["1.200", 0.25, 120_000]),
        (["1.200", "7"], [1.2, 7]),
        (["1,200", "7"], ["1,200", 7]),
        (["007", "123456789012", "3/4", "9:30", "1.2.2024", "1 2"], None),
        (["=SUM(A1)", "+x", "@y", "http://a.example", "{=1}"], None),
    ],
)
def test_amounts_are_numbers_and_all_else_is_text(tmp_path, column, expected):
    book, _ = workbook(tmp_path, sheet_with([[text] for text in column]))
    cells = book["Tables"]["A"]
    assert [cell.value for cell in cells] == (expected or column)
    assert all(cell.data_type in "ns" and not cell.hyperlink for cell in cells)


def test_a_comma_is_decided_by_its_column_before_its_page(tmp_path):
    book, _ = workbook(tmp_path, sheet_with([["1,200", "1,200"], ["2,5", "2.5"]]))
    assert next(book["Tables"].values) == (1.2, 1200)
    book, _ = workbook(tmp_path, sheet_with([["1,200", "2,5"]]))
    assert book["Tables"]["A1"].value == 1.2


def test_a_column_of_ids_is_all_text_but_one_of_marks_is_not(tmp_path):
    export([sheet_with([["07616", "08"], ["41041", "12"]])], tmp_path / "a.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0].values
    assert list(rows) == [("07616", "08"), ("41041", 12)]
    listed = openpyxl.load_workbook(tmp_path / "a.xlsx")["Numbers"]["F"][1:]
    assert [cell.value for cell in listed] == ["07616", "08", "41041", 12]


def test_an_ambiguous_comma_is_a_doubt(tmp_path):
    book, exported = workbook(tmp_path, sheet_with([["1,200", "7"]]))
    assert exported.doubts == 1
    assert "1200 or 1.2" in book["Tables"]["A1"].comment.text


def test_a_workbook_keeps_the_table_marks_its_doubts_and_lists_all(tmp_path):
    book, exported = workbook(tmp_path, sheet_with(MARKS), Failure("bad.png", "the file is empty"))
    table = book["Tables"]
    assert list(table.values) == [
        ("Name", "Q1", "Q2"),
        ("Ann", 375, -1.5),
        ("Bo", "007", 12),
        ("Cy", None, 4),
    ]
    assert table["A1"].font.bold
    flagged = [c.coordinate for row in table for c in row if c.comment and c.font.italic]
    assert flagged == ["B2", "C3"]
    _, first, *rest = book["Numbers"].values
    assert first == ("page", 1, 1, 2, 2, 375, 0.6, "read", "The writing is unclear.")
    assert len(rest) == 4
    assert list(book["Problems"].values)[1] == ("bad.png", "the file is empty")
    assert "Unchecked doubts: 2" in exported.message
    assert "could not be read: 1" in exported.message


def test_csv_has_the_same_cells(tmp_path):
    export([sheet_with([*MARKS, ["=1+1", "3/4", "5"]])], tmp_path / "out.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert rows[1:] == [
        ["Ann", "375", "-1.5", "check column 2"],
        ["Bo", "'007", "12", "check column 3"],
        ["Cy", "", "4"],
        ["'=1+1", "'3/4", "5"],
    ]


def test_nothing_but_a_workbook_is_replaced_and_only_by_one_with_pages(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("an essay")
    with pytest.raises(DigitpadError, match="not an Excel workbook"):
        export([sheet_with(MARKS)], path)
    path.unlink()
    export([sheet_with(MARKS)], path)
    before = path.read_bytes()
    with pytest.raises(DigitpadError, match="no page could be read"):
        export([Failure("a.png", "gone")], path)
    assert path.read_bytes() == before
