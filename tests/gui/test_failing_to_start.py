"""A launcher gives the program no terminal, so its message must come up in a box."""

import os
import subprocess
import sys
import time

import pytest

from driver import PATIENCE

PROGRAM = sys.executable, "-m", "digitpad_gui"


@pytest.mark.parametrize("library", ["PySide6", "numpy"])
def test_a_library_that_cannot_load_is_named_in_a_box(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise ImportError('libEGL.so.1 is not there')")
    shown, dialog = tmp_path / "shown", tmp_path / "zenity"
    dialog.write_text(f'#!/bin/sh\necho "$@" > "{shown}"\n')
    dialog.chmod(0o755)
    environment = os.environ | ({} if sys.platform == "win32" else {"PATH": str(tmp_path)})
    done = subprocess.run(PROGRAM, cwd=tmp_path, env=environment, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("Digitpad cannot start")
    assert "libEGL.so.1 is not there" in line
    deadline = time.monotonic() + PATIENCE
    while sys.platform != "win32" and not (shown.exists() and line in shown.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(("option", "words"), [("--help", "FILE"), ("--nope", "unrecognized")])
def test_without_a_console_help_and_wrong_usage_come_up_in_a_box(monkeypatch, option, words):
    from digitpad_gui import app

    shown = []
    monkeypatch.setattr(app, "tell", shown.append)
    with monkeypatch.context() as pythonw, pytest.raises(SystemExit):
        pythonw.setattr(sys, "stdout", None)
        pythonw.setattr(sys, "stderr", None)
        app.main([option])
    [text] = shown
    assert "digitpad-gui" in text and words in text
