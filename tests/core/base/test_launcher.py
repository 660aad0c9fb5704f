import configparser
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from PIL import Image

from digitpad import DigitpadError
from digitpad.base.launcher import add_launcher, launcher_path, remove_launcher
from digitpad_assets import WINDOWS_ICON

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")


@pytest.fixture(autouse=True)
def menu(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_applications_path", lambda: tmp_path / "menu")
    return tmp_path / "menu"


@pytest.fixture
def odd_python(tmp_path, monkeypatch):
    """A program that prints its arguments, in a folder whose name needs every kind of quoting."""
    python = tmp_path / '张三\'s "100%" $HOME `x` \\' / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))


def test_the_command_adds_the_launcher_and_removes_it(digitpad, menu):
    for _ in "new", "again":
        assert digitpad("launcher")[:2] == (
            0,
            f"Digitpad is now in your system's menu: {launcher_path()}\n",
        )
    assert list(menu.iterdir()) == [launcher_path()]
    assert "Removed" in digitpad("launcher", "--remove")[1] and not list(menu.iterdir())
    assert digitpad("launcher", "--remove")[:2] == (0, "Digitpad is not in your system's menu.\n")


def test_the_desktop_entry_has_our_icon_and_this_python():
    entries = configparser.RawConfigParser()
    entries.read(add_launcher("linux"), "utf-8")
    entry = {key: value.replace("\\\\", "\\") for key, value in entries["Desktop Entry"].items()}
    assert "<svg" in Path(entry["icon"]).read_text() and entry["tryexec"] == sys.executable
    assert entry["exec"].endswith('" -P -m digitpad_gui %F')


@posix_only
@pytest.mark.skipif(not shutil.which("gio"), reason="needs GNOME's gio")
def test_gnome_starts_the_desktop_entry_whatever_the_folders_name(odd_python):
    printed = subprocess.check_output(["gio", "launch", add_launcher("linux")], text=True)
    assert printed == "-P -m digitpad_gui\n"


@posix_only
def test_the_mac_bundle_starts_the_window_whatever_the_folders_name(odd_python):
    contents = add_launcher("darwin") / "Contents"
    information = plistlib.loads((contents / "Info.plist").read_bytes())
    program = contents / "MacOS" / information["CFBundleExecutable"]
    assert subprocess.check_output([program, "a b"], text=True) == "-P -m digitpad_gui a b\n"
    with Image.open(contents / "Resources" / information["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    assert remove_launcher("darwin") and not contents.parent.exists()


@pytest.mark.parametrize("change", [add_launcher, remove_launcher])
def test_another_makers_bundle_of_the_same_name_is_left_alone(change):
    information = launcher_path("darwin") / "Contents" / "Info.plist"
    information.parent.mkdir(parents=True)
    information.write_bytes(theirs := plistlib.dumps({"CFBundleIdentifier": "com.example.pad"}))
    with pytest.raises(DigitpadError, match="another program"):
        change("darwin")
    assert information.read_bytes() == theirs


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' shell")
def test_the_shortcut_names_pythonw_and_our_icon():
    content = add_launcher().read_bytes()
    assert b"pythonw.exe" in content
    for text in "-P -m digitpad_gui", str(WINDOWS_ICON):
        assert text.encode("utf-16-le") in content
