"""Names the fields that are marked on one copy of a form, and gives them their rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from digitpad.base.full_width import plain_number
from digitpad.base.language import tr, tr_later
from digitpad.paper.forms.form import FORM, Form
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import choose_destination, choose_files
from digitpad_gui.widgets.layout import STRETCH, column, row
from digitpad_gui.widgets.tables import EditableTable, Index, SizedModel

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.store.pile import Pile

Role = Qt.ItemDataRole
HEADINGS = {
    "name": tr_later("Name"),
    "lowest": tr_later("From"),
    "highest": tr_later("To"),
    "digits": tr_later("Digits"),
    "sum_of": tr_later("Sum of"),
}
RULE_WIDTH = 3.5  # lines of text
ADVICE = tr_later(
    "Every page is aligned to this copy, and gives one row. Rules are optional: they choose "
    "between readings and flag mistakes, but never change a clear number. Write a sum as Q1 + Q2."
)
NO_NUMBER = tr_later("“{rule}” takes a number, and “{text}” is none.")
NO_WHOLE_NUMBER = tr_later("“{rule}” takes a whole number, and “{text}” is none.")


class FieldsModel(SizedModel):
    refused = Signal(str)

    def __init__(self, draft: FormDraft) -> None:
        super().__init__()
        self._draft = draft

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole) or index.row() >= len(self._draft.fields):
            return None
        match getattr(self._draft.fields[index.row()], list(HEADINGS)[index.column()]):
            case tuple(names):
                return " + ".join(names)
            case int(number) | float(number):
                return f"{number:.15g}"
            case name:
                return name or ""

    def setData(self, index: Index, text: Any, role: int = Role.EditRole) -> bool:
        rule, text = list(HEADINGS)[index.column()], text.strip()
        parse: Callable[[str], object] = _PARSERS[rule]
        try:
            self._draft.change(index.row(), **{rule: parse(text)})
        except ValueError:
            refusal = NO_WHOLE_NUMBER if rule == "digits" else NO_NUMBER
            self.refused.emit(tr(refusal, rule=tr(HEADINGS[rule]), text=text))
            return False
        return True

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        heading = list(HEADINGS.values())[section % len(HEADINGS)]
        return tr(heading) if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable


def _limit(text: str) -> float | None:
    return float(plain_number(text).replace(",", ".")) if text else None


_PARSERS: dict[str, Callable[[str], object]] = {
    "name": str,
    "lowest": _limit,
    "highest": _limit,
    "digits": lambda text: int(text) if text else None,
    "sum_of": lambda text: tuple(filter(None, map(str.strip, text.split("+")))),
}


class FormEditor(QWidget):
    box_wanted = Signal(bool)  # whether it is for a new field

    def __init__(
        self, sheets: OpenSheets, draft: FormDraft, reader: PileReader, saver: Saver
    ) -> None:
        super().__init__()
        self._sheets, self._draft, self._reader, self._saver = sheets, draft, reader, saver
        self._model = FieldsModel(draft)
        self._model.resize(0, len(HEADINGS))
        self.table = table = EditableTable(tr("The form's fields"))
        table.setModel(self._model)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setDefaultSectionSize(round(RULE_WIDTH * self.fontMetrics().height()))
        for wide in 0, len(HEADINGS) - 1:
            header.setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self.setFocusProxy(table)
        button = controls.button
        self.add = button(tr("Add"), tr("Mark another field"), partial(self.box_wanted.emit, True))
        self.move_box = button(
            tr("Move"), tr("Change this field's box"), partial(self.box_wanted.emit, False)
        )
        self.remove = button(tr("Remove"), tr("Remove this field (Delete)"), draft.clear)
        self.files = controls.menu_button(
            tr("More"),
            tr("Form files, and reading without a form"),
            {
                tr("&Open a form…"): self._ask_to_open,
                tr("&Save the form as…"): self._ask_to_save,
                tr("Read &without a form"): partial(reader.use_form, lambda _: None),
            },
        )
        self.use = button(tr("Read every page as this form"), "", self._use)
        self.use.setProperty("primary", True)
        self.cancel = button(tr("Cancel"), tr("Leave the pile as it is"), draft.close)
        title = controls.label(tr("The form's fields"), scale=1.2, bold=True)
        tools = row(title, STRETCH, self.add, self.move_box, self.remove)
        tools.setSpacing(4)
        column(
            self,
            tools,
            table,
            controls.caption(tr(ADVICE)),
            row(self.files, STRETCH, self.cancel, self.use),
        )

        table.selectionModel().currentRowChanged.connect(self._on_current)
        self._model.refused.connect(sheets.troubled)
        draft.changed.connect(self._show_fields)
        sheets.busy_changed.connect(self._show_fields)
        self._is_following = False
        self._show_fields()

    def event(self, event: QEvent) -> bool:
        return controls.claims_key(event, Qt.Key.Key_Escape) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._draft.leave()
        else:
            super().keyPressEvent(event)

    def _on_current(self, index: Index) -> None:
        if not self._is_following:
            self._draft.select(index.row())

    def _show_fields(self) -> None:
        draft, self._is_following = self._draft, True
        self._model.resize(len(draft.fields), len(HEADINGS))
        if self.table.currentIndex().row() != draft.selected and not self.table.is_editing:
            self.table.setCurrentIndex(self._model.index(draft.selected, 0))
        self._is_following = False
        for button in self.move_box, self.remove, self.use:
            button.setEnabled(bool(draft.fields) and not self._sheets.is_busy)

    def _maker(self) -> Callable[[Pile], Form]:
        self.use.setFocus()  # which ends an edit
        page, fields = self._draft.page, self._draft.fields
        return lambda pile: pile.make_form(page, fields)

    def _use(self) -> None:
        self._reader.use_form(self._maker())

    def _ask_to_open(self) -> None:
        def use(paths: list[Path]) -> None:
            self._reader.use_form(lambda _: Form.load(paths[0]))

        kinds = f"{tr('Digitpad forms')} (*{FORM.suffix});;{tr('All files')} (*)"
        choose_files(self, tr("Open a form"), kinds, "", use)

    def _ask_to_save(self) -> None:
        make, pile = self._maker(), self._sheets.pile

        assert pile

        def save(path: Path) -> None:
            self._saver.save(path, FORM, lambda path: make(pile).save(path))

        choose_destination(self, tr("Save the form"), f"form{FORM.suffix}", save)
