"""Starts the real `digitpad-gui`, draws at once, and prints when things happened, for window.py."""

import json
import sys
import time
from importlib.machinery import SourceFileLoader

times: dict[str, float] = {}
load_module = SourceFileLoader.exec_module


def watch_imports(loader, module):
    load_module(loader, module)
    if module.__name__ == "torch":
        times["torch"] = time.time()
    elif module.__name__ == "digitpad_gui.widgets.bars":
        watch_painting(module.Bars)


def watch_painting(bars_class):
    from PySide6.QtCore import QTimer

    paint = bars_class.paintEvent

    def draw(window):
        times["painted"], times["torch_came_first"] = time.time(), "torch" in sys.modules
        for point in (60, 60), (200, 60), (120, 240):
            window.pad.drawing.add_point(*point)
        window.pad.drawing.lift_pen()

    def finish(window):
        times["answered"] = time.time()
        window.close()

    def watched(bars, event):
        paint(bars, event)
        if "painting" not in times or bars.probabilities:
            step = finish if bars.probabilities else draw
            times["painting"] = time.time()
            QTimer.singleShot(0, lambda: step(bars.window()))

    bars_class.paintEvent = watched


if __name__ == "__main__":
    SourceFileLoader.exec_module = watch_imports
    from digitpad_gui.app import main

    main([])
    print(json.dumps(times))
