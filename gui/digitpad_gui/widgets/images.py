"""The one place where arrays become QImages, and back."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

_FORMATS = {
    (): QImage.Format.Format_Grayscale8,
    (3,): QImage.Format.Format_RGB888,
    (4,): QImage.Format.Format_RGBA8888,
}


def to_qimage(pixels: NDArray[np.uint8]) -> QImage:
    """A frame [h, w], or a picture [h, w, 3] or [h, w, 4], as an image that owns its bytes."""
    pixels = np.ascontiguousarray(pixels, np.uint8)
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, pixels.strides[0], _FORMATS[pixels.shape[2:]]).copy()


def from_qimage(image: QImage) -> NDArray[np.uint8]:
    """[h, w, 4]. Rows of four-byte pixels have no padding."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
