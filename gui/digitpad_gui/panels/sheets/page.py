"""The page with its values or a form's fields boxed, its tools, and what is wrong with it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QWidget

from digitpad.base.language import joined_sentences, tr, tr_later
from digitpad.ink.pointing import box_at
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad.paper.sheets.sheet import Spot, Value
from digitpad_gui.base.text import as_sentence
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.panels.sheets.page_view import PageView
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.boxed_view import Tag
from digitpad_gui.widgets.layout import column, row

CHECKING_HINT = tr_later("Drag a box to read only that area")
MARKING_HINT = tr_later("Drag a box around each field")
STEERING_HINT = tr_later("{purpose}: drag, or use the arrows (Shift sizes) and Enter")


class PagePanel(QWidget):
    done = Signal()  # the keys belong to the grid or the form again
    added = Signal()  # a blank number, which waits to be typed

    def __init__(
        self, sheets: OpenSheets, draft: FormDraft, reader: PileReader, actions: SheetActions
    ) -> None:
        super().__init__()
        self._sheets, self._draft, self._reader = sheets, draft, reader
        self._cells: list[tuple[int, int]] = []  # the row and the column of each tag
        self.view = PageView()
        self._remedies = QWidget()
        find = controls.button(
            tr("Find it…"), tr("Add the file from its new place"), actions.add_pages.trigger
        )
        column(self._remedies, row(controls.tool_button(actions.read_again), find))
        self.banner = Banner("warning", self._remedies)
        self.hint = controls.caption(tr(CHECKING_HINT), wrap=False)
        self.hint.setMinimumWidth(1)
        tools = [
            controls.tool_button(a) for a in (actions.zoom_out, actions.zoom_in, actions.turn_right)
        ]
        for tool in tools:
            tool.setAutoRaise(True)
        footer = row(self.hint, *tools)
        footer.setSpacing(0)
        footer.setStretch(0, 1)
        layout = column(self, self.banner, self.view, footer)
        layout.setSpacing(4)
        layout.setStretch(1, 1)

        self.view.clicked.connect(self._pick)
        self.view.dragged.connect(self._use_box)
        self.view.asking_changed.connect(self._show_hint)
        actions.zoom_in.triggered.connect(lambda: self.view.zoom_by(2))
        actions.zoom_out.triggered.connect(lambda: self.view.zoom_by(-2))
        actions.read_area.triggered.connect(lambda: self._ask(tr("Area"), self._read_area))
        actions.add_number.triggered.connect(lambda: self._ask(tr("New number"), self._add))
        sheets.sheet_changed.connect(self._show_sheet)
        sheets.moved.connect(self._follow)
        draft.changed.connect(self._show_tags)
        draft.open_changed.connect(self._show_sheet)
        self._show_sheet()

    def ask_for_field(self, *, is_new: bool) -> None:
        draft = self._draft
        then = draft.add if is_new else lambda box: draft.change(draft.selected, box=box)
        self.view.ask_for_box(tr("Field"), draft.field.box if draft.field else None, then)

    def _ask(self, purpose: str, then: Callable[[Box], object]) -> None:
        value = self._sheets.value
        self.view.ask_for_box(purpose, (value.area or value.box) if value else None, then)

    def _use_box(self, box: Box) -> None:
        (self._draft.add if self._draft.is_open else self._read_area)(box)
        self.done.emit()

    def _read_area(self, box: Box) -> None:
        page = self._sheets.spot.page
        self._reader.change(lambda pile, read: pile.read_area(page, box, read))

    def _add(self, box: Box) -> None:
        if self._sheets.edit(lambda pile, spot: pile.add(spot.page, box)):
            self.added.emit()

    def _pick(self, x: float, y: float) -> None:
        sheets, draft = self._sheets, self._draft
        if draft.is_open:
            if (index := box_at([field.box for field in draft.fields], (x, y), 0)) is not None:
                draft.select(index)
        elif cell := sheets.sheet and sheets.sheet.cell_at(x, y):
            sheets.go_to(Spot(sheets.spot.page, *cell))
        self.done.emit()

    def _show_hint(self, purpose: str = "") -> None:
        usual = MARKING_HINT if self._draft.is_open else CHECKING_HINT
        self.hint.setText(tr(STEERING_HINT, purpose=purpose) if purpose else tr(usual))
        if not purpose and self.view.hasFocus():
            self.done.emit()

    def _show_sheet(self) -> None:
        sheets, view = self._sheets, self.view
        if not (sheets.sheet and sheets.pile):
            return
        view.stop_asking()
        self._show_hint()
        if sheets.image is not view.image:
            view.show_image(sheets.image, QRectF(0, 0, *sheets.sheet.size))
        problem = sheets.pile.picture_problem(sheets.spot.page)
        notes = (as_sentence(tr(note)) for note in sheets.sheet.notes)
        self.banner.say(joined_sentences(problem, *notes))
        self._remedies.setVisible(bool(problem))
        self._show_tags()

    def _show_tags(self) -> None:
        sheets, draft = self._sheets, self._draft
        if draft.is_open:
            tags = [Tag(field.box, field.name, Verdict.SURE) for field in draft.fields]
            self.view.show_tags(tags, draft.selected)
        elif sheets.sheet:
            boxed = {(r, c): _tag(v, v.box) for r, c, v in sheets.sheet.values() if v.box}
            self._cells = list(boxed)
            self.view.show_tags(list(boxed.values()), self._selected())

    def _follow(self) -> None:
        if not self._draft.is_open:
            self.view.show_tags(self.view.tags, self._selected())

    def _selected(self) -> int:
        here = self._sheets.spot.row, self._sheets.spot.column
        return self._cells.index(here) if here in self._cells else -1


def _tag(value: Value, box: Box) -> Tag:
    """None has a label, which might hide the very digit that was missed. A doubt is dashed."""
    if value.is_doubt:
        return Tag(box, "", Verdict.UNSURE)
    return Tag(box, "", Verdict.SURE if value.text and not value.is_label else None)
