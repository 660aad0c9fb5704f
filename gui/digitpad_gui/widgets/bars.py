"""The probabilities as a bar chart."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QEvent, QRect, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from digitpad.base.language import tr
from digitpad.model.verdicts import Verdict
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, verdict_colour
from digitpad_gui.base.text import short_percent

GLIDE_MS = 450  # long enough to see what a new model changes
BAR_SHARE = 0.7  # of a column's width
SMALLEST_LABEL = 11  # pixels; a label that is still too long loses its end


class Bar(NamedTuple):
    height: float = 0.0  # from 0 to 1
    text: str = ""
    mark: QColor | None = None  # for a digit that the answer names


class Bars(QWidget):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.setAccessibleName(tr("Probability of each class"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting the card
        self.probabilities: list[float] = []
        self.verdict: Verdict | None = None
        self.columns = [Bar()] * classes  # as they are painted
        self.labels = [str(index) for index in range(classes)]
        self._marked: tuple[int, ...] = ()
        self._before: list[float] = []
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda share: self._move(share))

    def set_labels(self, labels: Sequence[str]) -> None:
        """One bar for each. With another number of them, the bars are empty until shown again."""
        if len(labels) != len(self.labels):
            self._glide.stop()
            self.probabilities, self._before, self.columns = [], [], [Bar()] * len(labels)
        if list(labels) != self.labels:
            self.labels = list(labels)
            self.update()

    def table(self) -> list[list[object]]:
        pairs = zip(self.labels, self.probabilities, strict=False)
        return [["class", "probability"], *map(list, pairs)]

    def show_probabilities(
        self, probabilities: list[float], marked: tuple[int, ...], verdict: Verdict | None
    ) -> None:
        """The `marked` digits are those that the answer names."""
        self._glide.stop()
        if probabilities and len(probabilities) != len(self.labels):
            self.set_labels([str(index) for index in range(len(probabilities))])
        self._before, self.probabilities = self.probabilities, probabilities
        self._marked, self.verdict = marked, verdict
        self._move()
        pairs = zip(self.labels, self.columns, strict=True)
        spoken = (f"{label}: {column.text}" for label, column in pairs if column.text)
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
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current_colours().paper)
            self._paint(painter, event.region())

    def paint_slide(self, painter: QPainter) -> None:
        self._paint(painter, QRegion(self.rect()))

    def _paint(self, painter: QPainter, region: QRegion) -> None:
        colours, width = current_colours(), self.width() / len(self.columns)
        number_size = min(width * 0.26, self.height() / 9)
        label_size = min(width * 0.44, self.height() / 6)
        top, floor = 1.5 * number_size, self.height() - 1.35 * label_size
        number_font, centred = fonts.pixel_font(number_size), Qt.AlignmentFlag.AlignCenter
        metrics = QFontMetricsF(fonts.pixel_font(label_size, bold=True))
        if (widest := max(map(metrics.horizontalAdvance, self.labels))) > width:
            label_size = min(label_size, max(0.9 * label_size * width / widest, SMALLEST_LABEL))
        label_fonts = [fonts.pixel_font(label_size, bold=bold) for bold in (False, True)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, (height, text, mark) in enumerate(self.columns):
            if not region.intersects(self._place(index)):
                continue
            left = index * width
            bar = QRectF(left + width * (1 - BAR_SHARE) / 2, top, width * BAR_SHARE, floor - top)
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
            painter.setFont(label_fonts[mark is not None])
            below = QRectF(left, floor + 2, width, self.height() - floor - 2)
            label = painter.fontMetrics().elidedText(
                self.labels[index], Qt.TextElideMode.ElideRight, int(width) - 2
            )
            painter.drawText(below, centred, label)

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
