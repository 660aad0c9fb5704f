"""What belongs to the whole process: the display, signals, stray errors and garbage."""

import ctypes
import gc
import logging
import os
import signal
import sys
from types import TracebackType

from PySide6.QtCore import Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from digitpad.base.language import tr, tr_later
from digitpad.base.launcher import APP_ID, DESKTOP_ID, launcher_path
from digitpad_assets import ICON
from digitpad_gui.base.tasks import describe_bug
from digitpad_gui.last_resort import tell
from digitpad_gui.state.ink import InkState
from digitpad_gui.state.notices import Notices

NO_DISPLAY = tr_later(
    """digitpad-gui: cannot open a window: {cause}
These commands need no display:
  digitpad train       train a model (the same as python train_cli.py)
  digitpad read PATH   read pictures, folders and ink files
  digitpad --help      list the rest"""
)
# Reading a stroke gives up the interpreter's lock dozens of times, and by default a busy worker
# keeps it for 5 ms each time.
SWITCH_SECONDS = 0.0002
SIGNAL_MS = 200  # Python handles Ctrl-C only when Qt calls into it
SWEEP_MS = 5000
LIBRARY_MODULES = 50  # so many new modules between two sweeps are a library being imported


def run_until_closed(app: QApplication) -> int:
    """Give the exit status. Ctrl-C and a request to terminate close the window in good order."""
    received: list[int] = []

    def on_signal(number: int, frame: object) -> None:
        received.append(number)
        QTimer.singleShot(0, app.quit)  # the handler may have cut into the middle of anything

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, on_signal)
    pulse = QTimer(app, interval=SIGNAL_MS)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    app.exec()
    return 128 + received[0] if received else 0


def make_application() -> QApplication:
    """Qt aborts where it finds no display, so its last words are caught and improved on."""
    warnings: list[str] = []

    def on_message(kind: QtMsgType, context: object, text: str) -> None:
        warnings.append(text)
        if kind == QtMsgType.QtFatalMsg:
            cause = warnings[0].strip()
            tell(tr(NO_DISPLAY, cause=cause))
            os._exit(1)

    # So that the task bar shows our icon and not Python's, and ties the window to its launcher.
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(APP_ID)
    elif launcher_path().exists():  # Qt complains of a name that no launcher has
        QApplication.setDesktopFileName(DESKTOP_ID)
    qInstallMessageHandler(on_message)
    app = QApplication(["digitpad"])
    qInstallMessageHandler(None)
    app.setApplicationName("Digitpad")
    app.setWindowIcon(QIcon(str(ICON)))
    # Otherwise Qt drops moves while the GUI thread is busy, and a curve comes out with corners.
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    sys.setswitchinterval(SWITCH_SECONDS)
    return app


def show_stray_errors(notices: Notices) -> None:
    def show(kind: type, error: BaseException, traceback: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Uncaught error", exc_info=error)
        QTimer.singleShot(0, notices, lambda: notices.complain(describe_bug(error)))

    sys.excepthook = show


def sweep_on_gui_thread(ink: InkState) -> None:
    """Python collects garbage on any thread, and freeing Qt's objects on a worker crashes."""
    modules = 0

    def sweep() -> None:
        nonlocal modules
        if len(sys.modules) > modules + LIBRARY_MODULES:
            # A library's many objects live for ever, and looking through them freezes the window.
            gc.freeze()
        elif not ink.is_writing:
            gc.collect()
        modules = len(sys.modules)

    gc.disable()
    timer = QTimer(ink, interval=SWEEP_MS)
    timer.timeout.connect(sweep)
    timer.start()
