"""The Training tab: what to train, and how the run is going."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from digitpad.base.language import joined_sentences, tr
from digitpad.data.sources import DataSource
from digitpad.model.card import Card
from digitpad.model.class_names import Names
from digitpad.training.ingredients import learned_from
from digitpad.training.setups import Setup
from digitpad_gui.base import fonts
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.base.text import capitalized
from digitpad_gui.jobs.training import Pace, Plan, Start, Trainer
from digitpad_gui.panels.training.form import RecipeForm
from digitpad_gui.panels.training.words import gap, words
from digitpad_gui.state.choices import Choices
from digitpad_gui.state.notices import Notices
from digitpad_gui.state.training_data import TrainingData
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choosers import ask
from digitpad_gui.widgets.layout import ScrollingPanel, row
from digitpad_gui.widgets.lazy import LazyWidget

LOG_LINES = 5000  # a bound on memory; the model's own file keeps every report
SPACING = 4  # as within the form, so that the settings fit the log's place exactly


class Log(QPlainTextEdit):
    """It makes way for the settings, and is as tall as they are, so the plots keep their size."""

    def __init__(self, settings: QWidget) -> None:
        super().__init__(readOnly=True, maximumBlockCount=LOG_LINES, tabChangesFocus=True)
        self._settings, self._end = settings, 0
        self.setAccessibleName(tr("Training log"))
        self.setPlaceholderText(
            tr("A run logs its mean loss here every 300 batches, and each epoch’s accuracy.")
        )
        self.setFont(fonts.font(0.9, mono=True))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def sizeHint(self) -> QSize:
        return self._settings.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 3 * self.fontMetrics().height())

    def _follow(self, start: int, end: int) -> None:
        """The last line stays in view when a banner takes room, unless the user has scrolled up."""
        bar = self.verticalScrollBar()
        if bar.value() >= self._end:
            bar.setValue(end)
        self._end = end


class TrainingPanel(ScrollingPanel):
    view_requested = Signal()
    comparison_requested = Signal()

    def __init__(
        self, trainer: Trainer, data: TrainingData, tasks: Tasks, notices: Notices, choices: Choices
    ) -> None:
        super().__init__(tr("Training"))
        self._trainer, self._notices = trainer, notices
        self._next: tuple[Plan, bool] | None = None  # to start once the present run has ended
        self._is_presenting = False
        self.form = RecipeForm(data)
        self.form.load(Setup.from_stored(choices.of("training")))
        self.headline, self.detail = controls.label(scale=1.35, bold=True), controls.caption()
        self.ingredients = controls.caption()
        for caption in self.detail, self.ingredients:
            caption.setMinimumWidth(1)
        self.warning, self.error = Banner("warning"), Banner("error")
        self.curves = LazyWidget(self._make_curves, plots_by=tasks)
        self.curves.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.curves.setMinimumHeight(150)
        self.log = Log(self.form.settings)
        story = row(self.headline, self.detail)
        story.setSpacing(12)
        story.setStretch(1, 1)
        parts = self.ingredients, self.warning, self.error, self.curves, self.log
        layout = self.fill(self.form, story, *parts)
        layout.setSpacing(SPACING)
        layout.insertSpacing(1, SPACING)
        layout.setStretchFactor(self.curves, 1)

        self.form.more.toggled.connect(self._place_log)
        self.form.changed.connect(lambda setup: choices.keep("training", setup.stored()))
        self.form.cure_requested.connect(self._start)
        trainer.began.connect(self._wipe)
        trainer.logged.connect(self.log.appendPlainText)
        trainer.warned.connect(self.warning.say)
        trainer.ended.connect(self._on_end)
        for signal in trainer.progressed, trainer.curves_changed, trainer.pace_changed:
            signal.connect(self._show_state)
        trainer.timeline.changed.connect(self._show_state)
        self._show_state()

    def train_or_stop(self) -> None:
        if self._trainer.is_training:
            self._next = None
            self._trainer.stop(offer=True)
            return
        self.view_requested.emit()
        if plan := self.form.plan():
            self._start(plan)

    def set_up(
        self, setup: Setup, *, data: DataSource | None = None, start: Start = Start.NO
    ) -> None:
        """Fill in the form, as a lesson does. To `start` takes over from a run under way."""
        self.form.load(setup)
        self.form.use_data(data)
        self.form.more.setChecked(bool(setup.options))
        self.view_requested.emit()
        if start is not Start.NO and (plan := self.form.plan()):
            self._start(plan, paused=start is Start.PAUSED)

    def train_on_set(self, class_names: Names) -> None:
        """A few seconds' run on the user's drawings, which leaves the form's settings alone."""
        self.form.use_data(DataSource(drawn=class_names))
        self._start(Plan(Setup("quick"), self.form.data.source), paused=False)

    def set_presenting(self, is_presenting: bool) -> None:
        """For a room, the plots take the log's place too."""
        self._is_presenting = is_presenting
        self._place_log()

    def load_recipe(self, card: Card) -> None:
        """A card never says which file it was trained on, so the choice of data stays."""
        if not card.is_repeatable:
            self._notices.say(tr("That model was not trained from a preset, so it has no recipe."))
            return
        setup = Setup.of(card.recipe, samples=bool(card.samples) or card.recipe.is_classic)
        self.set_up(setup, data=self.form.data.source)
        self.form.more.setChecked(True)

    def _start(self, plan: Plan, *, paused: bool | None = None) -> None:
        is_paused = self.form.start_paused.isChecked() if paused is None else paused
        take_over = partial(self._take_over, plan, is_paused)
        if not self._trainer.has_unsaved_work:
            take_over(waits=False)
            return
        answers: dict[str, Callable[[], object]] = {
            tr("Finish it first"): partial(take_over, waits=True),
            tr("Discard it"): partial(take_over, waits=False),
        }
        ask(self, tr("Training"), tr("Another run is still under way."), answers)

    def _take_over(self, plan: Plan, paused: bool, *, waits: bool) -> None:
        if not self._trainer.is_training:
            self._trainer.start(plan, paused=paused)
            return
        self._next = plan, paused
        if waits:
            self._trainer.set_pace(Pace.FULL)
        else:
            self._trainer.stop()

    def _make_curves(self) -> QWidget:
        from digitpad_gui.panels.training.curves import RunCurves  # imports pyqtgraph

        return RunCurves(self._trainer)

    def _place_log(self) -> None:
        self.log.setHidden(self._is_presenting or self.form.more.isChecked())

    def _wipe(self) -> None:
        self.log.clear()
        self.warning.say("")

    def _on_end(self) -> None:
        trainer = self._trainer
        if self._next:
            (plan, paused), self._next = self._next, None
            trainer.start(plan, paused=paused)
            return
        if not trainer.kept:
            self.log.appendPlainText(capitalized(trainer.failure) or tr("Stopped."))
        self._show_state()
        if self.isVisible() and len(trainer.series) == trainer.runs > 1:
            self.comparison_requested.emit()
        elif not self.isVisible() and (trainer.kept or trainer.failure):
            news = tr("Training has ended: {result}.", result=self.headline.text())
            tell = self._notices.say if trainer.kept else self._notices.complain
            tell(trainer.failure or joined_sentences(news, self.warning.label.text()))

    def _show_state(self) -> None:
        trainer = self._trainer
        headline, detail = words(trainer)
        self.headline.setText(headline)
        self.detail.setText(detail)
        self.ingredients.setText(joined_sentences(learned_from(trainer.card), gap(trainer.card)))
        self.ingredients.setVisible(bool(trainer.card.mix))
        self.error.say(capitalized(trainer.failure))
        if trainer.run is None:
            self._wipe()
