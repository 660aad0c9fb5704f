"""What the user does with models: the questions to ask, and who does the work."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from digitpad.model.modelfile import MODEL_SUFFIX, Model, save_model
from digitpad.model.onnx_export import export_onnx
from digitpad.store.library import BUILT_IN, Entry
from digitpad_gui.session import Session
from digitpad_gui.widgets.choosers import choose_destination
from digitpad_gui.workers import Task

DELETE_ON_CLOSE = Qt.WidgetAttribute.WA_DeleteOnClose
LONGEST_STEM = 60  # characters; in any script that stays within a file system's 255 bytes


def is_own(entry: Entry | None) -> bool:
    return entry is not None and entry.id != BUILT_IN


def ask_to_rename(parent: QWidget, session: Session, entry: Entry) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Rename the model")
    dialog.setAttribute(DELETE_ON_CLOSE)
    dialog.setLabelText("New name:")
    dialog.setTextValue(entry.name)
    dialog.resize(380, 0)
    dialog.textValueSelected.connect(lambda name: session.shelf.rename(entry.id, name))
    dialog.open()


def ask_to_delete(parent: QWidget, session: Session, entries: list[Entry]) -> None:
    what = f"“{entries[0].name}”" if len(entries) == 1 else f"these {len(entries)} models"
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Delete")
    box.setAttribute(DELETE_ON_CLOSE)
    box.setText(f"Delete {what}?\n\nThis cannot be undone. Your samples are kept.")
    delete = box.addButton("Delete", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    delete.clicked.connect(lambda: session.shelf.delete([entry.id for entry in entries]))
    box.open()


def ask_to_save(parent: QWidget, session: Session) -> None:
    _ask_to_write(parent, session, "Save a copy of the model", MODEL_SUFFIX, save_model)


def ask_to_export(parent: QWidget, session: Session) -> None:
    _ask_to_write(parent, session, "Export the model as ONNX", ".onnx", export_onnx)


def _ask_to_write(
    parent: QWidget, session: Session, title: str, suffix: str, write: Callable[[Model, Path], None]
) -> None:
    assert session.recognizer
    model = session.recognizer.model  # the one in use now, even if a run ends behind the dialog

    def start(path: Path) -> None:
        task = Task(lambda: write(model, path))
        task.finished.connect(lambda: session.notify(f"Saved {path}"))
        task.failed.connect(session.complain)
        session.start(task)

    stem = "-".join(re.findall(r"\w+", model.card.name))[:LONGEST_STEM] or "model"
    choose_destination(parent, title, stem + suffix, start)
