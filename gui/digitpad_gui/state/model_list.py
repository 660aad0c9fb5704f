"""The library's models as rows, which the picker and both tables show."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel

from digitpad.base.language import tr
from digitpad.model.assumptions import Normalization
from digitpad.model.card import Card
from digitpad.model.class_names import listing
from digitpad.model.set_names import shown_set
from digitpad.store.library import Entry
from digitpad.training.presets import describe
from digitpad_gui.base import fonts
from digitpad_gui.base.text import percent, plain_tooltip
from digitpad_gui.widgets.figure import RIGHT

ORDER = Qt.ItemDataRole.UserRole  # what a column is sorted by
NAME, RECIPE, TIME, ACCURACY, MADE, SUMMARY = range(6)
NUMBERS = (TIME, ACCURACY, MADE)

type Index = QModelIndex | QPersistentModelIndex


class ModelList(QStandardItemModel):
    """The built-in model, then the newest first. Rows change in place, so selections last."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self.setHorizontalHeaderLabels(
            [tr("Model"), tr("Recipe"), tr("Time"), tr("Accuracy"), tr("Made"), ""]
        )
        for column in NUMBERS:
            self.horizontalHeaderItem(column).setTextAlignment(RIGHT)

    def entry(self, row: int) -> Entry:
        return self._entries[row]

    def row_of(self, model_id: str) -> int:
        """-1 for a model that is not listed, as in Qt."""
        return next((row for row, entry in enumerate(self._entries) if entry.id == model_id), -1)

    def show_entries(self, entries: list[Entry], in_use: str) -> None:
        """`entries` are in the library's order: the built-in model, then the oldest first."""
        wanted = entries[:1] + entries[:0:-1]
        ids = {entry.id for entry in wanted}
        for row in reversed(range(len(self._entries))):
            if self._entries[row].id not in ids:
                self.removeRow(row)
                del self._entries[row]
        for row, entry in enumerate(wanted):
            if row == len(self._entries) or self._entries[row].id != entry.id:
                self._entries.insert(row, entry)
                self.insertRow(row, _items(entry))
            elif self._entries[row] != entry:
                self._entries[row] = entry
                for column, item in enumerate(_items(entry)):
                    self.setItem(row, column, item)
            self.item(row, NAME).setFont(fonts.font(bold=entry.id == in_use))


class TickedModels(QSortFilterProxyModel):
    """Some rows, each with a box to tick. The owner keeps the ticks, and answers `toggled`."""

    toggled = Signal(str)  # a model's ID

    def __init__(
        self, models: ModelList, is_listed: Callable[[Entry], bool], ticked: Collection[str]
    ) -> None:
        super().__init__()
        self._models, self._is_listed, self._ticked = models, is_listed, ticked
        self.setSortRole(ORDER)
        self.setSourceModel(models)

    def entry(self, index: Index) -> Entry:
        return self._models.entry(self.mapToSource(index).row())

    def filterAcceptsRow(self, row: int, parent: Index) -> bool:
        return self._is_listed(self._models.entry(row))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == NAME:
            is_ticked = self.entry(index).id in self._ticked
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.toggled.emit(self.entry(index).id)
        self.dataChanged.emit(index, index)
        return True


def _story(card: Card) -> str:
    lines = []
    if card.is_scored:
        share = percent(card.accuracy)
        lines.append(tr("{share} right on {data}", share=share, data=shown_set(card.test_set)))
    if card.class_names:
        lines.append(tr("Classes: {names}", names=listing(card.class_names)))
    if card.imported:
        lines.append(f"{card.recipe.activation}, {Normalization(card.mean, card.std).code}")
    return "\n".join(lines)


def _items(entry: Entry) -> list[QStandardItem]:
    card, name = entry.card, entry.name
    story = _story(card) if card else entry.problem
    is_scored = bool(card and card.is_scored)
    age = 0 if entry.is_built_in else int(entry.id) if entry.id.isdecimal() else 1
    cells: dict[int, tuple[str, object, str]] = {  # the text, what it is sorted by, and its tip
        NAME: (name, name.casefold(), f"{name}\n{story}"),
        MADE: (entry.made, age, ""),
        # The accuracy leads, where a long name cannot push it out of sight.
        SUMMARY: (
            f"{percent(card.accuracy)}   {name}" if card and is_scored else name,
            "",
            f"{name}\n{story}",
        ),
    }
    if card and card.imported:
        cells[RECIPE] = tr("imported"), "", _story(card)
    elif card:
        recipe = describe(card.recipe)
        seconds = f"{card.seconds:,.{1 if card.seconds < 100 else 0}f} s"
        cells[RECIPE] = recipe, recipe, recipe
        cells[TIME] = seconds, card.seconds, tr("Trained on the {device}", device=card.device)
    if card:
        tested = tr("Tested on {data}", data=shown_set(card.test_set)) if is_scored else ""
        cells[ACCURACY] = percent(card.accuracy) if is_scored else "–", card.accuracy, tested
    items = [QStandardItem() for _ in range(SUMMARY + 1)]
    for column, item in enumerate(items):
        text, order, tip = cells.get(column, ("", "", ""))
        item.setText(text)
        item.setData(order, ORDER)
        item.setToolTip(plain_tooltip(tip) if tip else "")
        item.setEditable(False)
        if column in NUMBERS:
            item.setTextAlignment(RIGHT)
    return items
