"""A table to type in, and a model for tables that change under the user."""

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from digitpad_gui.widgets.controls import claims_key

type Index = QModelIndex | QPersistentModelIndex

ROOT = QModelIndex()
ROW_HEIGHT = 1.85  # lines of text


class SizedModel(QAbstractTableModel):
    """It is never reset, so its views keep their selection, their place and their editor."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = self._columns = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def resize(self, rows: int, columns: int) -> None:
        """Grow or shrink at the far ends, and have every cell shown anew."""
        if rows != self._rows:
            grows = rows > self._rows
            begin = self.beginInsertRows if grows else self.beginRemoveRows
            begin(ROOT, min(rows, self._rows), max(rows, self._rows) - 1)
            self._rows = rows
            (self.endInsertRows if grows else self.endRemoveRows)()
        if columns != self._columns:
            grows = columns > self._columns
            begin = self.beginInsertColumns if grows else self.beginRemoveColumns
            begin(ROOT, min(columns, self._columns), max(columns, self._columns) - 1)
            self._columns = columns
            (self.endInsertColumns if grows else self.endRemoveColumns)()
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))


class EditableTable(QTableView):
    """Typing replaces a cell and F2 edits it, as in a spreadsheet. Tab leaves the table."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * self.fontMetrics().height()))

    @property
    def is_editing(self) -> bool:
        return self.state() == self.State.EditingState

    def event(self, event: QEvent) -> bool:
        return claims_key(event, Qt.Key.Key_F2) or super().event(event)

    def keyboardSearch(self, search: str) -> None:
        """A key that cannot be typed into a cell does not move the selection either."""
