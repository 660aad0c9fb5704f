"""The commands that the pad's buttons share with the menus."""

from typing import NamedTuple

from PySide6.QtGui import QAction


class PadActions(NamedTuple):
    modes: list[QAction]
    erase: QAction
    undo: QAction
    redo: QAction
    clear: QAction
    copy: QAction
    open: QAction
    previous_picture: QAction
    next_picture: QAction
    widen: QAction
