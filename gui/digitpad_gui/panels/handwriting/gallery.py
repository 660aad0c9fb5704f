"""The gallery of samples, which takes the keys that mend them."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad_gui.widgets.choice import claims_digit_key
from digitpad_gui.widgets.gallery import Gallery

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class SampleGallery(Gallery):
    """While it has the focus, a class's key relabels and Delete deletes, not the pad's keys."""

    relabelled = Signal(str)  # by the key of a class whose name is one character
    deleted = Signal()
    undone = Signal()
    keys: Names = DIGIT_NAMES

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and (event.key() in DELETE_KEYS or event.matches(QKeySequence.StandardKey.Undo))
        ):
            event.accept()
            return True
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.text() in self.keys:
            event.accept()
            return True
        return claims_digit_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in self.keys:
            self.relabelled.emit(event.text())
        elif event.key() in DELETE_KEYS:
            self.deleted.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undone.emit()
        else:
            super().keyPressEvent(event)
