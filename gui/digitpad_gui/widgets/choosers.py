"""Dialogs that ask for a file or a folder."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

INK_FILES = "Ink files (*.jsonl)"


def choose_ink_file(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _open(QFileDialog(parent, title, filter=INK_FILES), QFileDialog.FileMode.ExistingFile, then)


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _open(QFileDialog(parent, title), QFileDialog.FileMode.Directory, then)


def choose_destination(
    parent: QWidget, title: str, name: str, then: Callable[[Path], object]
) -> None:
    """`name` is the file name on offer, and its suffix is added to one that lacks any."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, filter=f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    _open(dialog, QFileDialog.FileMode.AnyFile, then)


def _open(dialog: QFileDialog, mode: QFileDialog.FileMode, then: Callable[[Path], object]) -> None:
    dialog.setFileMode(mode)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
