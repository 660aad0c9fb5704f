"""Finds room beside boxes for their labels, so that no label hides ink or another label."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QRegion


class FreeRoom:
    """What a view has left, once the boxes and the earlier labels have taken theirs."""

    def __init__(self, view: QRect, boxes: Iterable[QRect]) -> None:
        self._view, self._taken = view, QRegion()
        for box in boxes:
            self._taken += box

    def take(self, size: QSize, box: QRect, *, beside: bool = False) -> QRect | None:
        """Above the box if it can be, unless the label is wanted `beside` it."""
        above, right, left = _places(size, box)
        for place in (right, left, above) if beside else (above, right, left):
            if self._view.contains(place) and not self._taken.intersects(place):
                self._taken += place
                return place
        return None


def _places(size: QSize, box: QRect) -> Iterator[QRect]:
    """Above, to the right and to the left. Below, it would seem to be the next row's."""
    width, height = size.width(), size.height()
    level = box.center().y() - height // 2
    yield QRect(box.left(), box.top() - height, width, height)
    yield QRect(box.right() + 1, level, width, height)
    yield QRect(box.left() - width, level, width, height)
