"""Lets the user correct what was guessed of a checkpoint's model."""

from typing import get_args

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.model.assumptions import NORMALIZATIONS, Assumptions, Normalization
from digitpad.model.class_names import parse_classes
from digitpad.model.recipe import Activation
from digitpad.store.library import Entry
from digitpad_gui.base.spacing import GAP, MARGIN
from digitpad_gui.base.text import as_sentence
from digitpad_gui.state.library import LibraryState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE
from digitpad_gui.widgets.layout import column


class CheckpointDialog(QDialog):
    def __init__(self, parent: QWidget, library: LibraryState, entry: Entry) -> None:
        super().__init__(parent)
        assert entry.card
        self.setWindowTitle(tr("How the checkpoint is run"))
        self.setAttribute(DELETE_ON_CLOSE)
        self._library, self._id, self._card = library, entry.id, entry.card
        card, now = entry.card, Normalization(entry.card.mean, entry.card.std)
        self.activation, self.normalization = QComboBox(), QComboBox()
        self.activation.addItems(get_args(Activation))
        self.activation.setCurrentText(card.recipe.activation)
        self.activation.setEnabled(bool(card.recipe.hidden))
        for name, usual in NORMALIZATIONS.items():
            self.normalization.addItem(usual.code, name)
        self.normalization.addItem(tr("Another mean and deviation"), "")
        self.numbers = QLineEdit(f"{now.mean:g}, {now.std:g}")
        self.classes = QLineEdit(", ".join(card.class_names) or "digits", maxLength=5000)
        self.classes.setToolTip(tr("A name for each output, with commas between, or “digits”"))
        self.problem = Banner("error")
        form = QFormLayout()
        form.setSpacing(GAP)
        form.addRow(tr("&Activation"), self.activation)
        form.addRow(tr("&Normalization"), self.normalization)
        form.addRow(tr("&Mean, deviation"), self.numbers)
        form.addRow(tr("&Classes"), self.classes)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        words = tr(
            "A checkpoint holds only weights. Look up in your own code what stands between its "
            "layers, and how its pixels were scaled."
        )
        advice = controls.label(words, wrap=True)
        column(self, advice, form, self.problem, self.buttons, margin=MARGIN)
        self.resize(28 * self.fontMetrics().height(), 0)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self.normalization.currentIndexChanged.connect(self._show_numbers)
        known = self.normalization.findData(str(now))
        self.normalization.setCurrentIndex(known if known >= 0 else len(NORMALIZATIONS))
        self._show_numbers()

    def _show_numbers(self) -> None:
        if usual := NORMALIZATIONS.get(self.normalization.currentData()):
            self.numbers.setText(f"{usual.mean:g}, {usual.std:g}")
        self.numbers.setEnabled(usual is None)

    def _apply(self) -> None:
        try:
            given = Assumptions(
                get_args(Activation)[self.activation.currentIndex()],
                Normalization.parse(self.normalization.currentData() or self.numbers.text()),
                parse_classes(self.classes.text()),
            )
            given.applied(self._card)
        except DigitpadError as error:
            self.problem.say(as_sentence(str(error)))
            return
        self._library.reconsider(self._id, given)
        self.accept()
