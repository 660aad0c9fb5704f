import pytest

from driver import press
from known_pages import make_pile

PAGES = [
    [["Name", "Q1", "Q2"], ["Ada", "375?", "20"], ["Bo", "46", "7?"]],
    [["Name", "Q1", "Q2"], ["Cy", "52", "30"], ["Di", "", "64"]],
    [["Name", "Q1", "Q2"], ["Ed", "25", "803?"], ["Flo", "67", "4"]],
]


@pytest.fixture
def folder(tmp_path):
    return make_pile(tmp_path / "marks", PAGES)


@pytest.fixture
def screen(folder, window, idle):
    """The sheets' panel, with the pile of `PAGES` open."""
    press(window, "Ctrl+9")
    idle()
    return window.sheets_screen.contents
