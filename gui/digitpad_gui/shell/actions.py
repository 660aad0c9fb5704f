"""Each command is one action, which its menu item, its key and its button share."""

import re
from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from digitpad_gui.base.icons import load_icon

Key = QKeySequence.StandardKey
NATIVE = QKeySequence.SequenceFormat.NativeText


def add_action(
    menu: QMenu,
    text: str,
    command: Callable[[], object] | None,
    *keys: str | Key,
    icon: str = "",
    short: str = "",
) -> QAction:
    """`short` is what its button says, where that is not the `icon`."""
    action = menu.addAction(text)
    if command:
        action.triggered.connect(lambda: command())
    bindings = (
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        for key in keys
    )
    # Two equal keys would make each other ambiguous, and then neither works.
    action.setShortcuts(list({key.toString(): key for each in bindings for key in each}.values()))
    key = action.shortcut().toString(NATIVE)
    action.setToolTip(_plain(text).rstrip("…") + (f" ({key})" if key else ""))
    action.setIconText(short or _plain(text))
    if not short:
        action.changed.connect(lambda: action.setIconText(_plain(action.text())))
    if icon:
        action.setIcon(load_icon(icon))
        action.setIconVisibleInMenu(False)
    return action


def _plain(title: str) -> str:
    """Without its menu key, which Chinese puts in brackets at the end, where Qt would leave it."""
    return re.sub(r"\(&\w\)|&(?!&)", "", title)
