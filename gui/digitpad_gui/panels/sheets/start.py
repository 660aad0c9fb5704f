"""What the sheets show while no pile is open: ways to begin, and the earlier piles."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from digitpad.base.language import tr, tr_later, trn
from digitpad.paper.sheets.sheet import Tally
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.base.text import plain_tooltip
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import ask
from digitpad_gui.widgets.layout import STRETCH, column, row

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.store.piles import PileInfo

LIST_WIDTH = 640
PROMISE = tr_later(
    "Photos, scans and PDFs become a spreadsheet. You check only the numbers in doubt."
)


class StartView(QFrame):
    def __init__(self, reader: PileReader, actions: SheetActions) -> None:
        super().__init__()
        self.setObjectName("card")
        self._reader = reader
        self._piles: list[PileInfo] = []
        title, promise = (
            controls.label(tr("Drop pages here"), scale=1.9),
            controls.caption(tr(PROMISE)),
        )
        for label in title, promise:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.open = controls.button(tr("Open pages…"), "", actions.open.trigger)
        self.open.setProperty("primary", True)
        folder = controls.button(tr("Open a folder…"), "", actions.open_folder.trigger)
        self.example = controls.button(tr("Try the example"), "", actions.example.trigger)
        self.list = QTreeWidget()
        self.list.setAccessibleName(tr("Your piles"))
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels([tr("Your piles"), tr("Pages"), tr("Doubts")])
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.itemActivated.connect(self._open)
        self.go_on = controls.button(
            tr("Go on checking"), tr("Open this pile where you left it"), self._open
        )
        self.delete = controls.button(tr("Delete…"), tr("Delete this pile"), self._delete)
        self._earlier = QWidget(maximumWidth=LIST_WIDTH, visible=False)
        column(self._earlier, self.list, row(STRETCH, self.delete, self.go_on), margin=MARGIN)
        centred = row(STRETCH, self._earlier, STRETCH)
        centred.setStretch(1, 100)
        ways = row(STRETCH, self.open, folder, self.example, STRETCH)
        layout = column(self, title, promise, ways, centred, margin=MARGIN)
        layout.setSpacing(MARGIN)
        layout.insertStretch(0)
        layout.addStretch()
        self.setFocusProxy(self.open)
        reader.listed.connect(self._show_piles)

    def _show_piles(self, piles: list[PileInfo]) -> None:
        self._piles = piles
        self.list.clear()
        for pile in piles:
            tally = (
                tr("Cannot be opened") if pile.problem else str(Tally(pile.checked, pile.doubts))
            )
            item = QTreeWidgetItem(self.list, [pile.name, f"{pile.pages:,}", tally])
            item.setToolTip(0, plain_tooltip(pile.problem or pile.name))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._earlier.setVisible(bool(piles))

    def _open(self) -> None:
        self._reader.open_stored(self._piles[self.list.currentIndex().row()].id)

    def _delete(self) -> None:
        pile = self._piles[self.list.currentIndex().row()]
        question = trn(
            "Delete “{name}”, with all that you checked and typed on its {count} page? "
            "Your own picture files stay.",
            "Delete “{name}”, with all that you checked and typed on its {count:,} pages? "
            "Your own picture files stay.",
            pile.pages,
            name=pile.name,
        )
        ask(
            self,
            tr("Delete a pile"),
            question,
            {tr("Delete"): partial(self._reader.delete_stored, pile.id)},
        )
