"""All the models in a table, to choose, rename and delete them without first making them active."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from digitpad.store.library import Entry
from digitpad_gui import theme
from digitpad_gui.model_files import DELETE_ON_CLOSE, ask_to_delete, ask_to_rename, is_own
from digitpad_gui.session import Session
from digitpad_gui.widgets.numbers import percent
from digitpad_gui.widgets.pages import STRETCH, column, row

ID = Qt.ItemDataRole.UserRole


def model_tip(entry: Entry) -> str:
    card = entry.card
    story = f"{percent(card.accuracy)} right on {card.test_set}" if card else entry.problem
    return theme.plain_tooltip(f"{entry.name}\n{story}")


class LibraryDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.setAttribute(DELETE_ON_CLOSE)
        self._session = session
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName("Models")
        self.table.setHeaderLabels(["Model", "Accuracy", "Made"])
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(2, self.fontMetrics().horizontalAdvance("0000-00-00 00:00") + 20)
        self.use = theme.button("&Use", "Read the pad with this model", self._use)
        self.rename = theme.button("&Rename…", "Give this model another name", self._rename)
        self.delete = theme.button("&Delete…", "Delete the selected models", self._delete)
        close = theme.button("Close", "", self.close)
        column(
            self,
            theme.caption("Every finished run is kept here. The model in use is in bold."),
            self.table,
            row(self.use, self.rename, self.delete, STRETCH, close),
            margin=theme.MARGIN,
        )
        self.resize(620, 420)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.itemActivated.connect(self.use.click)
        session.library_changed.connect(self._show_entries)
        self._show_entries()
        for item in self.table.findItems(
            session.entry.name if session.entry else "", Qt.MatchFlag.MatchExactly
        ):
            self.table.setCurrentItem(item)

    def _selected(self) -> list[Entry]:
        ids = {item.data(0, ID) for item in self.table.selectedItems()}
        return [entry for entry in self._session.entries if entry.id in ids]

    def _show_entries(self) -> None:
        selected = {entry.id for entry in self._selected()}
        place = self.table.verticalScrollBar().value()
        self.table.clear()
        for entry in self._session.newest_first:
            card = entry.card
            facts = [percent(card.accuracy), card.created[:16].replace("T", " ")] if card else []
            item = QTreeWidgetItem(self.table, [entry.name, *facts])
            item.setData(0, ID, entry.id)
            item.setToolTip(0, model_tip(entry))
            item.setFont(0, theme.font(bold=entry.id == self._session.model_id))
            item.setSelected(entry.id in selected)
        self.table.doItemsLayout()
        self.table.verticalScrollBar().setValue(place)
        self._enable()

    def _enable(self) -> None:
        selected = self._selected()
        is_one_good = len(selected) == 1 and selected[0].card is not None
        self.use.setEnabled(is_one_good)
        self.rename.setEnabled(is_one_good and is_own(selected[0]))
        self.delete.setEnabled(any(map(is_own, selected)))

    def _use(self) -> None:
        self._session.shelf.choose(self._selected()[0].id)

    def _rename(self) -> None:
        ask_to_rename(self, self._session, self._selected()[0])

    def _delete(self) -> None:
        ask_to_delete(self, self._session, list(filter(is_own, self._selected())))
