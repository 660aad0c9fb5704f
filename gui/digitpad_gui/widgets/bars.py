"""The ten probabilities as a bar chart."""

from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QEvent, QRect, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad.model.verdicts import Verdict
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, verdict_colour
from digitpad_gui.base.text import short_percent

GLIDE_MS = 450  # long enough to see what a new model changes
BAR_SHARE = 0.7  # of a column's width


class Bar(NamedTuple):
    height: float = 0.0  # from 0 to 1
    text: str = ""
    mark: QColor | None = None  # for a digit that the answer names


class Bars(QWidget):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.setAccessibleName("Probability of each digit")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting the card
        self.probabilities: list[float] = []
        self.verdict: Verdict | None = None
        self.columns = [Bar()] * classes  # as they are painted
        self._marked: tuple[int, ...] = ()
        self._before: list[float] = []
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda share: self._move(share))

    def show_probabilities(
        self, probabilities: list[float], marked: tuple[int, ...], verdict: Verdict | None
    ) -> None:
        """The `marked` digits are those that the answer names."""
        self._glide.stop()
        self._before, self.probabilities = self.probabilities, probabilities
        self._marked, self.verdict = marked, verdict
        if probabilities and len(probabilities) != len(self.columns):
            self._before, self.columns = [], [Bar()] * len(probabilities)
            self.update()
        self._move()
        spoken = (f"{digit}: {c.text}" for digit, c in enumerate(self.columns) if c.text)
        self.setAccessibleDescription(", ".join(spoken))

    def glide(self) -> None:
        """Show the last change slowly. The pen never waits for this."""
        if self._before and self.probabilities:
            self._glide.start()
            self._move(0.0)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._move()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, width, region = current_colours(), self.width() / len(self.columns), event.region()
        number_size = min(width * 0.26, self.height() / 9)
        digit_size = min(width * 0.44, self.height() / 6)
        top, floor = 1.5 * number_size, self.height() - 1.35 * digit_size
        number_font, centred = fonts.pixel_font(number_size), Qt.AlignmentFlag.AlignCenter
        digit_fonts = [fonts.pixel_font(digit_size, bold=bold) for bold in (False, True)]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.paper)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for digit, (height, text, mark) in enumerate(self.columns):
                if not region.intersects(self._place(digit)):
                    continue
                left = digit * width
                bar = QRectF(
                    left + width * (1 - BAR_SHARE) / 2, top, width * BAR_SHARE, floor - top
                )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colours.track)
                painter.drawRoundedRect(bar, 4, 4)
                bar.setTop(floor - height * bar.height())
                painter.setBrush(mark or colours.neutral)
                painter.drawRoundedRect(bar, 4, 4)
                painter.setPen(colours.muted if text == "0%" else colours.text)
                painter.setFont(number_font)
                painter.drawText(QRectF(left, 0, width, top - 2), centred, text)
                painter.setPen(mark or colours.muted)
                painter.setFont(digit_fonts[mark is not None])
                below = QRectF(left, floor + 2, width, self.height() - floor - 2)
                painter.drawText(below, centred, str(digit))

    def _place(self, digit: int) -> QRect:
        width = self.width() / len(self.columns)
        return QRectF(digit * width, 0, width, self.height()).toRect()

    def _move(self, share: float = 1.0) -> None:
        """Go this share of the way to the new heights. Most moves of the pen change few columns."""
        mark = verdict_colour(self.verdict or Verdict.SURE)
        for digit, shown in enumerate(self.columns):
            column = Bar()
            if self.probabilities:
                new = self.probabilities[digit]
                height = new if share == 1 else share * new + (1 - share) * self._before[digit]
                column = Bar(
                    round(height, 3), short_percent(new), mark if digit in self._marked else None
                )
            if column != shown:
                self.columns[digit] = column
                self.update(self._place(digit))
