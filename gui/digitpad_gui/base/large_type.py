"""Enlarges the type of a part of the window at once, for a projector."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QWidget

SAVED_FONT = "_q_styleSheetWidgetFont"  # Qt goes back to this font whenever it restyles a widget


def magnify(part: QWidget, factor: float) -> None:
    """Relative to its present size. Widgets that are made later take the new size too."""
    app, window = QApplication.instance(), part.window()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")  # under a style sheet, widgets do not follow the application's font
    inside = part.findChildren(QWidget)
    wanted = {each: _times(each.font(), 1) for each in window.findChildren(QWidget)}
    wanted |= {each: _times(each.font(), factor) for each in inside}
    app.setFont(_times(app.font(), factor))
    for widget, font in wanted.items():
        widget.setFont(font)
        widget.setProperty(SAVED_FONT, QFont("none"))  # Qt would not replace an equal one
        widget.setProperty(SAVED_FONT, font)
    for widget in inside:
        if isinstance(widget, QAbstractSpinBox) and widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(round(factor * widget.maximumWidth()))
    app.setStyleSheet(sheet)


def _times(font: QFont, factor: float) -> QFont:
    """With the size as its own, so that it no longer follows the application's."""
    font, points = QFont(font), font.pointSizeF()
    if points > 0:  # one that is measured in pixels follows its widget's size
        font.setPointSizeF(round(factor * points, 3))
    return font
