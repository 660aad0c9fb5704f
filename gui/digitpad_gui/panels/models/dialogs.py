"""What the user does with models: the questions to ask, and who does the work."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from digitpad.base.destinations import FileKind
from digitpad.base.language import tr
from digitpad.model.modelfile import MODEL, Model, save_model
from digitpad.model.onnx_export import ONNX, export_onnx
from digitpad.store.library import Entry
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE, ask, choose_destination

LONGEST_STEM = 60  # characters; in any script that stays within a file system's 255 bytes


def is_own(entry: Entry | None) -> bool:
    return entry is not None and not entry.is_built_in


def ask_to_rename(parent: QWidget, library: LibraryState, entry: Entry) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(tr("Rename the model"))
    dialog.setAttribute(DELETE_ON_CLOSE)
    dialog.setLabelText(tr("New name:"))
    dialog.setTextValue(entry.name)
    dialog.resize(380, 0)
    dialog.textValueSelected.connect(lambda name: library.rename(entry.id, name))
    dialog.open()


def ask_to_delete(parent: QWidget, library: LibraryState, entries: list[Entry]) -> None:
    question = tr("Delete “{name}”?", name=entries[0].name)
    if len(entries) > 1:
        question = tr("Delete these {count} models?", count=len(entries))
    question += "\n\n" + tr("This cannot be undone. Your samples are kept.")
    ids = [entry.id for entry in entries]
    ask(parent, tr("Delete"), question, {tr("Delete"): partial(library.delete, ids)})


def ask_to_save(parent: QWidget, in_use: ModelInUse, saver: Saver) -> None:
    _ask_to_write(parent, in_use, saver, tr("Save a copy of the model"), MODEL, save_model)


def ask_to_export(parent: QWidget, in_use: ModelInUse, saver: Saver) -> None:
    _ask_to_write(parent, in_use, saver, tr("Export the model as ONNX"), ONNX, export_onnx)


def _ask_to_write(
    parent: QWidget,
    in_use: ModelInUse,
    saver: Saver,
    title: str,
    kind: FileKind,
    write: Callable[[Model, Path], object],
) -> None:
    model = in_use.recognizer.model  # the one in use now, even if a run ends behind the dialog
    stem = "-".join(re.findall(r"\w+", model.card.name))[:LONGEST_STEM] or "model"
    choose_destination(
        parent,
        title,
        stem + kind.suffix,
        lambda path: saver.save(path, kind, partial(write, model)),
    )
