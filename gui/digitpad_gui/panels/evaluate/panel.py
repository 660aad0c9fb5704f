"""The Evaluate tab: how the model does on labelled examples."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.base.destinations import CSV, write_file
from digitpad.base.errors import DigitpadError
from digitpad.base.language import joined_sentences, tr, trn
from digitpad.base.progress import PREPARING, Report
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.data.labels import Unlabelled
from digitpad.data.own_data import load_test_set
from digitpad.data.sources import DataSource
from digitpad.explain.evaluation import Evaluation, answers_csv, evaluate
from digitpad.model.class_names import Names
from digitpad.model.set_names import shown_set
from digitpad.recognizer import Recognizer
from digitpad.store.samples import SampleStore
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.base.text import percent, plain_tooltip
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.panels.evaluate.mistakes import MistakesView
from digitpad_gui.panels.evaluate.reliability import ReliabilityDiagram
from digitpad_gui.state.loading_notes import LoadingNotes
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.state.training_data import TrainingData
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choosers import choose_destination
from digitpad_gui.widgets.controls import menu_button, sentence
from digitpad_gui.widgets.data_choosers import add_data_actions
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, column, row

type Source = DataSource | Path | Callable[[Names], Examples]  # a function is given the classes
type Loaded = Examples | Unlabelled


def mnist(class_names: Names) -> Examples:
    if class_names:
        raise DigitpadError(tr("the model's classes are not digits"))
    return mnist_test_set()


def own_samples(store: SampleStore, class_names: Names) -> Examples:
    if samples := store.of(class_names).all():
        return Examples.of(samples, class_names=class_names)
    raise DigitpadError(tr("you have no samples yet; make some under My handwriting"))


def score(
    recognizer: Recognizer, source: Source | Loaded
) -> Generator[Report, None, Evaluation | Unlabelled]:
    class_names = recognizer.model.card.class_names
    if isinstance(source, DataSource | Path):
        source = yield from load_test_set(source, class_names)
    if isinstance(source, Unlabelled):
        return source
    yield PREPARING
    evaluation = evaluate(
        recognizer, source if isinstance(source, Examples) else source(class_names)
    )
    # These are cached, so working them out here spares the GUI thread.
    _ = evaluation.confusion, evaluation.bins, evaluation.verdicts
    return evaluation


class EvaluatePanel(ScrollingPanel):
    """It scores only while it is in view, and catches up when it is shown."""

    opened = Signal(list)  # the file or folder that it tests on, if any
    picked = Signal(object, int)  # a frame to explain, and its label

    def __init__(
        self,
        model: ModelInUse,
        samples: SamplesState,
        data: TrainingData,
        saver: Saver,
        tasks: Tasks,
    ) -> None:
        super().__init__(tr("Evaluate"))
        self._model, self._data, self._saver, self._tasks = model, data, saver, tasks
        self._own_samples = partial(own_samples, samples.store)
        self._class_names = model.card.class_names
        self._source = self._usual_source()
        self._loaded: Loaded | None = None  # kept, since a folder is slow to read again
        self._notes = LoadingNotes()
        self._task: Task | None = None
        self._is_stale = True
        self.evaluation: Evaluation | None = None

        self.mistakes, self.reliability = MistakesView(), ReliabilityDiagram()
        confidence = QWidget()
        words = tr(
            "An honest model's bars end on the dashed line: when it says 70%, it is 70% right."
        )
        column(confidence, controls.caption(words), self.reliability)
        self.views = Views(
            tr("View"), {tr("Mistakes"): self.mistakes, tr("Confidence"): confidence}
        )
        self.headline, self.detail = controls.label(scale=1.6, bold=True), sentence()
        self.message, self.caveat = sentence(), Banner("warning")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.save_answers = controls.button(
            tr("Save the answers…"),
            tr("As the CSV file that Kaggle takes"),
            self._ask_where_to_save,
        )
        self.save_answers.setProperty("primary", True)
        self._notice = QWidget()
        middle = column(self._notice, self.message, row(STRETCH, self.save_answers, STRETCH))
        middle.insertStretch(0)
        middle.addStretch()
        self._body = QStackedWidget()
        self._body.addWidget(self._notice)
        self._body.addWidget(self.views)
        self.test_on = menu_button(
            tr("Test on"),
            tr("Choose the examples to score the model on"),
            {
                tr("&MNIST's test set"): lambda: self.use(mnist),
                tr("My &samples"): lambda: self.use(self._own_samples),
            },
        )
        add_data_actions(self.test_on.menu(), self, tr("Test on labelled examples"), self.use)
        summary = row(self.headline, self.detail)
        summary.setStretch(1, 1)
        layout = self.fill(
            row(self.views.choice, STRETCH, self.test_on), summary, self.caveat, self._body
        )
        layout.setStretchFactor(self._body, 1)

        self.mistakes.picked.connect(self.picked)
        model.changed.connect(self._follow_model)
        samples.changed.connect(self._on_samples_changed)

    def use(self, source: Source) -> None:
        self._source, self.evaluation = source, None
        self.mistakes.matrix.cell = None
        path = source.path if isinstance(source, DataSource) else source
        self.opened.emit([path] if isinstance(path, Path) else [])
        self._load_again()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _usual_source(self) -> Source:
        """For other classes than digits: the data that is chosen for training, if it has them."""
        if not self._class_names:
            return mnist
        data, test = self._data.source, self._data.test_set(self._class_names)
        return (lambda _: test) if data and test and not data.drawn else self._own_samples

    def _follow_model(self) -> None:
        if self._model.card.class_names != self._class_names:
            self._class_names = self._model.card.class_names
            self.use(self._usual_source())
        else:
            self._is_stale = True
            self._catch_up()

    def _on_samples_changed(self) -> None:
        if self._source is self._own_samples:
            self._load_again()

    def _load_again(self) -> None:
        if self._task:
            self._task.abandon()
        self._task, self._loaded, self._is_stale = None, None, True
        self._catch_up()

    def _catch_up(self) -> None:
        """One scoring at a time, and then the newest model, however fast a run brings them."""
        if self._task or not (self._is_stale and self.isVisible()):
            return
        if not self.evaluation:
            self._say(tr("Testing…"))
        if self._loaded is None:
            self._notes = LoadingNotes()
        self._is_stale, source = False, self._loaded or self._source
        work = partial(score, self._model.recognizer, source)
        is_named = isinstance(source, DataSource) and bool(source.named)
        self._task = self._tasks.start(work, trains=is_named, on_failure=self._on_failure)
        self._task.yielded.connect(self._on_event)
        self._task.finished.connect(self._on_result)

    def _on_event(self, event: Report) -> None:
        self._notes.take(event)

    def _on_failure(self, message: str) -> None:
        self._task = self.evaluation = None
        advice = tr("Choose other examples under “Test on”.")
        self._say(tr("Nothing could be tested: {cause}", cause=message) + f"\n\n{advice}")
        self._catch_up()

    def _on_result(self, result: Evaluation | Unlabelled) -> None:
        self._task = None
        if isinstance(result, Evaluation):
            self._show(result)
        else:
            self._loaded = result
            words = trn(
                "{name} has {count} picture and no labels, so there is nothing to score.",
                "{name} has {count:,} pictures and no labels, so there is nothing to score.",
                len(result),
                name=result.name,
            )
            self._say(words)
            self.save_answers.show()
        self._catch_up()

    def _ask_where_to_save(self) -> None:
        pictures, recognizer = self._loaded, self._model.recognizer
        assert isinstance(pictures, Unlabelled)

        def write(path: Path) -> None:
            write_file(path, answers_csv(recognizer, pictures).encode(), CSV)

        def save(path: Path) -> None:
            self._saver.save(path, CSV, write)

        choose_destination(self, tr("Save the answers"), "submission.csv", save)

    def _say(self, text: str) -> None:
        self.headline.clear()
        self.detail.clear()
        self.caveat.say("")
        self.message.setText(text)
        self.save_answers.hide()
        self.views.choice.setEnabled(False)
        self._body.setCurrentWidget(self._notice)

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation, self._loaded = evaluation, evaluation.examples
        total, wrong = len(evaluation.examples), int((~evaluation.right).sum())
        detail = tr(
            "{mistakes} in {examples} from {name}.",
            mistakes=trn("{count} mistake", "{count:,} mistakes", wrong),
            examples=trn("{count} digit", "{count:,} digits", total)
            if evaluation.card.reads_digits
            else trn("{count} example", "{count:,} examples", total),
            name=shown_set(evaluation.examples.name),
        )
        detail = joined_sentences(detail, self._notes.summary)
        self.caveat.say(evaluation.caveat)
        self.headline.setText(percent(evaluation.accuracy))
        self.detail.setText(detail)
        self.detail.setToolTip(
            plain_tooltip("\n".join([detail, *(self._notes.failures + self._notes.remarks)[:10]]))
        )
        self.mistakes.show_evaluation(evaluation)
        self.reliability.evaluation = evaluation
        self.reliability.update()
        self.views.choice.setEnabled(True)
        self._body.setCurrentWidget(self.views)
