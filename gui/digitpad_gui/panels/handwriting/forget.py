"""The question before the user's writing is forgotten."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QTreeView, QWidget

from digitpad.base.language import joined_names, tr, tr_later, trn
from digitpad.store.library import Entry
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.jobs.forgetting import Forgetter
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.state.model_list import NAME, ModelList, TickedModels
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE
from digitpad_gui.widgets.layout import column

WIDTH = 480  # pixels
ERASING = tr_later(
    "Every saved sample, of your own classes too, will be erased from this computer, and any"
    " learning that is under way will stop. This cannot be undone."
    " Files that you exported are not touched."
)
HOLDERS = tr_later(
    "These models have learned from your writing. Those that teaching made go with it;"
    " tick any others that should be deleted too."
)
UNCHECKED = tr_later(
    "These could not be checked, and may have learned from it: {names}. Tick them to delete them."
)


def ask_to_forget(
    parent: QWidget, models: ModelList, forgetter: Forgetter, piles: PileReader
) -> None:
    def open_dialog(holders: list[Entry], unchecked: list[Entry], pile_count: int) -> None:
        dialog = ForgetDialog(parent, models, holders, unchecked, pile_count)
        dialog.accepted.connect(lambda: piles.delete_all() if dialog.piles.isChecked() else None)
        dialog.accepted.connect(lambda: forgetter.forget(dialog.ticked))
        dialog.open()

    forgetter.find_holders(lambda *found: piles.count_stored(partial(open_dialog, *found)))


class ForgetDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        models: ModelList,
        holders: list[Entry],
        unchecked: list[Entry],
        pile_count: int,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Forget my writing"))
        self.setAttribute(DELETE_ON_CLOSE)
        ids = {entry.id for entry in (*holders, *unchecked)}
        self._personal = {entry.id for entry in holders if entry.is_personal}
        self.ticked = set(self._personal)
        self._rows = TickedModels(models, lambda entry: entry.id in ids, self.ticked)
        self._rows.toggled.connect(self._toggle)
        self.table = QTreeView(rootIsDecorated=False, headerHidden=True)
        self.table.setAccessibleName(tr("Models to delete"))
        self.table.setModel(self._rows)
        self.table.setAllColumnsShowFocus(True)
        for other in range(NAME + 1, models.columnCount()):
            self.table.hideColumn(other)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.forget = buttons.addButton(tr("Forget"), QDialogButtonBox.ButtonRole.DestructiveRole)
        self.forget.setAutoDefault(False)
        self.forget.clicked.connect(self.accept)
        buttons.rejected.connect(self.reject)
        names = joined_names(f"“{entry.name}”" for entry in unchecked)
        words = [
            tr(ERASING),
            tr(HOLDERS) * bool(holders),
            tr(UNCHECKED, names=names) * bool(unchecked),
        ]
        words.append(tr("No model in your library has learned from it so far.") * (not ids))
        texts = (controls.label(text, wrap=True) for text in words if text)
        self.piles = QCheckBox(
            trn(
                "Also delete my pile of pages, with its pictures and values",
                "Also delete my {count:,} piles of pages, with their pictures and values",
                pile_count,
            )
        )
        column(self, *texts, self.table, self.piles, buttons, margin=MARGIN)
        self.piles.setVisible(bool(pile_count))
        self.table.setVisible(bool(ids))
        self.resize(WIDTH, self.heightForWidth(WIDTH))
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setFocus()

    def _toggle(self, model_id: str) -> None:
        self.ticked ^= {model_id} - self._personal
