"""The Sheets menu: all that can be done to a pile, each with a way from the keyboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.paper.sheets.sheet import Spot, State
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.shell.actions import add_action
from digitpad_gui.shell.opener import Opener
from digitpad_gui.shell.window import Window
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets.choosers import choose_destination

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.store.pile import Pile


class SheetMenu(QObject):
    """A command without a function of its own is the panel's to carry out."""

    said = Signal(str)  # news for the user

    def __init__(
        self,
        window: Window,
        sheets: OpenSheets,
        draft: FormDraft,
        reader: PileReader,
        opener: Opener,
    ) -> None:
        super().__init__(window)
        self._window, self._sheets, self._draft, self._reader = window, sheets, draft, reader
        menu = window.menuBar().addMenu(tr("&Sheets"))
        add = partial(add_action, menu)
        self.accept = add(tr("&Accept, and go on") + "\tEnter", sheets.accept)
        self.next_doubt = add(tr("&Next doubt"), sheets.go_to_doubt, "F8")
        self.previous_doubt = add(
            tr("Pre&vious doubt"), partial(sheets.go_to_doubt, backwards=True), "Shift+F8"
        )
        menu.addSeparator()
        self.cell_menu = menu.addMenu(tr("&Change"))
        self._fill_cell_menu(self.cell_menu)
        self.explain = add(tr("Explain these d&igits"), None, "Ctrl+I", short=tr("Explain"))
        self.teach = add(
            tr("&Teach the model this number"), None, "Ctrl+Shift+T", short=tr("Teach")
        )
        self.zoom_in = add(tr("&Zoom in"), None, "Ctrl++", "Ctrl+=", icon="plus")
        self.zoom_out = add(tr("Zoom &out"), None, "Ctrl+-", icon="minus")
        menu.addSeparator()
        self.form = add(
            tr("Read the pages as a &form…"), self._toggle_form, "Ctrl+F", short=tr("Form…")
        )
        self.form.setCheckable(True)
        self.rows = add(tr("Show all the form's &rows"), None, "Ctrl+Shift+R", short=tr("All rows"))
        self.export_menu = exports = menu.addMenu(tr("&Export"))
        self.workbook = add_action(
            exports, tr("As a &workbook (.xlsx)…"), partial(self._export, ".xlsx"), "Ctrl+Shift+E"
        )
        self.csv = add_action(exports, tr("As &CSV…"), partial(self._export, ".csv"))
        self.copy_all = add_action(
            exports, tr("Copy &all, to paste into cells"), self._copy_all, "Ctrl+Shift+C"
        )
        menu.addSeparator()
        self.add_pages = add(tr("Add &pages…"), opener.ask_for_more_pages, short=tr("Add pages…"))
        self.put_away = add(tr("A&ll piles"), reader.put_away, "Ctrl+Shift+P")
        for signal in sheets.shown_changed, sheets.pile_changed, sheets.busy_changed, sheets.moved:
            signal.connect(self._enable)
        draft.open_changed.connect(self._enable)
        sheets.pile_changed.connect(self._keep_form_on_its_page)
        reader.form_used.connect(draft.close)
        self._enable()

    def _fill_cell_menu(self, menu: QMenu) -> None:
        add = partial(add_action, menu)

        def edit(text: str, change: Callable[[Pile, Spot], Spot], *keys: str) -> QAction:
            return add(text, partial(self._sheets.edit, change), *keys)

        self.add_number = add(tr("&Add a missed number"), None, "Ctrl+N")
        self.read_area = add(tr("&Read an area"), None, "Ctrl+R")
        self.split = add(tr("&Split the number"), None, "Ctrl+K")
        self.join = edit(tr("&Join it with the next"), lambda pile, spot: pile.join(spot), "Ctrl+J")
        menu.addSeparator()
        self.row_above = edit(tr("Insert a row a&bove"), lambda pile, spot: pile.insert_row(spot))
        self.row_below = edit(
            tr("Insert a row belo&w"), lambda pile, spot: pile.insert_row(spot, after=True)
        )
        self.remove_row = edit(tr("Remove the r&ow"), lambda pile, spot: pile.remove_row(spot))
        self.column_left = edit(
            tr("Insert a column to the &left"), lambda pile, spot: pile.insert_column(spot)
        )
        self.column_right = edit(
            tr("Insert a column to the r&ight"),
            lambda pile, spot: pile.insert_column(spot, after=True),
        )
        self.remove_column = edit(
            tr("Remove the &column"), lambda pile, spot: pile.remove_column(spot)
        )
        menu.addSeparator()
        self.turn_right = add(
            tr("&Turn the page right"), partial(self._turn, 90), "Ctrl+]", icon="turn"
        )
        self.turn_left = add(tr("Turn the page le&ft"), partial(self._turn, 270), "Ctrl+[")
        self.read_again = add(tr("Read the page a&gain"), self._read_again, short=tr("Read again"))
        self.remove_page = edit(
            tr("Remove the &page"), lambda pile, spot: pile.remove_page(spot.page)
        )

    def _turn(self, degrees: int) -> None:
        page = self._sheets.spot.page
        self._reader.change(lambda pile, read: pile.turn(page, degrees, read))

    def _read_again(self) -> None:
        page = self._sheets.spot.page
        self._reader.change(lambda pile, read: pile.read_again(page, read))

    def _toggle_form(self) -> None:
        pile, page = self._sheets.pile, self._sheets.spot.page
        self._sheets.leaving.emit()
        if self._draft.is_open or pile is None:
            self._draft.leave()
        else:
            self._draft.open(page, pile.suggested_fields(page))

    def _keep_form_on_its_page(self) -> None:
        if self._sheets.sheet is None:
            self._draft.close()
        elif self._draft.is_open:  # a pasted picture would take the view away
            self._sheets.go_to_page(self._draft.page)

    def _export(self, suffix: str) -> None:
        self._sheets.leaving.emit()
        if (pile := self._sheets.pile) is None:
            return

        def write(path: Path) -> None:
            task = self._reader.use(partial(pile.export, path))
            unread = _unread(pile)
            task.finished.connect(
                lambda done: self.said.emit(joined_sentences(done.message, unread))
            )

        title = tr("Export")
        if left := pile.tally.left:
            title = trn(
                "Export, with {count} doubt unchecked",
                "Export, with {count:,} doubts unchecked",
                left,
            )
        choose_destination(self._window, title, Path(pile.name).stem + suffix, write)

    def _copy_all(self) -> None:
        self._sheets.leaving.emit()
        if (pile := self._sheets.pile) is None:
            return

        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            copied = tr(
                "Copied {pages}, with {doubts} unchecked.",
                pages=trn("{count} page", "{count:,} pages", len(pile)),
                doubts=trn("{count} doubt", "{count:,} doubts", pile.tally.left),
            )
            self.said.emit(joined_sentences(copied, _unread(pile)))

        tabs = partial(pile.as_tabs, decimal_sign=QLocale().decimalPoint())
        self._reader.use(tabs).finished.connect(copy)

    def _enable(self) -> None:
        sheets, value, is_marking = self._sheets, self._sheets.value, self._draft.is_open
        has_page, can_edit = (
            sheets.is_shown and bool(sheets.sheet),
            sheets.can_edit and not is_marking,
        )
        moves = self.accept, self.next_doubt, self.previous_doubt
        for action in *self.cell_menu.actions(), *self.export_menu.actions(), *moves:
            action.setEnabled(can_edit)
        if sheets.sheet and sheets.sheet.is_form:  # its fields decide its shape
            rows = self.row_above, self.row_below, self.remove_row
            columns = self.column_left, self.column_right, self.remove_column
            for action in self.split, self.join, *rows, *columns:
                action.setEnabled(False)
        self.explain.setEnabled(can_edit and bool(value and value.is_written_number))
        self.rows.setEnabled(can_edit and bool(sheets.pile and sheets.pile.form))
        self.teach.setEnabled(
            can_edit and bool(value and value.marks and value.state is not State.READ)
        )
        for action in self.zoom_in, self.zoom_out, self.form:
            action.setEnabled(has_page)
        self.form.setChecked(is_marking)
        self.add_pages.setEnabled(sheets.is_shown and sheets.pile is not None)


def _unread(pile: Pile) -> str:
    return tr("Some pages are not read yet, and are not in it.") if pile.is_waiting else ""
