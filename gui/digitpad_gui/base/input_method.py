"""Keeps the digit keys working while a Chinese or Japanese input method is on."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.base.full_width import plain_number

NUMBERS_ONLY = Qt.InputMethodHint.ImhDigitsOnly | Qt.InputMethodHint.ImhFormattedNumbersOnly


class PlainDigits(QObject):
    """Such a method sends a digit as text and not as a key, or in its full-width form.

    This types it again as the plain key, except where words may be typed. It watches only the
    widget that has the focus, because a filter on the whole application would slow every event.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        if now:
            now.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QInputMethodEvent):
            text = event.commitString()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            text = "" if event.text().isascii() else event.text()
        else:
            return False
        keys = plain_number(text)
        if not (keys and keys.isascii() and isinstance(watched, QWidget)) or _takes_words(watched):
            return False
        if isinstance(event, QInputMethodEvent):
            QApplication.sendEvent(watched, QInputMethodEvent())  # ends what was being composed
        repeats = isinstance(event, QKeyEvent) and event.isAutoRepeat()
        for key in keys:
            for kind in QEvent.Type.KeyPress, QEvent.Type.KeyRelease:
                plain = QKeyEvent(kind, ord(key.upper()), Qt.KeyboardModifier(0), key, repeats)
                QApplication.sendEvent(QApplication.focusWidget() or watched, plain)
        return True


def _takes_words(widget: QWidget) -> bool:
    is_editor = widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    return is_editor and not widget.inputMethodHints() & NUMBERS_ONLY
