"""The row that is always in view: the active model, the device, and Train."""

import sys
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from digitpad.base.language import tr, tr_later
from digitpad.store.library import BUILT_IN
from digitpad_gui.base.icons import load_icon
from digitpad_gui.base.keys import key_name
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.model_list import SUMMARY
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.controls import tool_button
from digitpad_gui.widgets.layout import column, row

GPU = "mps" if sys.platform == "darwin" else "cuda"
DEVICE_CHOICES = {
    "auto": (
        tr_later("Auto"),
        tr_later("Reading runs on the CPU, and training on a GPU if there is one"),
    ),
    "cpu": ("CPU", tr_later("Reading and training run on the CPU")),
    GPU: ("GPU", tr_later("Reading and training run on the GPU")),
}
WIDEST_LIST = 560  # pixels; a longer name loses its middle


class Picker(QComboBox):
    """A stray turn of the wheel must not change the model or the device."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(16)
        self.setMinimumWidth(64)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def showPopup(self) -> None:
        wanted = self.view().sizeHintForColumn(self.modelColumn()) + 2 * MARGIN
        self.view().setMinimumWidth(min(wanted, WIDEST_LIST))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ModelActions(NamedTuple):
    """The commands that the bar's buttons share with the Model menu."""

    train: QAction
    pause: QAction
    built_in: QAction
    menu: QMenu


class ModelBar(QWidget):
    def __init__(
        self, library: LibraryState, model: ModelInUse, trainer: Trainer, actions: ModelActions
    ) -> None:
        super().__init__()
        self._library, self._model, self._trainer = library, model, trainer
        self.picker = Picker(tr("Active model"))
        self.picker.setPlaceholderText(tr("Loading…"))
        self.picker.setModel(library.rows)
        self.picker.setModelColumn(SUMMARY)
        self.built_in = tool_button(actions.built_in)
        self.more = QToolButton()
        self.more.setIcon(load_icon("more"))
        self.more.setAccessibleName(tr("More for models"))
        self.more.setToolTip(tr("Rename, delete, open, save and export models"))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(actions.menu)
        self.device = Picker(tr("Device"))
        self.device.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("Auto")) + 44)
        for device, (name, _) in DEVICE_CHOICES.items():
            self.device.addItem(tr(name), device)
        self.pause = tool_button(actions.pause)
        self.train = controls.button(tr("Stop") + " · 100%", "", actions.train.trigger)
        self.train.setProperty("primary", True)
        self.train.setFixedWidth(self.train.sizeHint().width())  # for its longest text
        layout = row(
            tr("Model"), self.picker, self.more, self.built_in, self.device, self.pause, self.train
        )
        layout.setSpacing(6)
        layout.setStretchFactor(self.picker, 1)
        column(self, layout)

        self.picker.activated.connect(lambda row: library.choose(library.rows.entry(row).id))
        self.device.activated.connect(lambda: library.use_device(self.device.currentData()))
        library.changed.connect(self._show_library)
        for signal in trainer.busy_changed, trainer.progressed:
            signal.connect(self._show_run)
        self._show_library()
        self._show_run()

    def _show_library(self) -> None:
        model = self._model
        self.picker.setCurrentIndex(self._library.rows.row_of(model.id))
        self.picker.setToolTip(self.picker.currentData(Qt.ItemDataRole.ToolTipRole) or "")
        self.built_in.setVisible(model.id != BUILT_IN)
        self.device.setCurrentIndex(self.device.findData(model.device))
        self.device.setToolTip(tr(DEVICE_CHOICES[model.device][1]))

    def _show_run(self) -> None:
        progress, key = self._trainer.progress, key_name("Ctrl+T")
        self.pause.setVisible(self._trainer.is_training)
        if not self._trainer.is_training:
            self.train.setText(tr("Train"))
            self.train.setToolTip(
                tr("Train a new model with the Training tab's recipe ({key})", key=key)
            )
        else:
            share = f" · {progress.batches_done / progress.batches:.0%}" if progress.batches else ""
            self.train.setText(tr("Stop") + share)
            self.train.setToolTip(
                tr("Stop the run, and choose whether to keep its model ({key})", key=key)
            )
