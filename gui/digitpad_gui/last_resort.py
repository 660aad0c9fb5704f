"""A message for when there is no window, and perhaps no terminal, no Qt and no core either."""

import ctypes
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

TITLE = "Digitpad"
IN_FRONT = 0x10000  # MB_SETFOREGROUND
# Each takes the text as its last argument, and shows it as it is.
DIALOGS = (
    ("osascript", "-e", "on run argv", "-e", "display alert (item 1 of argv)", "-e", "end run"),
    ("zenity", "--error", "--no-markup", "--title", TITLE, "--text"),
    ("kdialog", "--title", TITLE, "--error"),
    ("xmessage", "-center", "-title", TITLE),
)


def tell(text: str) -> None:
    """Print it, and show it in a box of the system's own unless a terminal has shown it."""
    if sys.stderr:
        print(text, file=sys.stderr, flush=True)
    if sys.platform == "win32":
        if not sys.__stderr__ or Path(sys.executable).stem.lower() == "pythonw":
            ctypes.windll.user32.MessageBoxW(None, text, TITLE, IN_FRONT)
    elif not (sys.stderr and sys.stderr.isatty()):
        dialog = next((each for each in DIALOGS if shutil.which(each[0])), None)
        with suppress(OSError):
            if dialog:  # it outlives this program, so a script that started us is not held up
                silent = subprocess.DEVNULL
                subprocess.Popen([*dialog, text], stdin=silent, stdout=silent, stderr=silent)
