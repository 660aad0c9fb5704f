"""The page's values as an editable grid."""

from typing import Any, cast

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QRect,
    Qt,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from digitpad.base.language import tr
from digitpad.paper.sheets.sheet import Sheet, Spot, State, Value
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.panels.sheets.marks import describe, paint_mark
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets.tables import EditableTable, Index, SizedModel

Role, Key, Align = Qt.ItemDataRole, Qt.Key, Qt.AlignmentFlag
TEXT_SCALE = 1.15
PADDING, MARK = 6, 16  # pixels: beside a cell's text, and for the mark of its state
NARROWEST, WIDEST = 54, 190  # pixels, of a column
FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = FIXED | Qt.ItemFlag.ItemIsEditable
_Trigger = EditableTable.EditTrigger
TYPING = _Trigger.AnyKeyPressed | _Trigger.EditKeyPressed | _Trigger.DoubleClicked
_LEFT, _RIGHT = (int(side | Align.AlignVCenter) for side in (Align.AlignLeft, Align.AlignRight))
_ELIDE = Qt.TextElideMode.ElideRight
_CONFIRMS = Key.Key_Return, Key.Key_Enter


class SheetModel(SizedModel):
    """It has a spare row and a spare column to type in, unless it is a form's."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.sheet, spare = sheet, bool(sheet and not sheet.is_form)
        self.resize(*(len(sheet.rows) + spare, sheet.width + spare) if sheet else (0, 0))

    def value(self, index: Index) -> Value | None:
        return self.sheet.at(index.row(), index.column()) if self.sheet else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole):
            return (self.value(index) or Value()).text
        if role == Role.AccessibleDescriptionRole:
            return describe(self.value(index))
        return None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if way == Qt.Orientation.Horizontal and self.sheet and self.sheet.is_form:
            return tr("Value") if section else tr("Field")
        return _letters(section) if way == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_name = self.sheet and self.sheet.is_form and not index.column()
        return FIXED if is_name else EDITABLE


def _letters(column: int) -> str:
    """As spreadsheets name it."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


class Cells(QStyledItemDelegate):
    """Paints a cell, and stores what is typed at the spot where the typing began."""

    def __init__(self, sheets: OpenSheets, model: SheetModel) -> None:
        super().__init__()
        self._sheets, self._model = sheets, model
        self._spot = sheets.spot
        self.editor: QLineEdit | None = None
        self.colours = current_colours()  # the grid renews them for each painting
        self.plain, self.bold = fonts.font(TEXT_SCALE), fonts.font(TEXT_SCALE, bold=True)
        self._metrics = QFontMetrics(self.plain), QFontMetrics(self.bold)
        self.selected: set[tuple[int, int]] = set()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """A page has hundreds of cells, so a plain one makes as few calls to Qt as it can."""
        colours, sheet = self.colours, self._model.sheet
        place, row, column = option.rect, index.row(), index.column()
        value, spot = sheet.at(row, column) if sheet else None, self._sheets.spot
        painter.fillRect(place, colours.paper)
        if value and value.is_doubt:
            painter.fillRect(place, faded(colours.warning, 0.18))
        elif (row, column) in self.selected:
            painter.fillRect(place, faded(colours.accent, 0.14))
        elif value is None:
            painter.fillRect(place, faded(colours.track, 0.6))
        if (
            sheet
            and 0 < row < len(sheet.rows)
            and sheet.rows[row].table != sheet.rows[row - 1].table
        ):
            painter.fillRect(QRect(place.left(), place.top(), place.width(), 2), colours.neutral)
        if value and (value.text or value.reason or value.state is not State.READ):
            self._paint_value(painter, place.adjusted(PADDING, 0, -PADDING, 0), value)
        if (row, column) == spot[1:]:
            has_keys = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(colours.accent if has_keys else colours.neutral, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(place.adjusted(1, 1, -1, -1))

    def _paint_value(self, painter: QPainter, place: QRect, value: Value) -> None:
        colours, is_doubt = self.colours, value.is_doubt
        if is_doubt or value.state is not State.READ:
            painter.save()
            paint_mark(
                painter, QRect(place.left(), place.center().y() - MARK // 2 + 1, MARK, MARK), value
            )
            painter.restore()
            place = place.adjusted(MARK + 2, 0, 0, 0)
        painter.setFont(self.bold if is_doubt else self.plain)
        if value.state is State.TYPED:
            painter.setPen(colours.accent)
        else:
            painter.setPen(colours.muted if value.is_label else colours.text)
        text = self._metrics[is_doubt].elidedText(value.text, _ELIDE, place.width())
        painter.drawText(place, _LEFT if value.is_label else _RIGHT, text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        self._spot = Spot(self._sheets.spot.page, index.row(), index.column())
        self.editor = QLineEdit(parent)
        self.editor.setAccessibleName(tr("The value"))
        self.editor.setFont(self.plain)
        self.editor.setAlignment(Align.AlignRight | Align.AlignVCenter)
        return self.editor

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        if editor is self.editor:
            self.editor = None
        super().destroyEditor(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self._sheets.type(self._spot, editor.text())

    def finish(self) -> None:
        if editor := self.editor:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, self.EndEditHint.NoHint)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and cast(QKeyEvent, event).key() in _CONFIRMS:
            is_typed = self.editor is not None and self.editor.isModified()
            self.finish()
            # A value that was refused is still a doubt, and must not be accepted in its place.
            if not (is_typed and self._sheets.value and self._sheets.value.is_doubt):
                self._sheets.accept()
            return True
        return super().eventFilter(watched, event)


class Grid(EditableTable):
    def __init__(self, sheets: OpenSheets, menu: QMenu) -> None:
        super().__init__(tr("The page's values"))
        self._sheets, self._menu, self._is_following = sheets, menu, False
        self._model = SheetModel()
        self.cells = Cells(sheets, self._model)
        self.setModel(self._model)
        self.setItemDelegate(self.cells)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentChanged.connect(self._on_current)
        self.selectionModel().selectionChanged.connect(self._on_selection)
        sheets.leaving.connect(self.cells.finish)
        sheets.sheet_changed.connect(self._show_sheet)
        sheets.moved.connect(self._follow)
        sheets.busy_changed.connect(self._allow_typing)
        self._show_sheet()

    def type_here(self) -> None:
        self.setFocus()
        self.edit(self.currentIndex())

    def split(self) -> None:
        """While a value is being edited, at the cursor."""
        at = self.cells.editor.cursorPosition() if self.cells.editor else None
        self._sheets.edit(lambda pile, spot: pile.split(spot, at))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A grid that was scrolled while it was narrow would hide its first columns needlessly."""
        super().resizeEvent(event)
        if event.size().width() > event.oldSize().width():
            self.horizontalScrollBar().setValue(0)
            self.scrollTo(self.currentIndex())

    def paintEvent(self, event: QPaintEvent) -> None:
        self.cells.colours = current_colours()
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CONFIRMS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._sheets.go_to_doubt(backwards=True)
        elif event.key() in _CONFIRMS:
            if not event.isAutoRepeat():  # a key that is held would accept doubts unseen
                self._sheets.accept()
        elif event.key() == Key.Key_Backspace:
            self._sheets.clear()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._menu.popup(event.globalPos())

    def _allow_typing(self) -> None:
        """Not while a job is replacing values: the cell might be another by the time it ended."""
        self.setEditTriggers(self.EditTrigger.NoEditTriggers if self._sheets.is_busy else TYPING)

    def _on_current(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self._sheets.go_to(Spot(self._sheets.spot.page, index.row(), index.column()))

    def _on_selection(self) -> None:
        page = self._sheets.spot.page
        self.cells.selected = {(index.row(), index.column()) for index in self.selectedIndexes()}
        self._sheets.selection = sorted(Spot(page, *cell) for cell in self.cells.selected)

    def _show_sheet(self) -> None:
        sheet, self._is_following = self._sheets.sheet, True
        self._model.show_sheet(sheet)
        self._is_following = False
        metrics = QFontMetrics(self.cells.bold)
        widths = [0] * self._model.columnCount()
        for _, column, value in sheet.values() if sheet else ():
            widths[column] = max(widths[column], metrics.horizontalAdvance(value.text))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, min(max(width + MARK + 2 * PADDING + 4, NARROWEST), WIDEST))
        mode = QHeaderView.ResizeMode
        self.horizontalHeader().setSectionResizeMode(
            mode.Stretch if sheet and sheet.is_form else mode.Interactive
        )
        self._follow()

    def _follow(self) -> None:
        index = self._model.index(*self._sheets.spot[1:])
        if index != self.currentIndex() and not self._is_following:
            self._is_following = True
            self.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self._is_following = False
        self._on_selection()
        self.scrollTo(index)
        self.viewport().update()
