"""The Evaluate tab: how the active model does on labelled digits."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import PREPARING, Note
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.data.own_data import load_test_set
from digitpad.explain.evaluation import Evaluation, evaluate
from digitpad.recognizer import Recognizer
from digitpad.store.samples import SampleStore, as_examples
from digitpad.training.events import Event
from digitpad_gui import theme
from digitpad_gui.panels.evaluate.mistakes import MistakesPage
from digitpad_gui.panels.evaluate.reliability import ReliabilityDiagram
from digitpad_gui.session import Session
from digitpad_gui.teacher import Teacher
from digitpad_gui.widgets.choosers import choose_folder, choose_ink_file
from digitpad_gui.widgets.numbers import counted, percent
from digitpad_gui.widgets.pages import STRETCH, Pages, Panel, column, menu_button, row, sentence
from digitpad_gui.workers import Task

Source = Path | Callable[[], Examples]


def own_samples() -> Examples:
    if samples := SampleStore().all():
        return as_examples(samples)
    raise DigitpadError("you have no samples yet; make some under My handwriting")


def score(recognizer: Recognizer, source: Source | Examples) -> Generator[Event, None, Evaluation]:
    if isinstance(source, Path):
        source = yield from load_test_set(source)
    yield PREPARING
    evaluation = evaluate(recognizer, source if isinstance(source, Examples) else source())
    # These are cached, so working them out here spares the GUI thread.
    _ = evaluation.confusion, evaluation.bins, evaluation.verdicts
    return evaluation


class EvaluatePanel(Panel):
    """It scores only while it is in view, and catches up when it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__("Evaluate")
        self._session = session
        self._source: Source = mnist_test_set
        self._examples: Examples | None = None  # kept, since a folder is slow to read again
        self._left_out: list[str] = []
        self._task: Task | None = None
        self._is_stale = True
        self.evaluation: Evaluation | None = None

        self.mistakes, self.reliability = MistakesPage(session), ReliabilityDiagram()
        confidence = QWidget()
        words = "An honest model's bars end on the dashed line: when it says 70%, it is 70% right."
        column(confidence, theme.caption(words), self.reliability)
        self.pages = Pages("View", {"Mistakes": self.mistakes, "Confidence": confidence})
        self.headline, self.detail = theme.label(scale=1.6, bold=True), sentence()
        self.message = sentence()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        self._body.addWidget(self.message)
        self._body.addWidget(self.pages)
        title = "Test on labelled digits"
        self.test_on = menu_button(
            "Test on",
            "Choose the labelled digits to score the model on",
            {
                "&MNIST's test set": lambda: self.use(mnist_test_set),
                "My &samples": lambda: self.use(own_samples),
                "An &ink file…": lambda: choose_ink_file(self, title, self.use),
                "A &folder…": lambda: choose_folder(self, title, self.use),
            },
        )
        summary = row(self.headline, self.detail)
        summary.setStretch(1, 1)
        layout = self.fill(row(self.pages.choice, STRETCH, self.test_on), summary, self._body)
        layout.setStretchFactor(self._body, 1)

        session.model_changed.connect(self._outdate)
        Teacher.of(session).samples_changed.connect(self._on_samples_changed)

    def use(self, source: Source) -> None:
        self._source, self._examples, self.evaluation = source, None, None
        self.mistakes.matrix.cell = None
        self._outdate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _on_samples_changed(self) -> None:
        if self._source is own_samples:
            self._examples = None
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        recognizer = self._session.recognizer
        if not (self._is_stale and self.isVisible()):
            return
        if self.evaluation:
            self.detail.setText("Testing again…")
        else:
            self._say("Testing…")
        if recognizer is None:
            return
        if self._task:
            self._task.abandon()
        if self._examples is None:
            self._left_out = []
        self._is_stale = False
        self._task = Task(
            partial(score, recognizer, self._examples or self._source), all_cores=True
        )
        self._task.yielded.connect(self._on_event)
        self._task.finished.connect(self._show)
        self._task.failed.connect(self._on_failure)
        self._session.start(self._task)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Note) and event.is_warning:
            self._left_out.append(event.text)

    def _on_failure(self, message: str) -> None:
        self.evaluation = None
        self._say(f"Nothing could be tested: {message}\n\nChoose other digits under “Test on”.")

    def _say(self, text: str) -> None:
        self.headline.clear()
        self.detail.clear()
        self.message.setText(text)
        self.pages.choice.setEnabled(False)
        self._body.setCurrentWidget(self.message)

    def _show(self, evaluation: Evaluation) -> None:
        assert self._session.recognizer
        self.evaluation, self._examples = evaluation, evaluation.examples
        wrong, total = counted(len(evaluation.mistakes()), "mistake"), len(evaluation.examples)
        detail = f"{wrong} in {counted(total, 'digit')} from {evaluation.examples.name}."
        if self._source is own_samples and self._session.recognizer.model.card.samples:
            detail += " This flatters the model, which has learned from your samples."
        if self._left_out:
            detail += f" {counted(len(self._left_out), 'input')} could not be used."
        self.headline.setText(percent(evaluation.accuracy))
        self.detail.setText(detail)
        self.detail.setToolTip(theme.plain_tooltip("\n".join([detail, *self._left_out[:10]])))
        self.mistakes.show_evaluation(evaluation)
        self.reliability.evaluation = evaluation
        self.reliability.update()
        self.pages.choice.setEnabled(True)
        self._body.setCurrentWidget(self.pages)
