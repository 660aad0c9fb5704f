"""The button that chooses what a run learns from."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad.base.language import tr
from digitpad_gui.widgets.choosers import choose_folder, choose_ink_file
from digitpad_gui.widgets.controls import menu_button
from digitpad_gui.widgets.layout import column, row

LONGEST_NAME = 18  # characters of a data set's name on its button


class DataRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source: Path | None = None  # MNIST, if there is none
        title = tr("Train on labelled digits")
        self.button = menu_button(
            "MNIST",
            tr("The digits to learn from"),
            {
                "&MNIST": lambda: self.set_source(None),
                tr("An &ink file…"): lambda: choose_ink_file(self, title, self.set_source),
                tr("A &folder per label, or of IDX files…"): lambda: choose_folder(
                    self, title, self.set_source
                ),
            },
        )
        self.button.setAccessibleName(tr("Data to train on"))
        column(self, row(tr("Data"), self.button))

    def set_source(self, source: Path | None) -> None:
        self.source = source
        name = source.name if source else "MNIST"
        short = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        self.button.setText(short.replace("&", "&&"))  # one would mark a shortcut key
        self.changed.emit()
