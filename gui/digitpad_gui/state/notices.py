"""What the user is told in passing. The window shows it, and any thread may post it."""

from PySide6.QtCore import QObject, Signal


class Notices(QObject):
    posted = Signal(str, bool)  # the text, and whether it is an error

    def say(self, text: str) -> None:
        if text:
            self.posted.emit(text, False)

    def complain(self, text: str) -> None:
        self.posted.emit(text, True)
