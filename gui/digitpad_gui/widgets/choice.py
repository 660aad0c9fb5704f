"""A row of buttons of which one is chosen."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QRadioButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from digitpad.model.recipe import CLASSES
from digitpad_gui.base.colours import current_colours, faded

DIGIT_NAMES = [str(digit) for digit in range(CLASSES)]


class Chip(QRadioButton):
    """A radio button drawn as a small rounded tile."""

    def __init__(self, text: str, padding: int) -> None:
        super().__init__(text)
        self._padding = padding
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self.text()) + QSize(2 * self._padding, 10)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, option = current_colours(), QStyleOptionButton()
        self.initStyleOption(option)
        keyed = self.hasFocus() and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        fill = faded(colours.neutral, 0.45 if self.underMouse() and self.isEnabled() else 0.22)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            painter.setPen(QPen(colours.text, 2) if keyed else Qt.PenStyle.NoPen)
            painter.setBrush(colours.accent if self.isChecked() else fill)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            painter.setPen(colours.paper if self.isChecked() else colours.text)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())


class Choice(QWidget):
    """Tab reaches the row, and the arrow keys move along it."""

    chosen = Signal(int)  # by the user, not by `show_index`

    def __init__(self, name: str, options: Iterable[str], padding: int = 11) -> None:
        super().__init__(accessibleName=name)
        self.chips = [Chip(option, padding) for option in options]
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setSpacing(1)
        layout.setContentsMargins(0, 0, 0, 0)
        for index, chip in enumerate(self.chips):
            chip.setAccessibleName(f"{name}: {chip.text()}")
            self._group.addButton(chip, index)
            layout.addWidget(chip)
        self._group.idClicked.connect(self.chosen)
        self._group.idToggled.connect(self._lead_tab_to_chosen)
        self.show_index(0)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def show_index(self, index: int) -> None:
        self.chips[index].setChecked(True)

    def _lead_tab_to_chosen(self) -> None:
        for chip in self.chips:
            policy = Qt.FocusPolicy
            chip.setFocusPolicy(policy.StrongFocus if chip.isChecked() else policy.ClickFocus)


class ActionChoice(Choice):
    """Shows which of a group of actions is checked, and triggers the one that is chosen."""

    def __init__(self, name: str, actions: Sequence[QAction]) -> None:
        super().__init__(name, (action.iconText() for action in actions), padding=8)
        self._actions = actions
        for chip, action in zip(self.chips, actions, strict=True):
            chip.setToolTip(action.toolTip())
            # In a narrow window they give up their padding, rather than widen it.
            chip.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            chip.setMinimumWidth(chip.fontMetrics().size(0, chip.text()).width() + 6)
            action.toggled.connect(self._follow)
        self.chosen.connect(lambda index: actions[index].trigger())
        self._follow()

    def _follow(self) -> None:
        for index, action in enumerate(self._actions):
            if action.isChecked():
                self.show_index(index)


class DigitChoice(Choice):
    """While it has the focus, a digit's key chooses that digit."""

    def __init__(self, name: str) -> None:
        super().__init__(name, DIGIT_NAMES, padding=6)

    def event(self, event: QEvent) -> bool:
        return claims_digit_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in DIGIT_NAMES:
            self.chips[int(event.text())].setFocus()
            self.chips[int(event.text())].click()
        else:
            super().keyPressEvent(event)


def claims_digit_key(event: QEvent) -> bool:
    """Keep a digit's key from the window's shortcuts, where it would correct the answer."""
    if not (event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)):
        return False
    is_command = event.modifiers() & (
        Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    )
    event.setAccepted(event.text() in DIGIT_NAMES and not is_command)
    return event.isAccepted()
