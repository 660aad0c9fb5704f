"""Dialogs that ask for a file, a folder or a yes.

Each belongs to the window, never to a panel, whose style and whose being disabled it would share.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from digitpad.base.language import tr

DELETE_ON_CLOSE = Qt.WidgetAttribute.WA_DeleteOnClose


def file_filters(name: str, suffixes: Iterable[str]) -> str:
    """For a dialog that opens files of one kind, or else any."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{name} ({patterns});;{tr('All files')} (*)"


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
            question = tr("“{name}” is there already. Replace it?", name=path.name)
            ask(parent, title, question, {tr("Replace"): partial(then, path)})
        else:
            then(path)

    filters = f"{tr('{kind} files', kind=suffix[1:].upper())} (*{suffix})"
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
    # GNOME's dialog minds the case, and cameras name their files IMG_0001.JPG.
    filters = re.sub(r"\*\.[^ )]+", lambda pattern: f"{pattern[0]} {pattern[0].upper()}", filters)
    dialog = QFileDialog(parent.window(), title, folder, filters)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    # Qt's own translations lack these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))
    dialog.setFileMode(mode)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
