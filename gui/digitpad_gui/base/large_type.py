"""Enlarges all the window's type at once, for a projector."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QWidget


def magnify(window: QWidget, factor: float) -> None:
    """Relative to its present size. Widgets that are made later take the new size too."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    wanted = {each: _times(each.font(), factor) for each in window.findChildren(QWidget)}
    app.setFont(_times(app.font(), factor))
    sheet = app.styleSheet()
    app.setStyleSheet("")  # under a style sheet, widgets hold on to the font that they began with
    app.setStyleSheet(sheet)
    for widget, font in wanted.items():
        if widget.font().pointSizeF() != font.pointSizeF():  # it has a font of its own
            widget.setFont(font)
        if isinstance(widget, QAbstractSpinBox) and widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(round(factor * widget.maximumWidth()))


def _times(font: QFont, factor: float) -> QFont:
    font = QFont(font)
    if font.pointSizeF() > 0:  # one that is measured in pixels follows its widget's size
        font.setPointSizeF(round(factor * font.pointSizeF(), 3))
    return font
