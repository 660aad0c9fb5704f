import csv
import io
import json
import os
import sys
from pathlib import Path

import pytest

from written import picture, written


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ink_line(text):
    return json.dumps({"strokes": written(text)}) + "\n"


def table(output):
    assert output.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(output[1:], newline="")))


def test_one_input_prints_its_bare_text(digitpad):
    picture("27 3\n60").save("page.png")
    assert digitpad("read", "page.png") == (0, "27 3\n60\n", "")


def test_several_inputs_print_a_source_before_each_row(digitpad, tmp_path):
    picture("27\n60").save("page.png")
    (tmp_path / "ink.jsonl").write_text(ink_line("3") + "\n" + ink_line("10"))
    lines = digitpad("read", "page.png", "ink.jsonl")[1].splitlines()
    assert lines == ["page.png\t27", "page.png\t60", "ink.jsonl:1\t3", "ink.jsonl:3\t10"]


def test_a_folder_is_read_in_natural_order_without_hidden_and_other_files(digitpad, tmp_path):
    names = ["1.png", "2.PNG", "10.jpg", "a b.png", "B/9.png", "B/11.png", "Ч五.png"]
    (tmp_path / "in/B").mkdir(parents=True)
    for name in [*reversed(names), ".hidden.png"]:
        picture("7").save(tmp_path / "in" / name)
    (tmp_path / "in/notes.txt").write_text("not a picture")
    if sys.platform != "win32":  # where a link needs an administrator, and a junction has its test
        (tmp_path / "in/B/loop").symlink_to(tmp_path / "in")
    status, output, _ = digitpad("read", "in")
    assert (status, output) == (0, "".join(f"{Path('in', name)}\t7\n" for name in names))


def test_json_has_a_line_for_each_input_with_the_documented_keys(digitpad):
    picture("7").save("seven.png")
    picture("7", ink="white").save("blank.png")
    status, output, _ = digitpad("read", "--json", "seven.png", "gone.png", "blank.png")
    seven, gone, blank = map(json.loads, output.splitlines())
    [digit] = seven.pop("digits")
    [number] = seven.pop("numbers")
    rest = {"rotation": 0, "words": [], "tables": [], "notes": []}
    assert seven == {"source": "seven.png", "text": "7", **rest}
    assert number.pop("confidence") > 0.98
    assert number == {"text": "7", "verdict": "sure", "box": digit["box"], "printed": False}
    assert digit.pop("box") == pytest.approx([76, 76, 70, 108], abs=3)
    assert len(digit.pop("probabilities")) == 10
    assert digit == {"digit": 7, "verdict": "sure"}
    assert gone == {"source": "gone.png", "error": "No such file or directory"}
    assert blank == {"source": "blank.png", "text": "", "digits": [], "numbers": [], **rest}
    assert status == 1


def test_single_reads_each_input_as_one_digit(digitpad):
    picture("10").save("ten.png")
    assert len(json.loads(digitpad("read", "--single", "--json", "ten.png")[1])["digits"]) == 1


def test_csv_keeps_names_and_numbers_as_a_spreadsheet_should_show_them(digitpad):
    quoted = "a, b.png" if sys.platform == "win32" else 'a, "b".png'
    texts = {"=1+1.png": "27", quoted: "007", "c.png": "0", "d.png": "2.5\n3"}
    for name, text in texts.items():
        picture(text).save(name)
    rows = table(digitpad("read", "--csv", *texts, "gone.png")[1])
    assert [(row["source"], row["text"], row["verdict"], row["error"]) for row in rows] == [
        ("'=1+1.png", "27", "sure", ""),
        (quoted, "'007", "sure", ""),
        ("c.png", "0", "sure", ""),
        ("d.png", "'2.5\n3", "sure", ""),
        ("gone.png", "", "", "No such file or directory"),
    ]


def test_bad_inputs_get_a_line_each_and_the_batch_goes_on(digitpad, tmp_path):
    (tmp_path / "empty.png").touch()
    (tmp_path / "nothing").mkdir()
    (tmp_path / "ink.jsonl").write_text("{oops\n" + ink_line("3"))
    picture("7").save("good.png")
    status, output, errors = digitpad("read", "empty.png", "nothing", "ink.jsonl", "good.png")
    assert (status, output) == (1, "ink.jsonl:2\t3\ngood.png\t7\n")
    empty, nothing, line = errors.splitlines()
    assert empty == "digitpad: empty.png: the file is empty"
    assert nothing == "digitpad: nothing: the folder holds no pictures or ink files"
    assert line.startswith("digitpad: ink.jsonl:1: not valid JSON")


def test_an_ink_file_without_drawings_is_an_error(digitpad, tmp_path):
    (tmp_path / "ink.jsonl").write_text("\n")
    assert digitpad("read", "ink.jsonl") == (1, "", "digitpad: ink.jsonl: the file is empty\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such names")
def test_names_with_control_characters_or_stray_bytes_stay_on_one_line(digitpad):
    names = ["two\nlines\x1b[31m.png", os.fsdecode(b"caf\xe9.png")]
    for name in names:
        picture("7").save(name)
    assert digitpad("read", *names)[1] == "two\\nlines\\x1b[31m.png\t7\ncaf\\udce9.png\t7\n"
    lines = digitpad("read", "--json", *names)[1].splitlines()
    assert [json.loads(line)["source"] for line in lines] == [names[0], "caf\\udce9.png"]


@pytest.mark.parametrize("arguments", [[], ["--json", "--csv", "a.png"]])
def test_wrong_usage_exits_with_2(digitpad, arguments):
    assert digitpad("read", *arguments)[0] == 2


def test_other_files_in_a_folder_are_counted_in_one_line(digitpad, tmp_path):
    picture("7").save("seven.png")
    for name in ("a.docx", "b.docx", "c.txt"):
        (tmp_path / name).write_text("words")
    status, output, errors = digitpad("read", ".")
    assert (status, output, errors.count("\n")) == (0, "seven.png\t7\n", 1)
    assert "3 files" in errors and "2 .docx" in errors
