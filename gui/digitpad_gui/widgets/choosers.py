"""Dialogs that ask for a file, a folder or a yes.

Each belongs to the window, never to a panel, whose style and whose being disabled it would share.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from digitpad.ink.inkfile import INK_SUFFIXES

INK_FILES = f"Ink files ({' '.join(f'*{suffix}' for suffix in INK_SUFFIXES)});;All files (*)"
DELETE_ON_CLOSE = Qt.WidgetAttribute.WA_DeleteOnClose


def choose_ink_file(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.ExistingFile, INK_FILES)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def choose_files(
    parent: QWidget, title: str, filters: str, folder: str, then: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.ExistingFiles, filters, folder)
    dialog.filesSelected.connect(lambda names: then(list(map(Path, names))))
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def choose_destination(
    parent: QWidget, title: str, name: str, then: Callable[[Path], object]
) -> None:
    """`name` is the file name on offer, and its suffix is added to any name that lacks it.

    A desktop's own dialog would ask about replacing the name as typed, so this asks instead.
    """
    suffix = Path(name).suffix

    def confirm(typed: str) -> None:
        path = Path(typed if typed.lower().endswith(suffix) else typed + suffix)
        if path.exists():
            question = f"“{path.name}” is there already. Replace it?"
            ask(parent, title, question, {"Replace": partial(then, path)})
        else:
            then(path)

    filters = f"{suffix[1:].upper()} files (*{suffix})"
    dialog = _file_dialog(parent, title, QFileDialog.FileMode.AnyFile, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(name)
    # Queued, so that the question opens once this dialog has closed.
    dialog.fileSelected.connect(lambda typed: QTimer.singleShot(0, parent, partial(confirm, typed)))
    dialog.open()


def ask(parent: QWidget, title: str, text: str, answers: dict[str, Callable[[], object]]) -> None:
    """Ask before something is destroyed. Enter and Esc both cancel."""
    box = QMessageBox(parent.window(), textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setAttribute(DELETE_ON_CLOSE)
    box.setText(text)
    for answer, action in answers.items():
        button = box.addButton(answer, QMessageBox.ButtonRole.DestructiveRole)
        button.clicked.connect(lambda *_, action=action: action())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def _file_dialog(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, filters: str = "", folder: str = ""
) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, folder, filters)
    dialog.setFileMode(mode)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
