"""Chooses whose samples the tab shows: the digits', or those of a set of the user's own classes."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from digitpad.base.language import tr
from digitpad.model.class_names import Names, listing
from digitpad_gui.base.icons import load_icon
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choosers import ask
from digitpad_gui.widgets.data_choosers import NamesDialog
from digitpad_gui.widgets.layout import column, row

NAMES_SHOWN = 6
LEAST_CHARACTERS = 8


class SetPicker(QWidget):
    def __init__(self, samples: SamplesState) -> None:
        super().__init__()
        self._samples = samples
        self._listed: list[Names] = []
        self.picker = QComboBox()
        self.picker.setAccessibleName(tr("The classes whose samples are shown"))
        self.picker.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.picker.setMinimumContentsLength(LEAST_CHARACTERS)
        self.new = controls.button(
            tr("New classes…"), tr("Teach a network your own symbols"), self._ask_for_new
        )
        self.more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setIcon(load_icon("more"))
        self.more.setAccessibleName(tr("More for these classes"))
        self.more.setToolTip(tr("Rename, add or delete classes"))
        menu = QMenu(self.more)
        self.edit = menu.addAction(tr("&Rename or add classes…"), self._ask_for_changes)
        self.delete = menu.addAction(tr("&Delete this set…"), self._ask_to_delete)
        self.more.setMenu(menu)
        line = row(tr("Classes"), self.picker, self.more, self.new)
        line.setStretchFactor(self.picker, 1)
        column(self, line)
        self.picker.activated.connect(lambda index: samples.choose(self._listed[index]))
        samples.sets_changed.connect(self._show)
        samples.shown_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        shown = self._samples.class_names
        # A model's classes are a set as soon as it is in use, even with no sample yet.
        others = [names for names in self._samples.sets if set(names) != set(shown)]
        self._listed = sorted({(), shown, *others})
        self.picker.clear()
        self.picker.addItems([listing(n, NAMES_SHOWN) or tr("The digits") for n in self._listed])
        self.picker.setCurrentIndex(self._listed.index(shown))
        self.more.setEnabled(bool(shown))

    def _ask_for_new(self) -> None:
        advice = tr(
            "Name 2 to 100 classes, such as shapes, letters or Chinese characters, with commas or "
            "spaces between them. You will then draw a few of each."
        )
        NamesDialog(self, tr("New classes"), advice, (), self._samples.create_set).open()

    def _ask_for_changes(self) -> None:
        advice = tr(
            "Change a name to rename its class, or add names. Models that are already trained keep "
            "their own classes."
        )
        names = self._samples.class_names
        NamesDialog(self, tr("Classes"), advice, names, self._samples.change_set).open()

    def _ask_to_delete(self) -> None:
        names = self._samples.class_names
        question = tr(
            "Delete all your samples of {names}?\n\nThis cannot be undone. Your models are kept.",
            names=listing(names),
        )
        ask(self, tr("Delete"), question, {tr("Delete"): partial(self._samples.delete_set, names)})
