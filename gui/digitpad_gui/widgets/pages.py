"""The layout that the teaching tabs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from digitpad_gui import theme
from digitpad_gui.widgets.choice import Choice

STRETCH = None  # in a `row`, the space that pushes the rest apart
PAGE_MARGIN = 10
SPIN_BOX_FRAME = 44  # pixels of padding and arrows


def row(*parts: QWidget | QLayout | str | None) -> QHBoxLayout:
    """Widgets from left to right. Text becomes a label for the widget after it."""
    layout = QHBoxLayout()
    layout.setSpacing(theme.GAP)
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, str):
            label = theme.label(part)
            if isinstance(following, QWidget):
                label.setBuddy(following)
            layout.addWidget(label)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        elif part is STRETCH:
            layout.addStretch()
        else:
            layout.addLayout(part)
    return layout


def column(owner: QWidget | None, *parts: QWidget | QLayout, margin: int = 0) -> QVBoxLayout:
    """Widgets from top to bottom, as the layout of `owner` if there is one."""
    layout = QVBoxLayout(owner) if owner else QVBoxLayout()
    layout.setSpacing(theme.GAP)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def sentence() -> QLabel:
    """A wrapping label that a long name or path cannot widen."""
    label = theme.label(wrap=True)
    label.setMinimumWidth(1)
    return label


def yielding(widget: QWidget, least_height: int) -> None:
    """Let a widget shrink, rather than have its panel scroll to give it the height it prefers."""
    widget.setMinimumHeight(least_height)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)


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


class Panel(QScrollArea):
    """A tab's contents, which scroll when the window is too small for them."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setBackgroundRole(QPalette.ColorRole.Base)

    def fill(self, *parts: QWidget | QLayout) -> QVBoxLayout:
        contents = QWidget()
        layout = column(contents, *parts, margin=PAGE_MARGIN)
        self.setWidget(contents)
        return layout


class Pages(QStackedWidget):
    """Pages, and the `choice` between them, which the owner places."""

    def __init__(self, name: str, pages: dict[str, QWidget]) -> None:
        super().__init__()
        self._pages = pages
        self.choice = Choice(name, pages)
        for page in pages.values():
            self.addWidget(page)
        self.choice.chosen.connect(self.setCurrentIndex)
        self.currentChanged.connect(self.choice.show_index)

    def open(self, title: str) -> QWidget:
        self.setCurrentWidget(self._pages[title])
        return self._pages[title]
