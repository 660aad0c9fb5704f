"""A choice among names that change with the model: a row of tiles, or a list if they are many."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from digitpad_gui.widgets.choice import DIGIT_NAMES, Chip, Choice, DigitChoice

ROW_CHARACTERS = 30  # that tiles may take, at two for each tile's margins: ten digits just fit
LIST_CHARACTERS = 12


class ClassChoice(QWidget):
    chosen = Signal(int)  # by the user, not by `show_options`

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(accessibleName=name, toolTip=tip)
        self._names: list[str] = []
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.control: Choice | QComboBox | None = None

    @property
    def chips(self) -> list[Chip]:
        return self.control.chips if isinstance(self.control, Choice) else []

    @property
    def index(self) -> int:
        if isinstance(self.control, QComboBox):
            return self.control.currentIndex()
        return self.control.index if self.control else 0

    def show_options(self, names: Sequence[str], index: int) -> None:
        if list(names) != self._names:
            self._names = list(names)
            self._replace(self._make_control())
        if isinstance(self.control, QComboBox):
            self.control.setCurrentIndex(index)
        elif self.control:
            self.control.show_index(index)

    def _make_control(self) -> Choice | QComboBox:
        name, names = self.accessibleName(), self._names
        if sum(len(each) + 2 for each in names) <= ROW_CHARACTERS:
            choice = DigitChoice(name) if names == DIGIT_NAMES else Choice(name, names, padding=7)
            choice.chosen.connect(self.chosen)
            return choice
        menu = QComboBox(minimumContentsLength=LIST_CHARACTERS, maxVisibleItems=15)
        menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        menu.setAccessibleName(name)
        menu.addItems(names)
        menu.activated.connect(self.chosen)
        return menu

    def _replace(self, control: Choice | QComboBox) -> None:
        if self.control:
            self.control.hide()
            self.control.deleteLater()
        self.control = control
        self._layout.addWidget(control)
        # A widget that comes late would else be the last that Tab reaches in the whole window.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        stops: list[QWidget] = [self, *self.chips] if self.chips else [self, control]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
