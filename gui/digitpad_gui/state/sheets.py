"""The pile of pages that is being checked, and the place in it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QImage

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.paper.sheets.sheet import Origin, Sheet, Spot, Value
from digitpad_gui.widgets.images import to_qimage

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.store.pile import Pile

START = Spot(0, 0, 0)

type Images = dict[tuple[Origin, int], QImage]  # by a sheet's origin and rotation


class OpenSheets(QObject):
    """Only the page in view is in memory. The pile stores each edit before it is shown."""

    shown_changed = Signal(bool)
    leaving = Signal()  # whatever is half typed must now be stored, since its cell may move
    pile_changed = Signal()  # another pile, or other pages or counts in it
    sheet_changed = Signal()  # another page, or other values on it
    moved = Signal()
    busy_changed = Signal()
    said = Signal(str)
    troubled = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.is_shown = False  # the sheets have the window, and the pad is away
        self.is_busy = False  # a job is about to replace values, so edits must wait
        self.pile: Pile | None = None
        self.sheet: Sheet | None = None
        self.image = QImage()  # the upright page
        self.spot = START
        self.selection: list[Spot] = []  # a block of cells, of which `spot` is one
        self.images_ahead: Images = {}  # of the pages that may come next
        self._pictured: tuple[object, ...] = ()

    @property
    def value(self) -> Value | None:
        return self.sheet.at(self.spot.row, self.spot.column) if self.sheet else None

    @property
    def can_edit(self) -> bool:
        return self.is_shown and self.sheet is not None and not self.is_busy

    @property
    def can_undo(self) -> bool:
        return bool(self.pile and self.pile.can_undo and not self.is_busy)

    @property
    def can_redo(self) -> bool:
        return bool(self.pile and self.pile.can_redo and not self.is_busy)

    def selected_text(self) -> str:
        """With tabs between the cells, and this computer's decimal sign, to paste as numbers."""
        first, last = min(self.selection or [self.spot]), max(self.selection or [self.spot])
        rows, columns = range(first.row, last.row + 1), range(first.column, last.column + 1)
        sign = QLocale().decimalPoint()
        return self.pile.as_tabs(first.page, rows, columns, sign) if self.pile else ""

    def show(self, is_shown: bool = True) -> None:
        if is_shown != self.is_shown:
            self.leaving.emit()
            self.is_shown = is_shown
            self.shown_changed.emit(is_shown)

    def hide(self) -> None:
        self.show(False)

    def set_busy(self, is_busy: bool) -> None:
        self.leaving.emit()
        self.is_busy = is_busy
        self.busy_changed.emit()

    def use(self, pile: Pile | None) -> None:
        self.leaving.emit()
        self.pile, self._pictured, self.images_ahead = pile, (), {}
        self.refresh(pile.place if pile else START)

    def refresh(self, spot: Spot | None = None) -> None:
        """The pile has changed."""
        if self.pile and len(self.pile) and self.sheet is None and (spot or self.spot) == START:
            spot = _entry_to(self.pile, 0)
        self._load(spot or self.spot)
        self.pile_changed.emit()

    def go_to(self, spot: Spot) -> None:
        if self.pile and spot != self.spot:
            self.leaving.emit()
            self._load(spot)

    def go_to_page(self, page: int) -> None:
        if self.pile and 0 <= page < len(self.pile) and page != self.spot.page:
            self.go_to(_entry_to(self.pile, page))

    def turn_page(self, step: int) -> None:
        self.go_to_page(self.spot.page + step)

    def go_to_doubt(self, *, backwards: bool = False) -> None:
        self.leaving.emit()
        if self.pile and (doubt := self.pile.next_doubt(self.spot, backwards=backwards)):
            self.go_to(doubt)
        elif self.pile and self.pile.is_waiting:
            self.said.emit(tr("No doubts are left on the pages that have been read so far."))
        elif self.pile:
            self.said.emit(tr("No doubts are left. The pile is ready to export."))

    def accept(self) -> None:
        """Take the value as it stands, and go on to the next doubt."""
        self.leaving.emit()
        if not (self.value and self.value.is_doubt) or self.edit(lambda p, at: p.accept(at)):
            self.go_to_doubt()

    def type(self, spot: Spot, text: str) -> None:
        """The selection stays where it is, since the user may be moving on already."""
        self._store(lambda pile: pile.type(spot, text), follow=False)

    def clear(self) -> None:
        self.edit(lambda pile, spot: pile.delete(spot, *self.selection))

    def undo(self) -> None:
        self.edit(lambda pile, _: pile.undo())

    def redo(self) -> None:
        self.edit(lambda pile, _: pile.redo())

    def edit(self, change: Callable[[Pile, Spot], Spot | None]) -> bool:
        """Make a change at the selected cell, go where it leads, and say whether it was made."""
        self.leaving.emit()
        return self._store(lambda pile: change(pile, self.spot), follow=True)

    def _store(self, change: Callable[[Pile], Spot | None], *, follow: bool) -> bool:
        if self.pile is None or self.is_busy:
            return False
        try:
            spot = change(self.pile)
        except DigitpadError as error:
            self.troubled.emit(str(error))
            return False
        self.refresh(spot if follow else None)
        return True

    def _load(self, spot: Spot) -> None:
        pile, before = self.pile, (self.sheet, self._pictured)
        try:
            if pile is None or not len(pile):
                self.sheet, self.image, self._pictured = None, QImage(), ()
            else:
                spot = spot._replace(page=min(spot.page, len(pile) - 1))
                sheet = pile.sheet(spot.page)
                pictured = spot.page, sheet.origin, sheet.rotation
                if pictured != self._pictured:
                    self.image, self._pictured = image_of(pile, sheet, self.images_ahead), pictured
                self.sheet = sheet
        except DigitpadError as error:
            self.troubled.emit(str(error))
            return
        was_at, self.spot = self.spot, spot
        if self.sheet != before[0] or self._pictured is not before[1]:
            self.sheet_changed.emit()
        if spot != was_at:
            self.moved.emit()
        if pile and self.sheet and spot != was_at:
            pile.go_to(spot)


def image_of(pile: Pile, sheet: Sheet, ready: Images) -> QImage:
    """In the format that is scaled and painted without converting. Any thread may call this."""
    if (image := ready.get((sheet.origin, sheet.rotation))) is not None:
        return image
    return to_qimage(np.asarray(pile.picture_of(sheet))).convertToFormat(QImage.Format.Format_RGB32)


def _entry_to(pile: Pile, page: int) -> Spot:
    return Spot(page, *pile.sheet(page).entry)
