"""The row that is always in view: the active model, the device, and Train."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QToolButton, QWidget

from digitpad.store.library import BUILT_IN, Entry
from digitpad_gui import look, theme
from digitpad_gui.actions import Actions, tool_button
from digitpad_gui.panels.library import model_tip
from digitpad_gui.trainer import Trainer
from digitpad_gui.widgets.numbers import percent
from digitpad_gui.widgets.pages import column, row

GPU = "mps" if sys.platform == "darwin" else "cuda"
DEVICES = {"auto": "Auto", "cpu": "CPU", GPU: "GPU"}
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
        wanted = self.view().sizeHintForColumn(0) + 2 * theme.MARGIN
        self.view().setMinimumWidth(min(wanted, WIDEST_LIST))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ModelBar(QWidget):
    def __init__(self, trainer: Trainer, actions: Actions) -> None:
        super().__init__()
        self._trainer, self._session = trainer, trainer.session
        self._listed: list[Entry] = []
        self.picker = Picker("Active model")
        self.picker.setPlaceholderText("Loading…")
        self.built_in = tool_button(actions.built_in)
        self.more = QToolButton()
        self.more.setIcon(look.icon("more"))
        self.more.setAccessibleName("More for models")
        self.more.setToolTip("Rename, delete, open, save and export models")
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(actions.model_menu)
        self.device = Picker("Device")
        self.device.setFixedWidth(self.fontMetrics().horizontalAdvance("Auto: GPU") + 44)
        for device, name in DEVICES.items():
            self.device.addItem(name, device)
        self.train = theme.button("Train", "", actions.train.trigger)
        self.train.setProperty("primary", True)
        self.train.setFixedWidth(self.fontMetrics().horizontalAdvance("Stop · 100%") + 26)
        layout = row("Model", self.picker, self.more, self.built_in, self.device, self.train)
        layout.setSpacing(6)
        layout.setStretchFactor(self.picker, 1)
        column(self, layout)

        shelf = self._session.shelf
        self.picker.activated.connect(lambda: shelf.choose(self.picker.currentData()))
        self.device.activated.connect(lambda: shelf.use_device(self.device.currentData()))
        self._session.library_changed.connect(self._show_library)
        for signal in trainer.began, trainer.progressed, trainer.ended:
            signal.connect(self._show_run)
        self._show_library()
        self._show_run()

    def _show_library(self) -> None:
        session = self._session
        if session.newest_first != self._listed:
            self._listed = session.newest_first
            self.picker.clear()
            for index, entry in enumerate(self._listed):
                # The accuracy leads, where a long name cannot push it out of sight.
                score = f"{percent(entry.card.accuracy)}   " if entry.card else ""
                self.picker.addItem(score + entry.name, entry.id)
                self.picker.setItemData(index, model_tip(entry), Qt.ItemDataRole.ToolTipRole)
        self.picker.setCurrentIndex(self.picker.findData(session.model_id))
        self.picker.setToolTip(model_tip(session.entry) if session.entry else "")
        self.built_in.setVisible(session.model_id != BUILT_IN)
        self.device.setCurrentIndex(self.device.findData(session.device))
        self.device.setEnabled(session.recognizer is not None)
        if session.recognizer:
            from digitpad.training.device import describe_device

            in_use = describe_device(session.recognizer.device)
            self.device.setItemText(
                0, f"Auto: {in_use[:3]}" if session.device == "auto" else "Auto"
            )
            self.device.setToolTip(f"Reading and training run on the {in_use}")

    def _show_run(self) -> None:
        progress = self._trainer.progress
        if not self._session.is_training:
            self.train.setText("Train")
            self.train.setToolTip("Train a new model with the Training tab's recipe (Ctrl+T)")
        else:
            share = f" · {progress.batches_done / progress.batches:.0%}" if progress.batches else ""
            self.train.setText(f"Stop{share}")
            self.train.setToolTip("Stop the run, and keep the model that you have (Ctrl+T)")
