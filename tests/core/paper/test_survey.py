import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import ImageOps

from digitpad.ink.pictures import Page
from pages import Paper
from written import picture

A4 = (2480, 3508)  # at 300 dpi, where 2 mm is 24 pixels


@pytest.mark.parametrize("zoom", [1, 2], ids=["300 dpi", "600 dpi"])
def test_writing_two_millimetres_tall_is_read_on_a4(recognizer, zoom):
    paper = Paper(*A4).write("4072\n36,5\n850", 1500, 2200, 24, pitch=60)
    assert recognizer.read(ImageOps.scale(paper.image.convert("L"), zoom)).text == "4072\n36,5\n850"


def test_small_writing_is_read_beside_large(recognizer):
    paper = (
        Paper(1500, 1000).write("8263", 100, 100, 220).write("5047\n392", 900, 700, 26, pitch=55)
    )
    assert recognizer.read(paper.image).text == "8263\n5047\n392"


def test_writing_too_small_to_read_gets_a_note(digitpad, tmp_path):
    paper = Paper(2800, 1600).write("8263", 200, 200, 200)
    paper.write("\n".join(["5047392618"] * 6), 1600, 1000, 21, pitch=48, ink="black")
    paper.image.reduce(4).save(tmp_path / "small.png")
    status, output, errors = digitpad("read", tmp_path / "small.png")
    assert (status, output.split()[0]) == (0, "8263")
    assert errors.endswith("small.png: some writing is too small to read\n")


def test_the_turn_that_the_user_gives_is_kept(recognizer):
    page = Page.of(Paper(330, 120).write("43572", 40, 35).image)
    assert recognizer.read(replace(page, rotation=180)).rotation == 180


def test_the_pages_of_a_pdf_come_in_order_among_other_inputs(recognizer, tmp_path):
    texts = ["25", "347", "80", "562", "73"]
    first, *rest = (Paper(330, 120).write(text, 40, 35).image for text in texts)
    first.save(tmp_path / "book.pdf", save_all=True, append_images=rest)
    picture("7").save(tmp_path / "seven.png")
    paths = [tmp_path / name for name in ("book.pdf", "seven.png", "book.pdf")]
    assert [reading.text for reading in recognizer.read_files(paths)] == [*texts, "7", *texts]


@pytest.mark.parametrize(
    ("text", "single", "loads"), [("7", False, False), ("27", True, False), ("27", False, True)]
)
def test_only_a_page_loads_the_page_models_and_then_without_telemetry(
    tmp_path, monkeypatch, text, single, loads
):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    picture(text).save(tmp_path / "a.png")
    code = f"""
import os, sys
def on_event(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])
    assert not event.startswith("socket.")
sys.addaudithook(on_event)
from digitpad import Recognizer
Recognizer().read(sys.argv[1], single={single})
assert not {{"torch", "rapidocr"}} & sys.modules.keys()
"""
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.png"], text=True)
    assert output.split() == ["1"] * loads
