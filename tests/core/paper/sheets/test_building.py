from digitpad.paper.reading import Cell, Reading, Table, Word
from digitpad.paper.sheets.building import sheet_of


def test_handwritten_words_in_a_table_are_doubts_and_printed_ones_are_not():
    words = [Word("Grade", (0, 0, 50, 20)), Word("B+", (0, 30, 50, 20), printed=False)]
    table = Table((0, 0, 50, 50), [[Cell(word.text, word.box, [word])] for word in words])
    sheet = sheet_of(Reading("page.png", [], words=words, tables=[table]), None)
    assert [(v.text, v.is_doubt) for *_, v in sheet.values()] == [("Grade", False), ("B+", True)]
