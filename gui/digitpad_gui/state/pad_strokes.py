"""The strokes on a pad, and their undo history."""

from collections import deque

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.ink.numbers import MAX_STROKES
from digitpad.ink.strokes import MAX_POINTS, Stroke

PAD_HEIGHT = 280.0  # a pad's height in the strokes' units, whatever the window's size
UNDO_STEPS = 200  # far more than anyone takes back, and a bound on memory


class PadStrokes(QObject):
    """A finished stroke is never changed, so readers may remember it by its identity."""

    grew = Signal()  # the pen came down or moved
    lifted = Signal()
    edited = Signal()  # strokes were taken away or brought back
    filled = Signal()  # the pen moved, but a pad can hold no more

    def __init__(self) -> None:
        super().__init__()
        self.finished: tuple[Stroke, ...] = ()
        self.live: Stroke | None = None  # the stroke under the pen
        self._past: deque[tuple[Stroke, ...]] = deque(maxlen=UNDO_STEPS)
        self._future: list[tuple[Stroke, ...]] = []
        self._room = MAX_POINTS

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self.finished if self.live is None else (*self.finished, self.live)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def add_point(self, x: float, y: float) -> None:
        """Put the pen down here, or move it here."""
        if self.live is None:
            has_room = len(self.finished) < MAX_STROKES
            self._room = MAX_POINTS - sum(map(len, self.finished)) if has_room else 0
        if self._room <= 0:
            self.filled.emit()
            return
        self._room -= 1
        point = np.array([[x, y]], float)
        self.live = point if self.live is None else np.concatenate([self.live, point])
        self.grew.emit()

    def lift_pen(self) -> None:
        if self.live is not None:
            self._become(self.strokes)
            self.lifted.emit()

    def erase(self, index: int) -> None:
        self._become(self.finished[:index] + self.finished[index + 1 :])
        self.edited.emit()

    def clear(self) -> None:
        self.lift_pen()
        if self.finished:
            self._become(())
            self.edited.emit()

    def replace(self, strokes: tuple[Stroke, ...]) -> None:
        self.lift_pen()
        self._become(strokes)
        self.edited.emit()

    def undo(self) -> None:
        self.lift_pen()
        if self._past:
            self._future.append(self.finished)
            self.finished = self._past.pop()
            self.edited.emit()

    def redo(self) -> None:
        self.lift_pen()
        if self._future:
            self._past.append(self.finished)
            self.finished = self._future.pop()
            self.edited.emit()

    def _become(self, strokes: tuple[Stroke, ...]) -> None:
        self._past.append(self.finished)
        self._future.clear()
        self.finished, self.live = strokes, None
