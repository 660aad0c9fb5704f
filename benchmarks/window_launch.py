"""Starts the real `digitpad-gui`, draws at once, and prints when things happened, for window.py."""

import json
import sys
import time
from importlib.machinery import SourceFileLoader

times: dict[str, float] = {}
load_module = SourceFileLoader.exec_module


def watch_imports(loader, module):
    """The program imports in its own order, and is only watched."""
    load_module(loader, module)
    if module.__name__ == "digitpad_gui.widgets.bars":
        watch_painting(module.Bars)


def watch_painting(bars_class):
    from PySide6.QtCore import QTimer

    from digitpad_gui.panels.pad.pad import Pad

    paint = bars_class.paintEvent

    def draw(window):
        ink = next(pad for pad in window.findChildren(Pad) if pad.isVisible()).ink
        for point in (60, 60), (200, 60), (120, 240):
            ink.add_point(*point)
        ink.lift_pen()

    def watched(bars, event):
        paint(bars, event)
        if "painted" not in times:
            times["painted"] = time.time()
            QTimer.singleShot(0, lambda: draw(bars.window()))
        elif bars.probabilities and "answered" not in times:
            times["answered"], times["has_torch"] = time.time(), "torch" in sys.modules
            QTimer.singleShot(0, bars.window().close)

    bars_class.paintEvent = watched


if __name__ == "__main__":
    SourceFileLoader.exec_module = watch_imports
    from digitpad_gui.app import main

    main([])
    print(json.dumps(times))
