"""Draws icon.ico, for the launchers of Windows and macOS, from icon.svg."""

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from digitpad_assets import ICON, WINDOWS_ICON

SIDES = (256, 64, 48, 32, 24, 16)


def drawn(side):
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


if __name__ == "__main__":
    largest, *others = map(drawn, SIDES)
    largest.save(WINDOWS_ICON, sizes=[(side, side) for side in SIDES], append_images=others)
