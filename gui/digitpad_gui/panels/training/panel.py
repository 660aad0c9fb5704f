"""The Training tab: what to train, and how the run is going."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from digitpad_gui.base import fonts
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.base.text import capitalized, counted, duration, percent
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.panels.training.form import RecipeForm
from digitpad_gui.state.notices import Notices
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.layout import ScrollingPanel
from digitpad_gui.widgets.lazy import LazyWidget

NO_LOG = "A run logs its mean loss here every 300 batches, and its accuracy after each epoch."
LOG_LINES = 5000  # a bound on memory; the model's own file keeps every report


class TrainingPanel(ScrollingPanel):
    view_requested = Signal()

    def __init__(self, trainer: Trainer, tasks: Tasks, notices: Notices) -> None:
        super().__init__("Training")
        self._trainer, self._notices = trainer, notices
        self.form = RecipeForm()
        self.headline, self.detail = controls.label(scale=1.35, bold=True), controls.caption()
        self.detail.setMinimumWidth(1)
        self.bar = controls.thin_bar("Progress of the run")
        self.bar.setVisible(False)
        self.warning, self.error = Banner("warning"), Banner("error")
        self.curves = LazyWidget(self._make_curves, plots_by=tasks)
        self.curves.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.curves.setMinimumHeight(150)
        self.log = QPlainTextEdit(readOnly=True, maximumBlockCount=LOG_LINES, tabChangesFocus=True)
        self.log.setAccessibleName("Training log")
        self.log.setPlaceholderText(NO_LOG)
        self.log.setFont(fonts.font(0.9, mono=True))
        self.log.setMinimumHeight(3 * self.log.fontMetrics().height())
        self.log.setSizePolicy(self.curves.sizePolicy())
        parts = (
            self.headline,
            self.detail,
            self.bar,
            self.warning,
            self.error,
            self.curves,
            self.log,
        )
        layout = self.fill(self.form, *parts)
        layout.insertSpacing(1, GAP)
        layout.setStretchFactor(self.curves, 5)
        layout.setStretchFactor(self.log, 2)

        self._log_end = 0
        self.log.verticalScrollBar().rangeChanged.connect(self._follow_log)
        trainer.began.connect(self._wipe)
        trainer.logged.connect(self.log.appendPlainText)
        trainer.warned.connect(self.warning.say)
        trainer.ended.connect(self._on_end)
        for signal in trainer.progressed, trainer.curves_changed, trainer.began:
            signal.connect(self._show_state)
        self._show_state()

    def train_or_stop(self) -> None:
        if self._trainer.is_training:
            self._trainer.stop()
            return
        self.view_requested.emit()
        if plan := self.form.plan():
            self._trainer.start(plan)

    def _make_curves(self) -> QWidget:
        from digitpad_gui.panels.training.curves import RunCurves  # imports pyqtgraph

        return RunCurves(self._trainer)

    def _wipe(self) -> None:
        self.log.clear()
        self.warning.say("")

    def _follow_log(self, start: int, end: int) -> None:
        """The last line stays in view when a banner takes room, unless the user has scrolled up."""
        bar = self.log.verticalScrollBar()
        if bar.value() >= self._log_end:
            bar.setValue(end)
        self._log_end = end

    def _on_end(self) -> None:
        trainer = self._trainer
        if not trainer.kept:
            self.log.appendPlainText(capitalized(trainer.failure) or "Stopped.")
        self._show_state()
        if not self.isVisible() and (trainer.kept or trainer.failure):
            news = f"Training has ended: {self.headline.text()}. {self.warning.label.text()}"
            tell = self._notices.say if trainer.kept else self._notices.complain
            tell(trainer.failure or news)

    def _show_state(self) -> None:
        trainer, progress = self._trainer, self._trainer.progress
        headline, detail = self._words()
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.bar.setVisible(trainer.is_training)
        self.bar.setMaximum(max(progress.batches, 1))
        self.bar.setValue(progress.batches_done)
        self.error.say(capitalized(trainer.failure))
        if trainer.run is None:
            self._wipe()

    def _words(self) -> tuple[str, str]:
        trainer, card, progress = self._trainer, self._trainer.card, self._trainer.progress
        if trainer.is_training:
            if progress.seconds_left is None:
                return "Preparing the data…", "You can go on drawing."
            epoch = min(len(card.epochs) + 1, card.recipe.epochs)
            so_far = (
                f" Test accuracy so far: {percent(card.epochs[-1].accuracy)}."
                if card.epochs
                else ""
            )
            left = f"About {duration(progress.seconds_left)} left."
            return f"Epoch {epoch} of {card.recipe.epochs}", left + so_far
        if trainer.run and not trainer.kept:
            return "The run failed" if trainer.failure else "Stopped", "Your models are unchanged."
        took = f"{counted(card.recipe.epochs, 'epoch')} in {duration(card.seconds)}"
        if trainer.run and not trainer.is_in_use:
            story = f"after {took}. It is saved for comparing, but does not read the pad."
        elif trainer.run:
            story = f"after {took}. The new model is saved, and reads the pad now."
        elif card.parent:
            story = f"after adapting to {counted(card.samples, 'sample')} of yours."
        else:
            story = f"after {took}. Press Train to make a model of your own."
        return f"{percent(card.accuracy)} right", f"On {card.test_set}, {story}"
