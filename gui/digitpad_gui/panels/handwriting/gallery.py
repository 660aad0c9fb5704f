"""The gallery of samples, which takes the keys that mend them."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from digitpad_gui.widgets.choice import DIGIT_NAMES, claims_digit_key
from digitpad_gui.widgets.gallery import Gallery

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class SampleGallery(Gallery):
    """While it has the focus, the digit keys relabel and Delete deletes, rather than the pad's."""

    relabelled = Signal(int)
    deleted = Signal()
    undone = Signal()

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and (event.key() in DELETE_KEYS or event.matches(QKeySequence.StandardKey.Undo))
        ):
            event.accept()
            return True
        return claims_digit_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in DIGIT_NAMES:
            self.relabelled.emit(int(event.text()))
        elif event.key() in DELETE_KEYS:
            self.deleted.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undone.emit()
        else:
            super().keyPressEvent(event)
