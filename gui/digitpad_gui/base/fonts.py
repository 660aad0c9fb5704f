"""The window's type."""

from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication


def font(scale: float = 1.0, *, bold: bool = False, mono: bool = False) -> QFont:
    """The window's font, `scale` times its usual size."""
    base = QApplication.font()
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if mono else QFont(base)
    chosen.setPointSizeF(base.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def pixel_font(pixels: float, *, bold: bool = False) -> QFont:
    """For painted text that grows with its widget."""
    chosen = font(bold=bold)
    chosen.setPixelSize(max(round(pixels), 1))
    return chosen
