"""The buttons' pictures."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap

ICONS = Path(__file__).with_name("images")
ICON_SIZE = 48  # pixels: enough for 300% scale


def load_icon(name: str) -> QIcon:
    """Its grey suits both themes. Qt's own disabled look would be the brighter one in the dark."""
    drawing = QIcon(str(ICONS / f"{name}.svg")).pixmap(QSize(ICON_SIZE, ICON_SIZE), 1)
    faint = QPixmap(drawing.size())
    faint.fill(Qt.GlobalColor.transparent)
    with QPainter(faint) as painter:
        painter.setOpacity(0.35)
        painter.drawPixmap(0, 0, drawing)
    both = QIcon(drawing)
    both.addPixmap(faint, QIcon.Mode.Disabled)
    return both
