"""The Compare tab: the curves of chosen runs, over a table of recipe, time and accuracy."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from digitpad.base.destinations import CSV, PNG
from digitpad.base.files import write_atomically
from digitpad.explain.comparing import CLOCKS, MEASURES, export_history
from digitpad.model.card import Card
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.panels.compare.curves import Curves, encode_png
from digitpad_gui.panels.compare.runs import MOST_RUNS, RunsTable
from digitpad_gui.state.library import LibraryState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.choosers import choose_destination
from digitpad_gui.widgets.controls import menu_button
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, row

CAPTIONS = {
    "loss": "The loss is what training pushes down: the steeper it falls, the faster a run learns.",
    "accuracy": "Accuracy is measured after each epoch, on digits that the run never learned from.",
    "error": "Near the top, the share of mistakes tells runs apart better than accuracy does.",
}


class ComparePanel(ScrollingPanel):
    def __init__(self, library: LibraryState, saver: Saver) -> None:
        super().__init__("Compare")
        self._library, self._saver = library, saver
        self.measure = Choice("Measure", [name.title() for name in MEASURES])
        self.clock = Choice("Horizontal axis", CLOCKS.values())
        self.log_scale = QCheckBox("Log scale")
        self.log_scale.setToolTip("Spreads out the small values at the end of a run")
        self.export = menu_button(
            "Export",
            "Save the ticked runs as a picture or a spreadsheet",
            {"&Plot as PNG…": self._ask_for_png, "&History as CSV…": self._ask_for_csv},
        )
        self.measure.setToolTip("What the curves show")
        self.clock.setToolTip("By epochs shows how well a run learns, and by seconds how cheaply")
        self.caption, self.advice = controls.caption(), controls.caption()
        self.curves, self.runs = Curves(), RunsTable(library.rows)
        choices = row(self.measure, "by", self.clock, STRETCH, self.log_scale, self.export)
        layout = self.fill(choices, self.caption, self.curves, self.advice, self.runs)
        layout.setStretchFactor(self.curves, 5)
        layout.setStretchFactor(self.runs, 2)

        library.changed.connect(self._catch_up)
        for signal in (
            self.measure.chosen,
            self.clock.chosen,
            self.log_scale.toggled,
            self.runs.changed,
        ):
            signal.connect(self._plot)
        self.curves.restyled.connect(self.runs.show_ticks)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible():
            self.runs.show_entries(self._library.entries)

    def _ticked(self) -> list[tuple[str, Card]]:
        return [(entry.name, entry.card) for _, entry in self.runs.ticked if entry.card]

    def _plot(self) -> None:
        measure, clock = list(MEASURES)[self.measure.index], list(CLOCKS)[self.clock.index]
        self.log_scale.setEnabled(measure != "accuracy")
        is_log = self.log_scale.isEnabled() and self.log_scale.isChecked()
        self.curves.show_runs(self.runs.ticked, measure, clock, is_log)
        self.caption.setText(CAPTIONS[measure])
        self.advice.setText(self._advice([card for _, card in self._ticked()], measure == "loss"))
        self.export.setEnabled(bool(self.runs.ticked))

    def _advice(self, cards: list[Card], shows_loss: bool) -> str:
        if self.runs.model().rowCount() < 2 and cards:
            return "This is the built-in model’s run. Train a few of your own to compare them."
        if not cards:
            return "Tick a run to see its curve."
        if not shows_loss and len({card.test_set for card in cards}) > 1:
            return "These runs were tested on different digits, so compare them with care."
        if shows_loss and len({card.recipe.loss for card in cards}) > 1:
            return "These runs use different losses, so compare their accuracy instead."
        if shows_loss and len({bool(card.recipe.augmentation) for card in cards}) > 1:
            return "Some of these runs learn from warped digits, which keeps their loss higher."
        return f"Tick up to {MOST_RUNS} runs."

    def _ask_for_png(self) -> None:
        choose_destination(self, "Export the plot", "curves.png", self._export_png)

    def _ask_for_csv(self) -> None:
        choose_destination(self, "Export the ticked runs' history", "history.csv", self._export_csv)

    def _export_png(self, path: Path) -> None:
        image = self.curves.picture()
        self._saver.save(path, PNG, lambda path: write_atomically(path, encode_png(image)))

    def _export_csv(self, path: Path) -> None:
        self._saver.save(path, CSV, partial(export_history, self._ticked()))
