"""The strip above the tabs: a run's steps while it trains, and its timeline afterwards."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QFrame, QSlider, QToolButton

from digitpad.base.language import tr
from digitpad_gui.base.icons import load_icon
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.controls import tool_button
from digitpad_gui.widgets.layout import row


class RunActions(NamedTuple):
    batch: QAction
    epoch: QAction
    slowly: QAction
    replay: QAction
    keep: QAction


class Scrubber(QSlider):
    """Its handle jumps to the pointer, as a player's does."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.setValue(round(self.maximum() * event.position().x() / self.width()))


class RunBar(QFrame):
    """It is tinted while the pad, Explain and Evaluate show the run and not the active model."""

    def __init__(self, trainer: Trainer, actions: RunActions, pause: QAction) -> None:
        super().__init__()
        self.setObjectName("run")
        self._trainer, self._timeline = trainer, trainer.timeline
        self.batch, self.epoch, self.slowly, self.replay, self.keep = map(tool_button, actions)
        self.batch.setAutoRepeat(True)
        self.pause, self._is_alone = tool_button(pause), False
        self.bar = controls.thin_bar(tr("Progress of the run"))
        self.slider = Scrubber(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(tr("Timeline of the run"))
        self.slider.setToolTip(tr("Drag to see the model as it was, on the pad and in the tabs"))
        self.slider.setPageStep(5)
        self.place = controls.label(scale=0.92)
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.close_button = QToolButton(autoRaise=True)
        self.close_button.setAccessibleName(tr("Close the timeline"))
        self.close_button.setIcon(load_icon("close"))
        self.close_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(
            *(self.pause, self.batch, self.epoch, self.slowly, self.replay),
            *(self.bar, self.slider, self.place, self.keep, self.close_button),
        )
        layout.setSpacing(6)
        layout.setContentsMargins(3, 2, 6, 2)
        for widget in self.bar, self.slider:
            widget.setMinimumWidth(30)
            layout.setStretchFactor(widget, 1)
        self.setLayout(layout)

        self.slider.valueChanged.connect(self._timeline.scrub)
        self.close_button.clicked.connect(trainer.dismiss)
        for signal in trainer.busy_changed, trainer.progressed, self._timeline.changed:
            signal.connect(self._show)
        self._show()

    def set_alone(self, is_alone: bool) -> None:
        """Without the model's bar, which has Pause, it needs its own."""
        self._is_alone = is_alone
        self._show()

    def _show(self) -> None:
        trainer, timeline = self._trainer, self._timeline
        is_live = trainer.is_training
        for during in self.batch, self.epoch, self.slowly, self.bar:
            during.setVisible(is_live)
        for afterwards in self.replay, self.slider, self.close_button:
            afterwards.setVisible(not is_live)
        self.pause.setVisible(is_live and self._is_alone)
        self.keep.setVisible(bool(trainer.offer) and not is_live)
        self.close_button.setToolTip(
            tr("Discard this run") if trainer.offer else tr("Close the timeline")
        )
        progress = trainer.progress
        controls.show_share(self.bar, progress.batches_done, max(progress.batches, 1))
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(len(timeline.moments) - 1, 0))
            self.slider.setValue(timeline.place)
        self.place.setText(self._words())
        # Room for the longest, or the slider would change its length under the hand that drags it.
        widest = self.place.fontMetrics().horizontalAdvance(self._showing(progress.batches))
        self.place.setMinimumWidth(max(widest, self.place.sizeHint().width()))
        if self.property("showing") != bool(timeline.moment):
            self.setProperty("showing", bool(timeline.moment))
            self.style().polish(self)
            self.update()
        self.setVisible(is_live or bool(trainer.offer) or len(timeline.moments) > 1)

    def _words(self) -> str:
        trainer, moment = self._trainer, self._timeline.moment
        if moment:
            return self._showing(moment.batches_done)
        if trainer.is_training:
            return tr("Preparing…")
        return tr("Drag to look back")

    def _showing(self, done: int) -> str:
        total = self._trainer.progress.batches
        return tr("Showing batch {done:,} of {total:,}", done=done, total=total)
