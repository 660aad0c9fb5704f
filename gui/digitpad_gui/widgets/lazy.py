"""A place for a widget that is slow to import, which costs nothing until it is first seen."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.base.language import tr
from digitpad_gui.base.late_imports import finish_loading_qt
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.widgets import controls


class LazyWidget(QStackedWidget):
    def __init__(self, make: Callable[[], QWidget], plots_by: Tasks | None = None) -> None:
        """For a widget that plots, a task of `plots_by` imports pyqtgraph before `make` runs."""
        super().__init__()
        self._make, self._tasks = make, plots_by
        self._is_loading = False
        self.contents: QWidget | None = None
        waiting = controls.caption(tr("Loading…"), wrap=False)
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(waiting)

    def showEvent(self, event: QShowEvent) -> None:
        if not (self._tasks or self.contents):
            self._build()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Loading starts only now, so that it cannot hold up the window's first picture."""
        if self._tasks and not self._is_loading:
            self._is_loading = True
            QTimer.singleShot(0, self, partial(self._load, self._tasks, finish_loading_qt()))

    def _load(self, tasks: Tasks, steps: Iterator[None]) -> None:
        for _ in steps:
            QTimer.singleShot(1, self, partial(self._load, tasks, steps))
            return
        tasks.start(partial(import_module, "pyqtgraph")).finished.connect(self._build)

    def _build(self) -> None:
        self.contents = self._make()
        self.setCurrentIndex(self.addWidget(self.contents))
