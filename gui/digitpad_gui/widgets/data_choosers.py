"""The ways of pointing at a data set, and of naming classes, which several tabs offer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QPlainTextEdit, QWidget

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, trn
from digitpad.data.array_file import ARRAY_SUFFIXES
from digitpad.data.csv_file import CSV_SUFFIXES
from digitpad.data.named_sets import NAMED_SETS
from digitpad.data.sources import DataSource
from digitpad.ink.inkfile import INK_SUFFIXES
from digitpad.model.class_names import Names, parse_names
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.base.text import as_sentence
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE, choose_files, choose_folder, file_filters
from digitpad_gui.widgets.layout import column

_SUFFIXES = (*INK_SUFFIXES, *CSV_SUFFIXES, *ARRAY_SUFFIXES, ".gz", "-ubyte")


def literal(text: str) -> str:
    """For a button or a menu, where one & would mark a shortcut key."""
    return text.replace("&", "&&")


def choose_data_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    filters = file_filters(tr("Ink, CSV, NumPy and IDX files"), _SUFFIXES)
    choose_files(parent, title, filters, "", then)


def add_data_actions(
    menu: QMenu, parent: QWidget, title: str, then: Callable[[DataSource], object]
) -> None:
    """A file, a folder, and the named sets."""

    def take(paths: list[Path]) -> None:
        """Files that are chosen together, such as train.csv and test.csv, mean their folder."""
        then(DataSource(paths[0] if len(paths) == 1 else paths[0].parent))

    menu.addAction(
        tr("An &ink file, CSV, .npz or IDX…"), lambda: choose_data_files(parent, title, take)
    )
    menu.addAction(
        tr("A &folder…"), lambda: choose_folder(parent, title, lambda path: take([path]))
    )
    named = menu.addMenu(tr("A well-&known set"))
    for key, each in NAMED_SETS.items():
        named.addAction(each.title, partial(then, DataSource(named=key)))


class NamesDialog(QDialog):
    """Asks for the names of classes, and says at once what is wrong with them."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        advice: str,
        names: Names,
        then: Callable[[Names], object],
        parse: Callable[[str], Names] = parse_names,
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(DELETE_ON_CLOSE)
        self._parse = parse
        self.text = QPlainTextEdit(", ".join(names), tabChangesFocus=True)
        self.text.setAccessibleName(tr("The names of the classes"))
        self.text.setPlaceholderText("○, △, □")
        self.status = controls.sentence()
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        self.ok = buttons.button(kinds.Ok)
        advice_label = controls.label(advice, wrap=True)
        column(self, advice_label, self.text, self.status, buttons, margin=MARGIN)
        self.resize(30 * self.fontMetrics().height(), 15 * self.fontMetrics().height())
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(parse(self.text.toPlainText())))
        self.text.textChanged.connect(self._check)
        for key in Qt.Key.Key_Return, Qt.Key.Key_Enter:
            QShortcut(QKeySequence(key), self, self.ok.click)
        self.text.selectAll()
        self._check()

    def _check(self) -> None:
        text = self.text.toPlainText()
        try:
            count = len(self._parse(text))
        except DigitpadError as error:
            self.status.setText(as_sentence(str(error)) if text.strip() else "")
            self.ok.setEnabled(False)
            return
        words = trn("{count} class.", "{count} classes.", count)
        self.status.setText(words if count else tr("The ten digits."))
        self.ok.setEnabled(True)
