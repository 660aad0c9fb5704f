"""An entry with our icon in the system's menu, which opens the window of this installation."""

import io
import plistlib
import re
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs
from PIL import Image

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import exists, write_atomically
from digitpad.base.language import tr
from digitpad_assets import ICON, WINDOWS_ICON

NAME = "Digitpad"
APP_ID = "org.digitpad.Digitpad"  # by which Windows and macOS tie the window to its launcher
ARGUMENTS = ("-P", "-m", "digitpad_gui")  # -P keeps the working folder's modules out
FILE_NAMES = {"win32": f"{NAME}.lnk", "darwin": f"{NAME}.app"}
DESKTOP_ID = "digitpad"  # the same on Linux


def launcher_path(system: str = sys.platform) -> Path:
    return platformdirs.user_applications_path() / FILE_NAMES.get(system, f"{DESKTOP_ID}.desktop")


def add_launcher(system: str = sys.platform) -> Path:
    """It replaces an earlier one, which may lead to another installation."""
    path, python = launcher_path(system), Path(sys.executable)
    with file_errors(tr("cannot write {path}", path=path)):
        path.parent.mkdir(parents=True, exist_ok=True)
        if system == "win32":
            from digitpad.base.shortcut import write_shortcut

            program = python.with_name("pythonw.exe")  # which opens no console
            write_shortcut(path, program, " ".join(ARGUMENTS), WINDOWS_ICON, _summary(), APP_ID)
        elif system == "darwin":
            _write_bundle(path, python)
        else:
            write_atomically(path, desktop_entry(python).encode(errors="surrogateescape"))
    return path


def remove_launcher(system: str = sys.platform) -> Path | None:
    """Gives where it was, if there was one."""
    if not exists(path := launcher_path(system)):
        return None
    with file_errors(tr("cannot delete {path}", path=path)):
        if system == "darwin":
            _check_bundle(path)
            shutil.rmtree(path)
        else:
            path.unlink()
    return path


def desktop_entry(python: Path) -> str:
    """As freedesktop.org specifies it, for GNOME, KDE and the rest."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(python)).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": NAME,
        "Comment": _summary(),
        # GNOME looks for the program before it turns %% back into %, so `env` stands first.
        "Exec": f'{"env " if "%" in quoted else ""}"{quoted}" {" ".join(ARGUMENTS)} %F',
        "TryExec": str(python),  # so that the entry goes from the menu if Digitpad is deleted
        "Icon": str(ICON),
        "Categories": "Education;ArtificialIntelligence;",
        "StartupWMClass": NAME,
    }
    escapes = str.maketrans({"\\": "\\\\", "\n": "\\n"})
    lines = [f"{key}={value.translate(escapes)}\n" for key, value in fields.items()]
    return "[Desktop Entry]\n" + "".join(lines)


def _write_bundle(path: Path, python: Path) -> None:
    _check_bundle(path)
    contents, icon = path / "Contents", io.BytesIO()
    with Image.open(WINDOWS_ICON) as largest:
        largest.save(icon, "ICNS")
    information = {
        "CFBundleName": NAME,
        "CFBundleIdentifier": APP_ID,
        "CFBundleExecutable": NAME,
        "CFBundleIconFile": f"{NAME}.icns",
        "CFBundlePackageType": "APPL",
        "LSArchitecturePriority": ["arm64"],  # or macOS asks for Rosetta to run a script
        "NSHighResolutionCapable": True,
    }
    script = f'#!/bin/sh\nexec {shlex.join([str(python), *ARGUMENTS])} "$@"\n'
    for file, content in {
        contents / "Info.plist": plistlib.dumps(information),
        contents / "Resources" / f"{NAME}.icns": icon.getvalue(),
        contents / "MacOS" / NAME: script.encode(),
    }.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content)
    (contents / "MacOS" / NAME).chmod(0o755)


def _check_bundle(path: Path) -> None:
    """A bundle is a whole program, so another maker's of the same name must be left alone."""
    information = path / "Contents" / "Info.plist"
    if exists(information) and APP_ID.encode() not in information.read_bytes():
        raise DigitpadError(tr("{path} is another program, and is left as it is", path=path))


def _summary() -> str:
    return tr("Draw a digit and watch a neural network read it.")
