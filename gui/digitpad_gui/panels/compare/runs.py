"""The table of the library's runs, in which some are ticked."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeView

from digitpad.store.library import BUILT_IN, Entry
from digitpad_gui.base.colours import LIGHT, current_colours
from digitpad_gui.state.model_list import (
    ACCURACY,
    MADE,
    NAME,
    RECIPE,
    SUMMARY,
    TIME,
    Index,
    ModelList,
    TickedModels,
)
from digitpad_gui.widgets.layout import yielding

MOST_RUNS = len(LIGHT.series)  # one for each colour; more curves could not be told apart
FIRST_RUNS = 3  # the newest, ticked to begin with
SWATCH = 10  # pixels


def _is_adapted(entry: Entry) -> bool:
    return bool(entry.card and entry.card.parent)


def _swatch(colour: QColor) -> QIcon:
    swatch = QPixmap(SWATCH, SWATCH)
    swatch.fill(colour)
    return QIcon(swatch)


class _Runs(TickedModels):
    """The library's readable models, each with the colour of its curve."""

    def __init__(self, models: ModelList, slots: dict[str, int]) -> None:
        super().__init__(models, lambda entry: entry.card is not None, slots)
        self._slots = slots

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DecorationRole or index.column() != NAME:
            return super().data(index, role)
        slot = self._slots.get(self.entry(index).id)
        return _swatch(QColor(0, 0, 0, 0) if slot is None else current_colours().series[slot])


class RunsTable(QTreeView):
    """A ticked run keeps its `slot`, and so its colour, while others come and go."""

    changed = Signal()

    def __init__(self, models: ModelList) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        yielding(self, 5 * self.fontMetrics().height())
        self._slots: dict[str, int] = {}  # by model ID, from the longest ticked to the latest
        self._entries: dict[str, Entry] = {}
        self.setAccessibleName("Runs to compare")
        self._runs = _Runs(models, self._slots)
        self.setModel(self._runs)
        for column in MADE, SUMMARY:
            self.hideColumn(column)
        self.setSelectionMode(QTreeView.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        for column in NAME, RECIPE:
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column in TIME, ACCURACY:
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance("Accuracy") + 30)
        self.sortByColumn(MADE, Qt.SortOrder.DescendingOrder)
        self.setSortingEnabled(True)
        self._runs.toggled.connect(self._on_ticked)

    @property
    def ticked(self) -> list[tuple[int, Entry]]:
        return sorted((slot, self._entries[model_id]) for model_id, slot in self._slots.items())

    def show_entries(self, entries: list[Entry]) -> None:
        """A run that has just arrived is ticked, since it is the one in mind."""
        readable = {entry.id: entry for entry in entries if entry.card}
        if readable == self._entries:
            return
        arrived = [model_id for model_id in readable if model_id not in self._entries]
        self._entries = readable
        for gone in self._slots.keys() - readable:
            del self._slots[gone]
        runs = [key for key in arrived if key != BUILT_IN and not _is_adapted(readable[key])]
        # The built-in model's long run would squeeze the others, so it only stands in for them.
        if runs and list(self._slots) == [BUILT_IN]:
            self._slots.clear()
        for model_id in runs[-FIRST_RUNS:] or {BUILT_IN}.intersection(arrived):
            self._tick(model_id)
        self.show_ticks()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space ticks only in the first column, so the cursor is kept there.
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(NAME))
        super().keyPressEvent(event)

    def _tick(self, model_id: str) -> None:
        if len(self._slots) == MOST_RUNS:
            del self._slots[next(iter(self._slots))]
        self._slots[model_id] = min(set(range(MOST_RUNS)) - set(self._slots.values()))

    def _on_ticked(self, model_id: str) -> None:
        if self._slots.pop(model_id, None) is None:
            self._tick(model_id)
        self.show_ticks()

    def show_ticks(self) -> None:
        self.viewport().update()
        self.changed.emit()
