"""Keys as the user's keyboard names them: Qt's Ctrl is ⌘ on a Mac."""

from PySide6.QtGui import QKeySequence


def key_name(keys: str) -> str:
    """On a Mac, "Ctrl+T" is "⌘T". A modifier may stand alone, as "Ctrl" or "Shift"."""
    if keys in ("Ctrl", "Shift", "Alt"):
        return key_name(f"{keys}+A").removesuffix("A").removesuffix("+")
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
