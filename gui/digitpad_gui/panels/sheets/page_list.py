"""The pile's pages with their doubts, how far reading has come, and what could not be read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QTreeView,
    QWidget,
)

from digitpad.base.language import tr, trn
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.text import plain_tooltip
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE
from digitpad_gui.widgets.layout import STRETCH, column, row
from digitpad_gui.widgets.tables import Index, SizedModel

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.store.pile_file import PageInfo

Role = Qt.ItemDataRole
NAME, STATUS = range(2)


class PagesModel(SizedModel):
    def __init__(self) -> None:
        super().__init__()
        self.pages: Sequence[PageInfo] = ()

    def show_pages(self, pages: Sequence[PageInfo]) -> None:
        """An edit changes one page, and only that is painted again."""
        before, self.pages = self.pages, pages
        if len(pages) != len(before):
            self.resize(len(pages), 2)
            return
        for index, (old, new) in enumerate(zip(before, pages, strict=True)):
            if old is not new:
                self.dataChanged.emit(self.index(index, NAME), self.index(index, STATUS))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.row() >= len(self.pages):  # a row on its way out
            return None
        page, is_status = self.pages[index.row()], index.column() == STATUS
        left = page.doubts - page.checked
        if role == Role.DisplayRole:
            status = "! " * bool(page.notes) + (f"{left:,} ?" if left else "✓" * (not page.notes))
            return status.strip() if is_status else page.name
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole):
            doubts = trn("{count} doubt left", "{count:,} doubts left", left)
            words = "\n".join([page.name, doubts, *map(tr, page.notes)])
            return plain_tooltip(words) if role == Role.ToolTipRole else words
        if is_status and role == Role.ForegroundRole:
            return current_colours().warning if left or page.notes else current_colours().accent
        if is_status and role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return fonts.font(bold=True) if is_status and role == Role.FontRole else None


class PageList(QWidget):
    def __init__(self, sheets: OpenSheets, reader: PileReader, actions: SheetActions) -> None:
        super().__init__()
        self._sheets, self._reader, self._is_following = sheets, reader, False
        self._model = PagesModel()
        self._model.resize(0, 2)
        self.view = view = QTreeView()
        view.setObjectName("pages")
        view.setAccessibleName(tr("Pages"))
        view.setModel(self._model)
        view.setHeaderHidden(True)
        view.setRootIsDecorated(False)
        view.setUniformRowHeights(True)
        view.setAllColumnsShowFocus(True)
        view.setTextElideMode(Qt.TextElideMode.ElideLeft)  # a pile's names differ at their ends
        view.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, typing goes to the grid
        view.header().setStretchLastSection(False)
        view.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        view.setColumnWidth(
            STATUS, QFontMetrics(fonts.font(bold=True)).horizontalAdvance("! 000 ?  ")
        )
        self.status = controls.caption(wrap=False)
        self.status.setMinimumWidth(1)
        self.stop = controls.button(
            tr("Stop"), tr("The pages read so far are kept"), reader.stop, flat=True
        )
        self.read_on = controls.button(tr("Read the rest"), "", reader.read_on, flat=True)
        self.bar = controls.thin_bar(tr("Pages read"))
        self.failures = controls.button("", tr("List them"), self._list_failures, flat=True)
        self.failures.setObjectName("failures")
        buttons = map(controls.tool_button, (actions.add_pages, actions.put_away))
        progress = row(self.status, self.stop, self.read_on)
        progress.setStretch(0, 1)
        column(
            self, view, progress, self.bar, self.failures, row(next(buttons), STRETCH, *buttons)
        ).setSpacing(4)

        view.selectionModel().currentRowChanged.connect(self._on_current)
        sheets.pile_changed.connect(self._show_pages)
        sheets.moved.connect(self._follow)
        reader.progressed.connect(self._show_progress)
        self._show_pages()

    def _on_current(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_following:
            self._sheets.go_to_page(index.row())

    def _show_pages(self) -> None:
        pile, self._is_following = self._sheets.pile, True
        self._model.show_pages(pile.pages if pile else ())
        failures = len(pile.failures) if pile else 0
        self.failures.setText(tr("{count:,} could not be read", count=failures))
        self.failures.setVisible(bool(failures))
        self._follow()

    def _follow(self) -> None:
        self._is_following, page = True, self._sheets.spot.page
        if self.view.currentIndex().row() != page:
            self.view.setCurrentIndex(self._model.index(page, NAME))
        self._is_following = False
        self._show_progress()

    def _show_progress(self) -> None:
        pile, doing, progress = self._sheets.pile, self._reader.doing, self._reader.progress
        if doing and progress.batches:
            self.status.setText(
                tr("{done:,} of {count:,} read", done=progress.batches_done, count=progress.batches)
            )
        elif doing or not pile:
            self.status.setText(doing)
        else:
            number = min(self._sheets.spot.page + 1, len(pile))
            self.status.setText(tr("Page {number:,} of {count:,}", number=number, count=len(pile)))
        controls.show_share(self.bar, progress.batches_done, progress.batches)
        self.bar.setVisible(bool(doing))
        self.stop.setVisible(bool(doing and progress.batches))
        self.read_on.setVisible(bool(pile and pile.is_waiting and not doing))

    def _list_failures(self) -> None:
        failures = self._sheets.pile.failures if self._sheets.pile else ()
        dialog = QDialog(self.window())
        dialog.setWindowTitle(tr("Could not be read"))
        dialog.setAttribute(DELETE_ON_CLOSE)
        text = QPlainTextEdit("\n\n".join(map(str, failures)), readOnly=True, tabChangesFocus=True)
        text.setAccessibleName(tr("The files, each with the cause"))
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(dialog.reject)
        column(dialog, text, close, margin=12)
        dialog.resize(self.window().size() / 2)
        dialog.open()
