"""Rows, columns and the containers that the tabs share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from digitpad_gui.base.spacing import GAP
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.choice import Choice

STRETCH = None  # in a `row`, the space that pushes the rest apart
PAGE_MARGIN = 10


def row(*parts: QWidget | QLayout | str | None) -> QHBoxLayout:
    """Widgets from left to right. Text becomes a label for the widget after it."""
    layout = QHBoxLayout()
    layout.setSpacing(GAP)
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, str):
            label = controls.label(part)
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
    layout.setSpacing(GAP)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def yielding(widget: QWidget, least_height: int) -> None:
    """Let a widget shrink, rather than have its panel scroll to give it the height it prefers."""
    widget.setMinimumHeight(least_height)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)


class ScrollingPanel(QScrollArea):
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


class Views(QStackedWidget):
    """Views, and the `choice` between them, which the owner places."""

    def __init__(self, name: str, views: dict[str, QWidget]) -> None:
        super().__init__()
        self._views = views
        self.choice = Choice(name, views)
        for view in views.values():
            self.addWidget(view)
        self.choice.chosen.connect(self.setCurrentIndex)
        self.currentChanged.connect(self.choice.show_index)

    def open(self, title: str) -> QWidget:
        self.setCurrentWidget(self._views[title])
        return self._views[title]
