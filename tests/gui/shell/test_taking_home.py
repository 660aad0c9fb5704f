import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRect
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenuBar, QWidget

from digitpad_gui.shell.window import FIRST_SIZE, Tab
from digitpad_gui.widgets import slides
from digitpad_gui.widgets.images import from_qimage
from driver import open_tab, pause, press
from handwriting import DIGITS
from views import answer_box, answer_dialog, right_click, turn_to

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def projector(window):
    window.resize(FIRST_SIZE)


def test_a_right_click_saves_a_figure_as_png_svg_and_csv(window, draw, idle, tmp_path):
    draw(DIGITS[7])
    figure = turn_to(open_tab(window, "Explain"), "Softmax").figure
    for kind in "PNG", "SVG", "CSV":
        right_click(window, figure, kind)
        answer_dialog(window, tmp_path / "figure")
        idle()
    with Image.open(tmp_path / "figure.png") as picture:
        assert picture.height == 1080 and picture.convert("L").getextrema()[0] < 50
    texts = [each.text for each in ElementTree.parse(tmp_path / "figure.svg").iter(f"{SVG}text")]
    assert "Probability" in texts
    rows = list(csv.DictReader((tmp_path / "figure.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["probability"]) for row in rows] == pytest.approx(
        window.reading.digit.probabilities, abs=1e-3
    )


@pytest.mark.parametrize("tab", [Tab.TRAINING, Tab.EVALUATE, Tab.COMPARE])
def test_every_figure_in_view_has_a_picture_and_numbers(window, draw, idle, tab):
    draw(DIGITS[7])
    open_tab(window, tab)
    idle()
    charts = slides.charts_in(window)
    assert len(charts) >= 2
    for chart in charts:
        right_click(window, chart, "as a picture")
        assert len(np.unique(from_qimage(QApplication.clipboard().image()))) > 50
        right_click(window, chart, "numbers")
        assert QApplication.clipboard().text().count("\t") > 10
        assert len(list(ElementTree.fromstring(slides.as_svg(chart)).iter(f"{SVG}text"))) > 3


def test_one_key_copies_the_tabs_figure(window):
    figure = turn_to(open_tab(window, "Explain"), "Losses").figure
    press(window, "F4")
    assert figure.accessibleName() in window.notice_stack.texts[0]
    assert QApplication.clipboard().image().height() == 1080


def test_the_menu_exports_the_run_and_copies_its_command(window, idle, tmp_path):
    window.take_home.command.trigger()
    assert QApplication.clipboard().text() == "digitpad train --preset best --no-samples"
    for action in window.take_home.script, window.take_home.notebook:
        action.trigger()
        answer_dialog(window, tmp_path / "run")
        idle()
    for name in "run.py", "run.ipynb":
        assert "loss.backward()" in (tmp_path / name).read_text()


def test_the_menu_replaces_an_edited_export_only_after_asking(window, digitpad, tmp_path):
    file = tmp_path / "run.py"
    digitpad("export", file)
    file.write_text(file.read_text() + "print('mine')")
    for answer in "Cancel", "Replace":
        window.take_home.script.trigger()
        answer_dialog(window, file)
        pause(0)
        answer_box(window, answer)
        assert ("mine" in file.read_text()) == (answer == "Cancel")


def type_sizes(window):
    shown = [each for each in window.findChildren(QWidget) if each.isVisible()]
    words = [each for each in shown if isinstance(each, QLabel | QAbstractButton | QMenuBar)]
    return {each: QFontInfo(each.font()).pixelSize() for each in words}


@pytest.mark.parametrize("tab", Tab)
def test_one_key_gives_a_tab_the_whole_window_in_large_type(window, idle, tab):
    open_tab(window, tab)
    idle()
    usual = type_sizes(window)
    press(window, "F5")
    pause(0.01)
    large = type_sizes(window)
    assert window.size() == FIRST_SIZE and window.tabs.width() > 0.95 * window.width()
    assert all(large[w] >= 1.4 * size for w, size in usual.items() if window.tabs.isAncestorOf(w))
    window.set_theme("dark")
    pause(0.05)
    assert type_sizes(window) == large
    press(window, "Esc")
    pause(0.01)
    window.set_theme("light")
    pause(0.05)
    assert type_sizes(window) == usual and window.pad.isVisible() and window.size() == FIRST_SIZE


def test_notices_cover_no_heading(window, draw):
    draw(DIGITS[7])
    open_tab(window, "Explain")
    window.notices.complain("cannot write this file: " + "it has a long story " * 12)
    window.notices.say("Saved figure.png")
    banners = {each.property("tone"): each for each in window.children()}
    error, news = banners["error"].geometry(), banners["info"].geometry()
    menus = window.menuBar()
    assert not news.intersects(menus.actionGeometry(menus.actions()[-1]))
    assert news.bottom() < window.centralWidget().y() + 4
    assert QRect(0, 2 * window.height() // 3, window.width(), window.height()).contains(error)
