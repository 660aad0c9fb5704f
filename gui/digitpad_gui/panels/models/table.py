"""All the models in a table, to choose, rename and delete them without first making them active."""

from PySide6.QtWidgets import QDialog, QHeaderView, QTreeView, QWidget

from digitpad.base.language import tr
from digitpad.store.library import Entry
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.panels.models.dialogs import ask_to_delete, ask_to_rename, is_own
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model_list import MADE, NAME, RECIPE, SUMMARY, TIME
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE
from digitpad_gui.widgets.layout import STRETCH, column, row


class LibraryDialog(QDialog):
    def __init__(self, parent: QWidget, library: LibraryState) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Models"))
        self.setAttribute(DELETE_ON_CLOSE)
        self._library = library
        self.table = QTreeView()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName(tr("Models"))
        self.table.setModel(library.rows)
        for hidden in RECIPE, TIME, SUMMARY:
            self.table.hideColumn(hidden)
        self.table.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(
            MADE, self.fontMetrics().horizontalAdvance("0000-00-00 00:00") + 20
        )
        self.use = controls.button(tr("&Use"), tr("Read the pad with this model"), self._use)
        self.rename = controls.button(
            tr("&Rename…"), tr("Give this model another name"), self._rename
        )
        self.delete = controls.button(
            tr("&Delete…"), tr("Delete the selected models"), self._delete
        )
        close = controls.button(tr("Close"), "", self.close)
        column(
            self,
            controls.caption(tr("Every finished run is kept here. The model in use is in bold.")),
            self.table,
            row(self.use, self.rename, self.delete, STRETCH, close),
            margin=MARGIN,
        )
        self.resize(620, 420)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.activated.connect(self.use.click)
        library.changed.connect(self._enable)
        if entry := library.entry_in_use:
            self.table.setCurrentIndex(library.rows.index(library.rows.row_of(entry.id), NAME))
        self._enable()

    def _selected(self) -> list[Entry]:
        rows = sorted({index.row() for index in self.table.selectionModel().selectedIndexes()})
        return list(map(self._library.rows.entry, rows))

    def _enable(self) -> None:
        selected = self._selected()
        is_one_good = len(selected) == 1 and selected[0].card is not None
        self.use.setEnabled(is_one_good)
        self.rename.setEnabled(is_one_good and is_own(selected[0]))
        self.delete.setEnabled(any(map(is_own, selected)))

    def _use(self) -> None:
        self._library.choose(self._selected()[0].id)

    def _rename(self) -> None:
        ask_to_rename(self, self._library, self._selected()[0])

    def _delete(self) -> None:
        ask_to_delete(self, self._library, list(filter(is_own, self._selected())))
