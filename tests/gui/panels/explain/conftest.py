import pytest

from digitpad_gui.shell.window import FIRST_SIZE
from driver import open_tab


@pytest.fixture
def panel(window):
    window.resize(FIRST_SIZE)
    return open_tab(window, "Explain")
