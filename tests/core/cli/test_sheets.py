import csv
import io
import subprocess
import sys

import openpyxl
from PIL import Image

from digitpad.cli.read import _count
from digitpad.paper.forms.form import Form
from digitpad.store.piles import Piles
from digitpad_assets import EXAMPLE_FORM, EXAMPLE_PILE

UPRIGHT, ON_ITS_SIDE = EXAMPLE_PILE / "sheet-1.jpg", EXAMPLE_PILE / "sheet-5.jpg"


def cells(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_the_command_python_and_a_pile_give_one_workbook(digitpad, recognizer, tmp_path):
    one, two, three = (tmp_path / f"{name}.xlsx" for name in "abc")
    status, out, err = digitpad("read", "--form", EXAMPLE_FORM, "--xlsx", one, ON_ITS_SIDE)
    assert (status, out) == (0, "")
    assert "Wrote 8 numbers from 1 page" in err
    recognizer.export(ON_ITS_SIDE, two, form=EXAMPLE_FORM)
    with Piles().for_files([ON_ITS_SIDE]) as pile:
        list(pile.read(recognizer.read))
        list(pile.use_form(Form.load(EXAMPLE_FORM), recognizer.read))
        pile.export(three)
        pile.undo()
        assert not (pile.form or pile.sheet(0).is_form)
    assert cells(one) == cells(two) == cells(three)
    assert cells(one)["Form"][1][:10] == ("sheet-5.jpg", 1, 47667, 6, 9, 17, 9, 24, 5, 70)


def test_a_form_is_made_from_one_copy_and_a_stray_page_is_reported(digitpad, tmp_path):
    form, stray = tmp_path / "marks.digitpad-form", tmp_path / "stray.png"
    Image.new("RGB", (300, 400), "white").save(stray)
    assert digitpad("form", UPRIGHT, "--out", form)[0] == 0
    status, out, err = digitpad("read", "--form", form, ON_ITS_SIDE, stray)
    copy, other = csv.DictReader(io.StringIO(out))
    assert (status, copy["Question 3"], copy["Total"], other["Total"]) == (1, "17", "70", "")
    assert "stray.png: this page does not match the form" in err


def test_progress_counts_the_pages_of_a_file(tmp_path):
    pages = [Image.new("L", (40, 40))] * 3
    for name in "a.pdf", "b.tiff":
        pages[0].save(tmp_path / name, save_all=True, append_images=pages[1:])
    assert _count([tmp_path, tmp_path / "missing.png"]) == 7


def test_plain_commands_load_nothing_of_sheets():
    script = "import sys, digitpad.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "digitpad.cli.read" in loaded
    assert not [name for name in ("xlsxwriter", "paper.forms", "sheets.sheet") if name in loaded]


def test_no_output_replaces_a_model_of_the_library(digitpad, home):
    (home / "models").mkdir(parents=True)
    path = home / "models" / "2.safetensors"
    assert digitpad("models", "save", "built-in", path)[0] == 0
    status, _, err = digitpad("models", "save", "built-in", path)
    assert (status, "library" in err) == (1, True)


def test_a_lone_path_is_not_taken_for_its_letters(recognizer, tmp_path):
    Image.new("L", (40, 40), 255).save(path := tmp_path / "a.png")
    assert [reading.source for reading in recognizer.read_many(str(path))] == [str(path)]
