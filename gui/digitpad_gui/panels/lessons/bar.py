"""One step of a lesson at a time, along the foot of the window, with everything else in reach."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy

from digitpad.base.language import tr
from digitpad_gui.base.spacing import GAP, MARGIN
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.layout import column

if TYPE_CHECKING:
    from digitpad.explain.lessons import Lesson, Step


class LessonBar(QFrame):
    """Hidden while no lesson is open."""

    opened = Signal(bool)  # a lesson, or none
    reached = Signal(object)  # the Step that is now shown
    run_requested = Signal(object)  # the Step whose run is to start

    def __init__(self, back: QAction, on: QAction, close: QAction) -> None:
        super().__init__()
        self.setAccessibleName(tr("Lesson"))
        self.setObjectName("banner")
        self.lesson: Lesson | None = None
        self._back, self._on, self._close, self._index = back, on, close, 0
        self.title, self.place = controls.label(bold=True), controls.caption(wrap=False)
        self.text = QLabel(textFormat=Qt.TextFormat.MarkdownText, wordWrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        tip = tr("Start this step’s run, as the Training tab’s settings have it")
        self.run = controls.button(
            tr("Train this"), tip, lambda: self.run_requested.emit(self.step)
        )
        self.run.setProperty("primary", True)
        heading = column(None, self.title, self.place)
        heading.setSpacing(0)
        heading.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 3, GAP, 3)
        layout.setSpacing(4)
        layout.addLayout(heading)
        layout.addSpacing(MARGIN)
        layout.addWidget(self.text, 1)
        layout.addSpacing(GAP)
        layout.addWidget(self.run)
        for action in back, on, close:
            layout.addWidget(controls.tool_button(action))
        back.triggered.connect(lambda: self._turn_to(self._index - 1))
        on.triggered.connect(lambda: self._turn_to(self._index + 1))
        close.triggered.connect(lambda: self.open(None))
        self.open(None)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self._index] if self.lesson else None

    def open(self, lesson: Lesson | None) -> None:
        self.lesson = lesson
        self.setVisible(lesson is not None)
        self.opened.emit(lesson is not None)
        self._turn_to(0)

    def _turn_to(self, index: int) -> None:
        self._index, steps = index, self.lesson.steps if self.lesson else ()
        self._back.setEnabled(index > 0)
        self._on.setEnabled(index + 1 < len(steps))
        self._close.setEnabled(bool(steps))
        if not (self.lesson and (step := self.step)):
            return
        alike = [each for each in steps if each.is_exercise == step.is_exercise]
        number, count = alike.index(step) + 1, len(alike)
        self.title.setText(self.lesson.title)
        place = (
            tr("Exercise {number} of {count}", number=number, count=count)
            if step.is_exercise
            else tr("Step {number} of {count}", number=number, count=count)
        )
        if self.lesson.is_translated:
            place = tr("{place} · model-translated", place=place)
        self.place.setText(place)
        self.text.setText(step.text)
        self.run.setVisible(step.scene.run is not None)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, step.text))
        self.reached.emit(step)
