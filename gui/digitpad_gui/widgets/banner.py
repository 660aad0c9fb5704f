"""Messages that must be seen: a banner in a layout, and notices that float over the window."""

from typing import Literal

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from digitpad.base.language import tr
from digitpad_gui.base import fonts
from digitpad_gui.base.icons import load_icon
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.text import capitalized
from digitpad_gui.widgets import controls

Tone = Literal["info", "warning", "error"]

INFO_MS = 6000  # long enough to read a sentence twice; an error stays until it is dismissed
MAX_NOTICES = 3
MAX_CHARACTERS = 500  # a longer message loses its middle, so that it cannot cover the window
BESIDE_TEXT = 64  # pixels of margins, and the button that dismisses a notice


class Banner(QFrame):
    """Hidden while it has nothing to say."""

    def __init__(self, tone: Tone, button: QWidget | None = None) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setProperty("tone", tone)
        self.label = controls.label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setMinimumWidth(1)
        self._layout = layout = QHBoxLayout(self)
        layout.setSpacing(GAP)
        layout.addWidget(self.label, 1)
        if button:
            layout.addWidget(button)
        self.set_slim(False)
        self.hide()

    def set_slim(self, is_slim: bool) -> None:
        """With no margins above and below, it is as low as a menu bar."""
        margin = 0 if is_slim else 6
        self._layout.setContentsMargins(12, margin, 6, margin)

    def line_width(self) -> int:
        """How wide it must be for its text to fit on one line."""
        return self.label.fontMetrics().horizontalAdvance(self.label.text()) + BESIDE_TEXT

    def say(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            text = f"{text[: MAX_CHARACTERS // 2]}…{text[-MAX_CHARACTERS // 2 :]}"
        self.label.setText(text)
        self.setVisible(bool(text))


class NoticeStack(QObject):
    """They float, because a notice that pushed the pad aside would bend the stroke on it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._parent, self._font = parent, fonts.font()
        self._strip, self._area = QRect(), QRect()
        self._banners: dict[str, Banner] = {}

    @property
    def texts(self) -> list[str]:
        return list(self._banners)

    def add(self, text: str, is_error: bool) -> None:
        text = capitalized(text)
        # News replaces older news, but errors pile up, so that none goes unseen.
        passing = [t for t, banner in self._banners.items() if banner.property("tone") == "info"]
        self._remove(text, *passing)
        self._remove(*self.texts[: 1 - MAX_NOTICES])
        close = QToolButton()
        close.setIcon(load_icon("close"))
        close.setAutoRaise(True)
        close.setStyleSheet("padding: 1px")
        close.setAccessibleName(tr("Dismiss the notice"))
        close.setToolTip(tr("Dismiss (Esc)"))
        close.clicked.connect(lambda: self._remove(text))
        banner = self._banners[text] = Banner("error" if is_error else "info", close)
        banner.setParent(self._parent)
        banner.label.setFont(self._font)  # which fits the strip, whatever a presented tab has
        banner.say(text)
        if not is_error:
            QTimer.singleShot(INFO_MS, close, close.click)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._parent, text))
        self._stack()

    def dismiss(self) -> None:
        self._remove(*self._banners)

    def place(self, strip: QRect, area: QRect) -> None:
        """The newest stands in `strip`, where it covers nothing, if it fits on a line there.

        The others rise from the foot of `area`.
        """
        self._strip, self._area = strip, area
        self._stack()

    def _stack(self) -> None:
        strip, area, stacked = self._strip, self._area, list(self._banners.values())
        for banner in stacked:
            is_a_line = "\n" not in banner.label.text() and banner.line_width() <= strip.width()
            is_slim = is_a_line and banner is stacked[-1]
            banner.set_slim(is_slim)
            if is_slim:
                left = strip.right() - banner.line_width()
                banner.setGeometry(left, strip.top(), banner.line_width(), strip.height())
                stacked.pop().raise_()
        heights = {each: each.heightForWidth(area.width()) for each in stacked}
        top = area.bottom() - sum(heights.values()) - GAP * (len(heights) - 1)
        for banner, height in heights.items():
            banner.setGeometry(area.left(), top, area.width(), height)
            banner.raise_()
            top += height + GAP

    def _remove(self, *texts: str) -> None:
        for text in texts:
            if banner := self._banners.pop(text, None):
                banner.hide()
                banner.deleteLater()
        self._stack()
