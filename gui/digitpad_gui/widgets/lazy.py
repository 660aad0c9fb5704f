"""A place for a widget that is slow to import, which costs nothing until it is first seen."""

from functools import cache
from importlib import import_module
from inspect import getmembers
from pkgutil import resolve_name

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad_gui import theme
from digitpad_gui.session import Session
from digitpad_gui.workers import Task


@cache
def finish_loading_qt() -> None:
    """PySide makes each class at its first use, and importing pyqtgraph uses them all.

    If a worker does that, the GUI thread can meet a half-made class, and the process crashes.
    """
    for name in "QtCore", "QtGui", "QtWidgets":
        getmembers(import_module(f"PySide6.{name}"))
    for name in "QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest":  # the rest that it imports
        import_module(f"PySide6.{name}")


class Lazy(QStackedWidget):
    def __init__(self, session: Session, name: str, argument: object) -> None:
        """The widget will be `name(argument)`, where `name` is like "package.module:Class"."""
        super().__init__()
        self._session, self._name, self._argument = session, name, argument
        self._is_asked_for = False
        self.contents: QWidget | None = None
        waiting = theme.caption("Loading…", wrap=False)
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(waiting)

    def build(self) -> QWidget:
        if self.contents is None:
            self.contents = resolve_name(self._name)(self._argument)
            self.setCurrentIndex(self.addWidget(self.contents))
        return self.contents

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_asked_for:
            self._is_asked_for = True
            self._session.when_ready(self._import)  # the first answer must not wait behind this

    def _import(self) -> None:
        finish_loading_qt()
        module = self._name.partition(":")[0]
        task = Task(lambda: import_module(module))
        task.finished.connect(self.build)
        task.failed.connect(self._session.complain)
        self._session.start(task)
