"""The screen for checking: the pages, the page in view, and its grid or the form."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QShowEvent
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedWidget, QWidget

from digitpad.base.language import tr
from digitpad.paper.sheets.layout import Layout
from digitpad_gui.base.spacing import GAP, MARGIN
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.panels.sheets.current import CurrentValue
from digitpad_gui.panels.sheets.form_editor import FormEditor
from digitpad_gui.panels.sheets.grid import Grid
from digitpad_gui.panels.sheets.page import PagePanel
from digitpad_gui.panels.sheets.page_list import PageList
from digitpad_gui.panels.sheets.start import StartView
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choice import ActionChoice
from digitpad_gui.widgets.layout import STRETCH, column, row

SHARES = [190, 490, 540]  # of the width, for the list, the page and the grid
NAME_WIDTH, TALLY_WIDTH = 260, 90  # pixels


class SheetsPanel(QWidget):
    def __init__(
        self,
        sheets: OpenSheets,
        draft: FormDraft,
        reader: PileReader,
        saver: Saver,
        actions: SheetActions,
    ) -> None:
        super().__init__()
        self._sheets, self._draft, self._reader = sheets, draft, reader
        self.modes = ActionChoice(tr("Mode"), actions.modes)
        self._saver, self._actions = saver, actions
        self.pages = PageList(sheets, reader, actions)
        self.page = PagePanel(sheets, draft, reader, actions)
        self.current = CurrentValue(sheets, actions)
        self.grid = Grid(sheets, actions.cell_menu)
        self._checking, self._side = QWidget(), QStackedWidget()
        column(self._checking, self.current, self.grid)
        self._side.addWidget(self._checking)
        self.waiting = controls.label(scale=1.4)
        self.waiting.setObjectName("card")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP + 2)
        for part in self.pages, self.page, self._side, self.waiting:
            self._splitter.addWidget(part)
            self._splitter.setStretchFactor(self._splitter.indexOf(part), part is not self.pages)
        self._splitter.setSizes([*SHARES, sum(SHARES[1:])])
        self._body = QStackedWidget()
        self._body.addWidget(self._splitter)
        top = row(self.modes, self._make_tools(actions))
        top.setSpacing(MARGIN)
        top.setStretch(1, 1)
        column(self, top, self._body).setStretch(1, 1)

        self.page.done.connect(self._give_keys)
        self.page.added.connect(self.grid.type_here)
        actions.split.triggered.connect(self.grid.split)
        actions.rows.triggered.connect(self._show_rows)
        for signal in sheets.pile_changed, reader.progressed, draft.open_changed:
            signal.connect(self._arrange)
        self._arrangement: object = None
        self._arrange()

    @cached_property
    def start(self) -> StartView:
        """This and the form are built when first needed, so that the sheets come up at once."""
        start = StartView(self._reader, self._actions)
        self._body.addWidget(start)
        return start

    @cached_property
    def form(self) -> FormEditor:
        form = FormEditor(self._sheets, self._draft, self._reader, self._saver)
        form.box_wanted.connect(lambda is_new: self.page.ask_for_field(is_new=is_new))
        self._side.addWidget(form)
        return form

    def showEvent(self, event: QShowEvent) -> None:
        self._give_keys()

    def _make_tools(self, actions: SheetActions) -> QWidget:
        self.name = controls.label(bold=True)
        self.name.setMinimumWidth(1)
        self.tally = controls.label()
        self.tally.setAccessibleName(tr("Doubts checked"))
        self._checked = controls.thin_bar(tr("Doubts checked"))
        self._checked.setFixedWidth(TALLY_WIDTH)
        cells, self.export = QPushButton(tr("Change")), QPushButton(tr("Export"))
        cells.setMenu(actions.cell_menu)
        self.export.setMenu(actions.export_menu)
        for button in cells, self.export:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        undo, redo, form = map(controls.tool_button, (actions.undo, actions.redo, actions.form))
        self._rows = controls.tool_button(actions.rows)
        self._tools, buttons = QWidget(), row(undo, redo, cells, form, self._rows, self.export)
        buttons.setSpacing(4)
        policy = self._tools.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._tools.setSizePolicy(policy)
        tools = row(self.name, STRETCH, self.tally, self._checked, buttons)
        tools.setSpacing(MARGIN)
        column(self._tools, tools)
        return self._tools

    def _arrange(self) -> None:
        pile, has_page = self._sheets.pile, self._sheets.sheet is not None
        if pile is not None:
            metrics, tally = QFontMetrics(self.name.font()), pile.tally
            self.name.setText(
                metrics.elidedText(pile.name, Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
            )
            self.tally.setText(str(tally) if has_page else "")
            controls.show_share(self._checked, tally.checked, max(tally.doubts, 1))
            self._checked.setVisible(bool(tally.doubts))
            self._rows.setVisible(pile.form is not None)
        doing = self._reader.doing
        self.waiting.setText(doing or tr("This pile has no pages"))
        is_open = pile is not None or self._reader.is_opening
        if (arrangement := (is_open, has_page, self._draft.is_open)) != self._arrangement:
            self._arrangement = arrangement
            self._body.setCurrentWidget(self._splitter if is_open else self.start)
            self._side.setCurrentWidget(self.form if self._draft.is_open else self._checking)
            self.waiting.setVisible(not has_page)
            self.page.setVisible(has_page)
            self._side.setVisible(has_page)
            self.pages.setEnabled(not self._draft.is_open)
            self._give_keys()
        self._tools.setVisible(pile is not None)

    def _show_rows(self) -> None:
        from digitpad_gui.panels.sheets.rows import RowsDialog  # it loads the export's code

        def show(layout: Layout) -> None:
            if layout.form and self.isVisible():
                RowsDialog(self, self._sheets, layout).open()

        self._sheets.leaving.emit()
        if pile := self._sheets.pile:
            self._reader.use(pile.layout).finished.connect(show)

    def _give_keys(self) -> None:
        if self.isVisible() and self._sheets.sheet:
            (self.form if self._draft.is_open else self.grid).setFocus()
        elif self.isVisible() and self._body.currentWidget() is not self._splitter:
            self.start.setFocus()
