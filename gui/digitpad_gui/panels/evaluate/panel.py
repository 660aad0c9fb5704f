"""The Evaluate tab: how the active model does on labelled digits."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import PREPARING
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.data.own_data import load_test_set
from digitpad.explain.evaluation import Evaluation, evaluate
from digitpad.recognizer import Recognizer
from digitpad.store.samples import SampleStore
from digitpad.training.events import Event
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.base.text import counted, percent, plain_tooltip
from digitpad_gui.jobs.notes import LoadingNotes
from digitpad_gui.panels.evaluate.mistakes import MistakesView
from digitpad_gui.panels.evaluate.reliability import ReliabilityDiagram
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choosers import choose_folder, choose_ink_file
from digitpad_gui.widgets.controls import menu_button, sentence
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, column, row

Source = Path | Callable[[], Examples]


def own_samples(store: SampleStore) -> Examples:
    if samples := store.all():
        return Examples.of(samples)
    raise DigitpadError("you have no samples yet; make some under My handwriting")


def score(recognizer: Recognizer, source: Source | Examples) -> Generator[Event, None, Evaluation]:
    if isinstance(source, Path):
        source = yield from load_test_set(source)
    yield PREPARING
    evaluation = evaluate(recognizer, source if isinstance(source, Examples) else source())
    # These are cached, so working them out here spares the GUI thread.
    _ = evaluation.confusion, evaluation.bins, evaluation.verdicts
    return evaluation


class EvaluatePanel(ScrollingPanel):
    """It scores only while it is in view, and catches up when it is shown."""

    opened = Signal(list)  # the file or folder that it tests on, if any
    picked = Signal(object, int)  # a frame to explain, and its label

    def __init__(self, model: ModelInUse, samples: SamplesState, tasks: Tasks) -> None:
        super().__init__("Evaluate")
        self._model, self._tasks = model, tasks
        self._own_samples = partial(own_samples, samples.store)
        self._source: Source = mnist_test_set
        self._examples: Examples | None = None  # kept, since a folder is slow to read again
        self._notes = LoadingNotes()
        self._task: Task | None = None
        self._is_stale = True
        self.evaluation: Evaluation | None = None

        self.mistakes, self.reliability = MistakesView(), ReliabilityDiagram()
        confidence = QWidget()
        words = "An honest model's bars end on the dashed line: when it says 70%, it is 70% right."
        column(confidence, controls.caption(words), self.reliability)
        self.views = Views("View", {"Mistakes": self.mistakes, "Confidence": confidence})
        self.headline, self.detail = controls.label(scale=1.6, bold=True), sentence()
        self.message, self.caveat = sentence(), Banner("warning")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(self.views)
        title = "Test on labelled digits"
        self.test_on = menu_button(
            "Test on",
            "Choose the labelled digits to score the model on",
            {
                "&MNIST's test set": lambda: self.use(mnist_test_set),
                "My &samples": lambda: self.use(self._own_samples),
                "An &ink file…": lambda: choose_ink_file(self, title, self.use),
                "A &folder…": lambda: choose_folder(self, title, self.use),
            },
        )
        summary = row(self.headline, self.detail)
        summary.setStretch(1, 1)
        layout = self.fill(
            row(self.views.choice, STRETCH, self.test_on), summary, self.caveat, self._body
        )
        layout.setStretchFactor(self._body, 1)

        self.mistakes.picked.connect(self.picked)
        model.changed.connect(self._outdate)
        samples.changed.connect(self._on_samples_changed)

    def use(self, source: Source) -> None:
        self._source, self._examples, self.evaluation = source, None, None
        self.mistakes.matrix.cell = None
        self.opened.emit([source] if isinstance(source, Path) else [])
        self._outdate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _on_samples_changed(self) -> None:
        if self._source is self._own_samples:
            self._examples = None
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        if not (self._is_stale and self.isVisible()):
            return
        if self.evaluation:
            self.detail.setText("Testing again…")
        else:
            self._say("Testing…")
        if self._task:
            self._task.abandon()
        if self._examples is None:
            self._notes = LoadingNotes()
        self._is_stale = False
        work = partial(score, self._model.recognizer, self._examples or self._source)
        self._task = self._tasks.start(work, on_failure=self._on_failure)
        self._task.yielded.connect(self._on_event)
        self._task.finished.connect(self._show)

    def _on_event(self, event: Event) -> None:
        self._notes.take(event)

    def _on_failure(self, message: str) -> None:
        self.evaluation = None
        self._say(f"Nothing could be tested: {message}\n\nChoose other digits under “Test on”.")

    def _say(self, text: str) -> None:
        self.headline.clear()
        self.detail.clear()
        self.caveat.say("")
        self.message.setText(text)
        self.views.choice.setEnabled(False)
        self._body.setCurrentWidget(self.message)

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation, self._examples = evaluation, evaluation.examples
        wrong, total = counted(len(evaluation.mistakes()), "mistake"), len(evaluation.examples)
        detail = f"{wrong} in {counted(total, 'digit')} from {evaluation.examples.name}."
        detail = f"{detail} {self._notes.summary}".strip()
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
