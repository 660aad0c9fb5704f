"""The table of the library's runs, in which some are ticked. It shows where those differ."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from digitpad.base.language import tr, trc
from digitpad.explain.differences import columns, legend_name, shared, table_name
from digitpad.model.card import Card
from digitpad.model.recipe import OPTIONS
from digitpad.store.library import BUILT_IN, Entry
from digitpad_gui.base.colours import LIGHT, current_colours
from digitpad_gui.base.text import percent, plain_tooltip
from digitpad_gui.panels.compare.curves import Shown
from digitpad_gui.widgets.figure import RIGHT
from digitpad_gui.widgets.layout import yielding

MOST_RUNS = len(LIGHT.series)  # one for each colour; more curves could not be told apart
FIRST_RUNS = 3  # the newest, ticked to begin with
SWATCH, CELL_MARGINS = 10, 20  # pixels
ID, ORDER = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
NOTHING = "–"


class _Row(QTreeWidgetItem):
    def __lt__(self, other: QTreeWidgetItem) -> bool:
        column = self.treeWidget().sortColumn()
        return self.data(column, ORDER) < other.data(column, ORDER)


class RunsTable(QTreeWidget):
    """A ticked run keeps its slot, and so its colour, while others come and go."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setAccessibleName(tr("Runs to compare"))
        yielding(self, 5 * self.fontMetrics().height())
        self._slots: dict[str, int] = {}  # by model ID, from the longest ticked to the latest
        self._entries: dict[str, Entry] = {}
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.sortByColumn(0, Qt.SortOrder.DescendingOrder)
        self.setSortingEnabled(True)
        self.itemChanged.connect(self._on_ticked)

    @property
    def ticked(self) -> list[tuple[int, Entry]]:
        return sorted((slot, self._entries[model_id]) for model_id, slot in self._slots.items())

    @property
    def cards(self) -> list[Card]:
        """Of the ticked runs."""
        return [entry.card for _, entry in self.ticked if entry.card]

    @property
    def shown(self) -> list[Shown]:
        """The ticked runs, each named by what sets it apart from the others."""
        return [
            Shown(slot, _numbered(entry, legend_name(entry.card, self.cards)), entry.card)
            for slot, entry in self.ticked
            if entry.card
        ]

    @property
    def current(self) -> Entry | None:
        item = self.currentItem()
        return self._entries.get(item.data(0, ID)) if item else None

    def show_entries(self, entries: list[Entry]) -> None:
        """A run that has just arrived is ticked, since it is the one in mind."""
        readable = {entry.id: entry for entry in entries if entry.card}
        if readable == self._entries:
            return
        arrived = [model_id for model_id in readable if model_id not in self._entries]
        self._entries = readable
        for gone in self._slots.keys() - readable:
            del self._slots[gone]
        runs = [key for key in arrived if key != BUILT_IN and _is_run(readable[key])]
        # The built-in model's long run would squeeze the others, so it only stands in for them.
        if runs and list(self._slots) == [BUILT_IN]:
            self._slots.clear()
        for model_id in runs[-FIRST_RUNS:] or {BUILT_IN}.intersection(arrived):
            self._tick(model_id)
        self.show_ticks()

    def tick_only(self, model_ids: Iterable[str]) -> None:
        """Those that are not listed are passed over, and if that is all of them nothing changes."""
        if listed := [key for key in dict.fromkeys(model_ids) if key in self._entries]:
            self._slots.clear()
            for model_id in listed:
                self._tick(model_id)
            self.show_ticks()

    def show_ticks(self) -> None:
        fields, known = columns(self.cards), shared(self.cards)
        figures = [
            trc("accuracy on a set", "Test"),
            trc("accuracy on a set", "Training"),
            tr("Time"),
        ]
        headings = [tr("Model"), *(tr(OPTIONS[field].label) for field in fields), *figures]
        # Rows change in place, since this may be called from within one's own click.
        rows = {row.data(0, ID): row for row in self.findItems("", Qt.MatchFlag.MatchContains)}
        with QSignalBlocker(self):
            if len(headings) != self.columnCount() and self.sortColumn():
                self.sortByColumn(0, Qt.SortOrder.DescendingOrder)
            self.setSortingEnabled(False)
            self.setColumnCount(len(headings))
            self.setHeaderLabels(headings)
            for column in range(1, len(headings)):
                self.headerItem().setTextAlignment(column, RIGHT)
            for gone in rows.keys() - self._entries:
                self.takeTopLevelItem(self.indexOfTopLevelItem(rows[gone]))
            for age, entry in enumerate(self._entries.values()):
                row = rows.get(entry.id) or _Row(self)
                self._fill(row, entry, age, known, fields)
            self.setSortingEnabled(True)
            if not self.currentItem() and (first := self.topLevelItem(0)):
                self.setCurrentItem(first)
        self._share_width()
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space ticks only in the first column, so the cursor is kept there.
        self.setCurrentIndex(self.currentIndex().siblingAtColumn(0))
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """The names take what the rest leave. The table scrolls before a ticked one is cut off."""
        header, metrics = self.header(), self.fontMetrics()
        rows = self.findItems("", Qt.MatchFlag.MatchContains)
        for column in range(1, self.columnCount()):
            texts = (row.text(column) for row in (self.headerItem(), *rows))
            header.resizeSection(column, max(map(metrics.horizontalAdvance, texts)) + CELL_MARGINS)
        rest = header.length() - header.sectionSize(0)
        names = [metrics.horizontalAdvance(r.text(0)) for r in rows if r.data(0, ID) in self._slots]
        needed = max(names, default=0) + SWATCH + CELL_MARGINS + 2 * metrics.height()
        header.resizeSection(0, max(self.viewport().width() - rest, needed))

    def _fill(
        self, row: QTreeWidgetItem, entry: Entry, age: int, known: list[str], fields: list[str]
    ) -> None:
        card = entry.card
        assert card
        slot = self._slots.get(entry.id)
        name = _numbered(entry, table_name(card, [] if slot is None else known, fields))
        cells: list[tuple[str, float | str]] = [(name, age)]
        for field in fields:
            value = getattr(card.recipe, field)
            text = f"{value:g}" if isinstance(value, float) else OPTIONS[field].format(value)
            cells.append((text if card.is_repeatable else NOTHING, _order(value)))
        for share in card.accuracy if card.is_scored else None, card.train_accuracy:
            cells.append((NOTHING, -1) if share is None else (percent(share), share))
        seconds = f"{card.seconds:,.{1 if card.seconds < 100 else 0}f} s"
        cells.append((NOTHING if card.imported else seconds, card.seconds))
        for column, (text, order) in enumerate(cells):
            row.setText(column, text)
            row.setData(column, ORDER, order)
            row.setToolTip(column, plain_tooltip(entry.name))
            if column:
                row.setTextAlignment(column, RIGHT)
        row.setData(0, ID, entry.id)
        row.setCheckState(0, Qt.CheckState.Unchecked if slot is None else Qt.CheckState.Checked)
        swatch = QPixmap(SWATCH, SWATCH)
        swatch.fill(QColor(0, 0, 0, 0) if slot is None else current_colours().series[slot])
        row.setIcon(0, QIcon(swatch))

    def _tick(self, model_id: str) -> None:
        if len(self._slots) == MOST_RUNS:
            del self._slots[next(iter(self._slots))]
        self._slots[model_id] = min(set(range(MOST_RUNS)) - set(self._slots.values()))

    def _on_ticked(self, row: QTreeWidgetItem) -> None:
        if self._slots.pop(row.data(0, ID), None) is None:
            self._tick(row.data(0, ID))
        self.show_ticks()


def _is_run(entry: Entry) -> bool:
    return bool(entry.card and entry.card.is_repeatable)


def _numbered(entry: Entry, name: str) -> str:
    """Its number tells apart runs whose names no longer do."""
    if entry.is_built_in:
        return entry.name
    return f"#{entry.id}  {name}" if entry.id.isdecimal() else name


def _order(value: object) -> float | str:
    if isinstance(value, tuple):
        return float(sum(value))
    return value if isinstance(value, int | float | str) else math.inf
