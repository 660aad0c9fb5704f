"""Labels and buttons, in the window's style."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPalette
from PySide6.QtWidgets import QLabel, QMenu, QProgressBar, QPushButton, QToolButton, QWidget

from digitpad_gui.base import fonts

SPIN_BOX_FRAME = 44  # pixels of padding and arrows


def label(text: str = "", *, scale: float = 1.0, bold: bool = False, wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup, so it can show users' names and paths."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setFont(fonts.font(scale, bold=bold))
    return widget


def caption(text: str = "", *, wrap: bool = True) -> QLabel:
    """A quiet sentence that says what a view shows."""
    widget = label(text, scale=0.92, wrap=wrap)
    widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def button(
    text: str, tip: str, on_click: Callable[[], object], *, flat: bool = False
) -> QPushButton:
    widget = QPushButton(text, flat=flat, autoDefault=False)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: on_click())
    return widget


def sentence() -> QLabel:
    """A wrapping label that a long name or path cannot widen."""
    widget = label(wrap=True)
    widget.setMinimumWidth(1)
    return widget


def thin_bar(name: str) -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setAccessibleName(name)
    bar.setFixedHeight(6)
    return bar


def show_share(bar: QProgressBar, done: int, total: int) -> None:
    """Left to itself, a bar paints at once, and with it whatever else is only half changed."""
    bar.setUpdatesEnabled(False)
    bar.setRange(0, total)
    bar.setValue(done)
    bar.setUpdatesEnabled(True)


def fit_to(spin_box: QWidget, longest: str) -> None:
    """Under a style sheet, a spin box asks for room for its arrows twice over."""
    spin_box.setFixedWidth(spin_box.fontMetrics().horizontalAdvance(longest) + SPIN_BOX_FRAME)


def menu_button(text: str, tip: str, actions: dict[str, Callable[[], object]]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    menu = QMenu(button)
    for name, action in actions.items():
        menu.addAction(name, action)
    button.setMenu(menu)
    return button


def tool_button(action: QAction) -> QToolButton:
    """It takes the focus only from the Tab key, so that the pad keeps its own keys."""
    button = QToolButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    return button


def claims_key(event: QEvent, key: Qt.Key) -> bool:
    """Keep a key from the window's shortcuts, where it means something else."""
    is_offer = event.type() == QEvent.Type.ShortcutOverride
    if is_claimed := is_offer and isinstance(event, QKeyEvent) and event.key() == key:
        event.accept()
    return is_claimed
