"""The table of the library's runs, in which some are ticked."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from digitpad.store.library import BUILT_IN, Entry
from digitpad.training.presets import describe
from digitpad_gui import theme
from digitpad_gui.widgets.figure import RIGHT
from digitpad_gui.widgets.numbers import percent
from digitpad_gui.widgets.pages import yielding

MOST_RUNS = len(theme.LIGHT.series)  # one for each colour; more curves could not be told apart
FIRST_RUNS = 3  # the newest, ticked to begin with
SWATCH = 10  # pixels
NAME, RECIPE, TIME, ACCURACY = range(4)


def _is_personal(entry: Entry) -> bool:
    return bool(entry.card and entry.card.parent)


def _swatch(colour: QColor) -> QIcon:
    swatch = QPixmap(SWATCH, SWATCH)
    swatch.fill(colour)
    return QIcon(swatch)


class _Run(QTreeWidgetItem):
    def __init__(self, entry: Entry) -> None:
        card = entry.card
        assert card
        recipe = describe(card.recipe)
        seconds = f"{card.seconds:,.{1 if card.seconds < 100 else 0}f} s"
        super().__init__([entry.name, recipe, seconds, percent(card.accuracy)])
        self.entry = entry
        self._order = (entry.name.casefold(), recipe, card.seconds, card.accuracy)
        tips = entry.name, recipe, f"Trained on the {card.device}", f"Tested on {card.test_set}"
        for column, tip in enumerate(tips):
            self.setToolTip(column, theme.plain_tooltip(tip))
        for column in TIME, ACCURACY:
            self.setTextAlignment(column, RIGHT)

    def __lt__(self, other: _Run) -> bool:  # type: ignore[override]
        column = self.treeWidget().sortColumn()
        return self._order[column] < other._order[column]  # type: ignore[operator]


class RunsTable(QTreeWidget):
    """A ticked run keeps its `slot`, and so its colour, while others come and go."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        yielding(self, 5 * self.fontMetrics().height())
        self._slots: dict[str, int] = {}  # by model ID, from the longest ticked to the latest
        self._entries: dict[str, Entry] = {}
        self.setAccessibleName("Runs to compare")
        self.setHeaderLabels(["Model", "Recipe", "Time", "Accuracy"])
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        for column in NAME, RECIPE:
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column in TIME, ACCURACY:
            self.headerItem().setTextAlignment(column, RIGHT)
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance("Accuracy") + 30)
        self.header().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.itemChanged.connect(self._on_ticked)

    @property
    def ticked(self) -> list[tuple[int, Entry]]:
        return sorted((slot, self._entries[model_id]) for model_id, slot in self._slots.items())

    def show_entries(self, entries: list[Entry]) -> None:
        """Newest first. A run that has just arrived is ticked, since it is the one in mind."""
        readable = {entry.id: entry for entry in entries if entry.card}
        if readable == self._entries:
            return
        arrived = [model_id for model_id in readable if model_id not in self._entries]
        self._entries = readable
        self._slots = {key: slot for key, slot in self._slots.items() if key in readable}
        runs = [key for key in arrived if key != BUILT_IN and not _is_personal(readable[key])]
        # The built-in model's long run would squeeze the others, so it only stands in for them.
        if runs and list(self._slots) == [BUILT_IN]:
            self._slots.clear()
        for model_id in runs[-FIRST_RUNS:] or {BUILT_IN}.intersection(arrived):
            self._tick(model_id)
        self.clear()
        self.setSortingEnabled(False)  # or Qt would insert them back to front
        self.addTopLevelItems([_Run(entry) for entry in reversed(readable.values())])
        self.setSortingEnabled(True)
        self.show_ticks()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space ticks only in the first column, so the cursor is kept there.
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(NAME))
        super().keyPressEvent(event)

    def _tick(self, model_id: str) -> None:
        if len(self._slots) == MOST_RUNS:
            del self._slots[next(iter(self._slots))]
        self._slots[model_id] = min(set(range(MOST_RUNS)) - set(self._slots.values()))

    def _on_ticked(self, run: _Run) -> None:
        if self._slots.pop(run.entry.id, None) is None:
            self._tick(run.entry.id)
        self.show_ticks()

    def show_ticks(self) -> None:
        series = theme.colours().series
        with QSignalBlocker(self):
            for run in map(self.topLevelItem, range(self.topLevelItemCount())):
                assert isinstance(run, _Run)
                slot, state = self._slots.get(run.entry.id), Qt.CheckState
                run.setCheckState(NAME, state.Unchecked if slot is None else state.Checked)
                swatch = QColor(Qt.GlobalColor.transparent) if slot is None else series[slot]
                run.setIcon(NAME, _swatch(swatch))
        self.changed.emit()
