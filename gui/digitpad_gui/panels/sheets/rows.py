"""All the copies of a form at once, a row for each page, as they would be exported."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from digitpad.base.language import joined_sentences, tr
from digitpad.paper.sheets.export import remarks
from digitpad.paper.sheets.layout import Layout
from digitpad.paper.sheets.sheet import Spot
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.base.text import plain_tooltip
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE
from digitpad_gui.widgets.layout import column, row
from digitpad_gui.widgets.tables import EditableTable, Index, SizedModel

Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
FIRST_FIELD = 2  # after the file and the page
WINDOW_SHARE = 0.92


class RowsModel(SizedModel):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        headings, *self._lines = layout.form
        self.names = [str(entry.content) for entry in headings[FIRST_FIELD:-1]]
        self._headings = [tr("File"), tr("Page"), *self.names, tr("To check")]
        self.resize(len(self._lines), len(headings))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        content, flag, _ = self._lines[index.row()][index.column()]
        match role:
            case Role.DisplayRole:
                return "? " * bool(flag) + (content if isinstance(content, str) else f"{content:f}")
            case Role.TextAlignmentRole if 0 < index.column() < len(self._headings) - 1:
                return Align.AlignRight | Align.AlignVCenter
            case Role.BackgroundRole if flag:
                return faded(current_colours().warning, 0.18)
            case Role.FontRole if flag:
                return fonts.font(bold=True)
            case Role.ToolTipRole if flag:
                return plain_tooltip(flag)
            case Role.AccessibleDescriptionRole:
                return flag
        return None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self._headings[section] if way == Qt.Orientation.Horizontal else section + 1


class RowsDialog(QDialog):
    def __init__(self, parent: QWidget, sheets: OpenSheets, layout: Layout) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(tr("All rows"))
        self.setAttribute(DELETE_ON_CLOSE)
        self._sheets, self._model = sheets, RowsModel(layout)
        self.table = table = EditableTable(tr("A row for each page"))
        table.setModel(self._model)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.resizeColumnsToContents()
        header = table.horizontalHeader()
        header.resizeSection(header.count() - 1, header.defaultSectionSize())
        header.setStretchLastSection(True)
        table.setCurrentIndex(self._model.index(sheets.spot.page, FIRST_FIELD))
        table.doubleClicked.connect(self.accept)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        show = buttons.addButton(tr("Show on its page"), QDialogButtonBox.ButtonRole.AcceptRole)
        show.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self._go_to(table.currentIndex()))
        unread = ""
        if sheets.pile and sheets.pile.is_waiting:
            unread = tr("Some pages are not read yet, and are not in it.")
        footer = row(controls.caption(joined_sentences(remarks(layout), unread)), buttons)
        footer.setStretch(0, 1)
        column(self, table, footer, margin=MARGIN)
        self.resize(parent.window().size() * WINDOW_SHARE)

    def _go_to(self, index: QModelIndex) -> None:
        sheets, field = self._sheets, index.column() - FIRST_FIELD
        sheets.go_to_page(index.row())
        if sheets.sheet and sheets.sheet.is_form and 0 <= field < len(self._model.names):
            sheets.go_to(Spot(sheets.spot.page, field, 1))
