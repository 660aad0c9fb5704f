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
    wanted = {each: QFont(each.font()) for each in window.findChildren(QWidget)}
    wanted |= {each: _times(each.font(), factor) for each in inside}
    app.setFont(_times(app.font(), factor))
    for widget, font in wanted.items():
        if widget.font().pointSizeF() != font.pointSizeF():
            widget.setFont(_times(font, 1))
        widget.setProperty(SAVED_FONT, None)
    for widget in inside:
        if isinstance(widget, QAbstractSpinBox) and widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(round(factor * widget.maximumWidth()))
    app.setStyleSheet(sheet)


def _times(font: QFont, factor: float) -> QFont:
    font = QFont(font)
    if font.pointSizeF() > 0:  # one that is measured in pixels follows its widget's size
        font.setPointSizeF(round(factor * font.pointSizeF(), 3))
    return font
