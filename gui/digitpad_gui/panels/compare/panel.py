"""The Compare tab: the curves of chosen runs, over a table of where they differ."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from digitpad.base.destinations import CSV
from digitpad.base.language import joined_names, tr, tr_later
from digitpad.explain.comparing import CLOCKS, MEASURES, Measure, export_history
from digitpad.explain.differences import caveats, shared
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.panels.compare.curves import Curves
from digitpad_gui.panels.compare.runs import MOST_RUNS, RunsTable
from digitpad_gui.state.choices import Choices
from digitpad_gui.state.library import LibraryState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.choosers import choose_destination
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, row

TITLES: dict[Measure, str] = {
    "loss": tr_later("Loss"),
    "accuracy": tr_later("Accuracy"),
    "error": tr_later("Error"),
}
CAPTIONS: dict[Measure, str] = {
    "loss": tr_later("Training pushes the loss down. A test loss that rises again is overfitting."),
    "accuracy": tr_later("The test set's accuracy is on digits that the run never learned from."),
    "error": tr_later("Near the top, the share of mistakes tells runs apart better than accuracy."),
}


class ComparePanel(ScrollingPanel):
    recipe_requested = Signal(object)  # the Card whose recipe should go into Settings

    def __init__(
        self, library: LibraryState, trainer: Trainer, saver: Saver, choices: Choices
    ) -> None:
        super().__init__(tr("Compare"))
        self._library, self._trainer, self._saver, self._choices = library, trainer, saver, choices
        self.measure = Choice(tr("Measure"), map(tr, TITLES.values()))
        self.clock = Choice(tr("Horizontal axis"), map(tr, CLOCKS.values()))
        self.measure.setToolTip(tr("What the curves show"))
        self.clock.setToolTip(
            tr("Count the passes over the data, the steps, or the time that they took")
        )
        self.log_scale, self.both = QCheckBox(tr("Log scale")), QCheckBox(tr("Training set"))
        self.log_scale.setToolTip(tr("Spreads out the small values at the end of a run"))
        self.both.setToolTip(tr("Also draw each run on its own training set, dashed"))
        tip = tr("Put the selected run's recipe into the Training tab's Settings")
        self.load = controls.button(tr("Load recipe"), tip, self._load)
        tip = tr("Save the ticked runs' curves as a spreadsheet")
        self.export = controls.button(tr("Save CSV…"), tip, self._ask_for_csv)
        self.caption, self.advice = controls.caption(), controls.caption()
        self.curves, self.runs = Curves(), RunsTable()
        axes = row(self.measure, tr("by"), self.clock, STRETCH, self.log_scale)
        words = row(self.caption, self.both)
        actions = row(self.advice, self.load, self.export)
        for line, label in (words, self.caption), (actions, self.advice):
            label.setMinimumWidth(1)
            line.setStretch(0, 1)
        layout = self.fill(axes, words, self.curves, actions, self.runs)
        layout.setStretchFactor(self.curves, 2)
        layout.setStretchFactor(self.runs, 1)
        self._stored = self._restore()
        self._series: list[str] = []

        library.changed.connect(self._catch_up)
        for signal in (
            *(self.measure.chosen, self.clock.chosen),
            *(self.log_scale.toggled, self.both.toggled, self.runs.changed),
        ):
            signal.connect(self._plot)
        for chosen in (
            *(self.measure.chosen, self.clock.chosen, self.log_scale.clicked, self.both.clicked),
            self.runs.itemChanged,
        ):
            chosen.connect(self._remember)
        self.runs.currentItemChanged.connect(self._enable)
        self.curves.restyled.connect(self.runs.show_ticks)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _restore(self) -> dict[str, str]:
        stored = self._choices.of("compare")
        for choice, keys, wanted in (
            (self.measure, list[str](MEASURES), stored.get("measure")),
            (self.clock, list[str](CLOCKS), stored.get("clock")),
        ):
            choice.show_index(keys.index(wanted) if wanted in keys else 0)
        self.log_scale.setChecked(stored.get("log") == "on")
        self.both.setChecked(stored.get("training") != "off")
        return stored

    def _remember(self) -> None:
        self._choices.keep(
            "compare",
            {
                "measure": list(MEASURES)[self.measure.index],
                "clock": list(CLOCKS)[self.clock.index],
                "log": "on" if self.log_scale.isChecked() else "off",
                "training": "on" if self.both.isChecked() else "off",
                "ticked": "/".join(entry.id for _, entry in self.runs.ticked),
                "newest": self._library.entries[-1].id if self._library.entries else "",
            },
        )

    def _catch_up(self) -> None:
        entries = self._library.entries
        if not (self.isVisible() and entries):
            return
        self.runs.show_entries(entries)
        stored, self._stored = self._stored, {}
        if stored.get("newest") == entries[-1].id:  # or else the newer runs are the ones in mind
            self.runs.tick_only(stored.get("ticked", "").split("/"))
        series = self._trainer.series
        if series != self._series and set(series) <= {entry.id for entry in entries}:
            self._series = series
            self.runs.tick_only(series)
            self._remember()

    def _plot(self) -> None:
        measure, clock = list(MEASURES)[self.measure.index], list(CLOCKS)[self.clock.index]
        self.log_scale.setEnabled(measure != "accuracy")
        is_log = self.log_scale.isEnabled() and self.log_scale.isChecked()
        self.curves.show_runs(
            self.runs.shown, measure, clock, is_log=is_log, both=self.both.isChecked()
        )
        self.caption.setText(tr(CAPTIONS[measure]))
        self.advice.setText(self._advice(measure == "loss", clock == "batches"))
        self._enable()

    def _enable(self) -> None:
        current = self.runs.current
        self.load.setEnabled(bool(current and current.card and current.card.is_repeatable))
        self.export.setEnabled(bool(self.runs.ticked))

    def _advice(self, shows_loss: bool, by_batches: bool) -> str:
        cards = self.runs.cards
        if self.runs.topLevelItemCount() < 2 and cards:
            return tr("This is the built-in model’s run. Train a few of your own to compare them.")
        if not cards:
            return tr("Tick a run to see its curve.")
        if doubts := caveats(cards, of_loss=shows_loss):
            return doubts[0]
        if by_batches and not all(card.batches_per_epoch for card in cards):
            return tr("A short run of an older Digitpad did not count its batches.")
        if known := shared(cards):
            return tr("All the ticked runs have: {changes}.", changes=joined_names(known))
        return tr("Tick up to {count} runs.", count=MOST_RUNS)

    def _load(self) -> None:
        if entry := self.runs.current:
            self.recipe_requested.emit(entry.card)

    def _ask_for_csv(self) -> None:
        title = tr("Export the ticked runs' history")
        choose_destination(self, title, "history.csv", self._export_csv)

    def _export_csv(self, path: Path) -> None:
        runs = [(entry.name, entry.card) for _, entry in self.runs.ticked if entry.card]
        self._saver.save(path, CSV, partial(export_history, runs))
