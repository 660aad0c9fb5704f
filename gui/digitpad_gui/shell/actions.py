"""Each command is one action, which its menu item, its key and its button share."""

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
    action.setToolTip(action.iconText().rstrip("…") + (f" ({key})" if key else ""))
    action.setIconText(short)
    if icon:
        action.setIcon(load_icon(icon))
        action.setIconVisibleInMenu(False)
    return action
