"""The real program, in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad.store.settings import load_settings
from driver import PATIENCE
from handwriting import DIGITS, placed

PROGRAM = sys.executable, "-m", "digitpad_gui"


@pytest.fixture
def display(monkeypatch):
    """An X server of the test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = "Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        yield
        server.terminate()


def xdotool(*words):
    command = ["xdotool", *map(str, words)]
    return subprocess.check_output(command, text=True, timeout=PATIENCE).strip()


def test_a_user_draws_corrects_trains_and_leaves_with_ctrl_c(display, recognizer):
    with subprocess.Popen(PROGRAM, stderr=subprocess.PIPE, text=True) as program:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Digitpad$")
            xdotool("windowfocus", "--sync", window)
            moves = [
                ("mousemove", "--window", window, round(x), round(y))
                for x, y in placed(DIGITS[3], 110, 110, 2)[0]
            ]
            xdotool(
                *moves[0], "mousedown", 1, *(word for move in moves for word in move), "mouseup", 1
            )
            deadline = time.monotonic() + PATIENCE
            while len(Library().entries()) < 2:  # the key does nothing until the network is loaded
                assert time.monotonic() < deadline and program.poll() is None
                if not SampleStore().all():
                    xdotool("key", "3")
                time.sleep(0.2)
            xdotool("key", "ctrl+t", "sleep", 1)
            program.send_signal(signal.SIGINT)
            errors = program.communicate(timeout=PATIENCE)[1]
        finally:
            program.kill()
    assert program.returncode == 130 and "Traceback" not in errors
    [sample] = SampleStore().all()
    assert len(sample.strokes[0]) > 40 and recognizer.read(sample.strokes).text == "3"
    assert len(Library().entries()) == 2 and load_settings().window["geometry"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_without_a_display_it_points_to_the_commands():
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run(PROGRAM, env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and "digitpad train" in result.stderr


def test_the_window_answers_before_pyqtgraph_and_shows_every_tab_without_torch():
    code = """
import sys
import driver
from digitpad_gui.wiring import Tab, make_application
from handwriting import DIGITS
application, window = make_application(), driver.make_window()
driver.draw(window, DIGITS[7])
print(window.reading.current.text, "pyqtgraph" in sys.modules)
window.show()
for tab in Tab:
    driver.open_tab(window, tab)
    driver.idle(window)
print("torch" in sys.modules)
for _ in "Train", "Stop, which does not wait for torch":
    window.model_menu.train.trigger()
    print(window.trainer.is_training)
window.close()
"""
    tests = Path(__file__).parents[1]
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tests)
    assert printed.split() == ["7", "False", "False", "True", "False"]
