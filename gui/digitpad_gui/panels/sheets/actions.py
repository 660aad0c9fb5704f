"""The commands that the sheets' buttons share with the menus."""

from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu


class SheetActions(NamedTuple):
    modes: list[QAction]
    open: QAction
    open_folder: QAction
    example: QAction
    undo: QAction
    redo: QAction
    add_pages: QAction
    put_away: QAction
    read_again: QAction
    add_number: QAction
    read_area: QAction
    zoom_in: QAction
    zoom_out: QAction
    turn_right: QAction
    explain: QAction
    teach: QAction
    split: QAction
    form: QAction
    rows: QAction
    cell_menu: QMenu
    export_menu: QMenu
