"""Writes the files that the user asks for, off the GUI thread, and never over an input."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.base.destinations import FileKind, check_destination
from digitpad.base.language import tr
from digitpad.ink.folders import list_files
from digitpad_gui.base.tasks import Tasks


class Saver(QObject):
    said = Signal(str)  # news for the user

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._inputs: dict[object, list[Path]] = {}

    def protect(self, reader: object, paths: list[Path]) -> None:
        """These files and folders are now the ones that `reader` works from."""
        self._inputs[reader] = paths

    def save(self, path: Path, kind: FileKind, write: Callable[[Path], object]) -> None:
        inputs = [each for paths in self._inputs.values() for each in paths]

        def work() -> None:
            files = (file for file in list_files(inputs) if isinstance(file, Path))
            check_destination(path, kind, files)
            write(path)

        self._tasks.start(work).finished.connect(
            lambda: self.said.emit(tr("Saved {path}", path=path))
        )
