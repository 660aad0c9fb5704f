"""The ten probabilities as a bar chart."""

from PySide6.QtCore import QEasingCurve, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from digitpad.network.card import CLASSES
from digitpad.reading import Verdict
from digitpad_gui import theme

GLIDE_MS = 450  # long enough to see what a new model changes
BAR_SHARE = 0.7  # of a column's width
FAINT = 0.0005  # a probability that rounds to 0.0%


def percent(probability: float) -> str:
    text = f"{probability:.1%}"
    return {"0.0%": "0%", "100.0%": "100%"}.get(text, text)


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Probability of each digit")
        self.probabilities: list[float] = []
        self.verdict: Verdict | None = None
        self._marked: tuple[int, ...] = ()
        self._before: list[float] = []
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda _: self.update())

    def show_probabilities(
        self, probabilities: list[float], marked: tuple[int, ...], verdict: Verdict | None
    ) -> None:
        """The `marked` digits are those that the answer names."""
        self._glide.stop()
        self._before, self.probabilities = self.probabilities, probabilities
        self._marked, self.verdict = marked, verdict
        spoken = (f"{digit}: {percent(p)}" for digit, p in enumerate(probabilities))
        self.setAccessibleDescription(", ".join(spoken))
        self.update()

    def glide(self) -> None:
        """Show the last change slowly. The pen never waits for this."""
        if self._before and self.probabilities:
            self._glide.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, column = theme.colours(), self.width() / CLASSES
        marked_colour = theme.verdict_colour(self.verdict or Verdict.SURE)
        number_size = min(column * 0.26, self.height() / 9)
        digit_size = min(column * 0.44, self.height() / 6)
        top, floor = 1.5 * number_size, self.height() - 1.35 * digit_size
        centred, heights = Qt.AlignmentFlag.AlignCenter, self._heights()
        fonts = [
            (theme.pixel_font(number_size), theme.pixel_font(digit_size, bold=bold))
            for bold in (False, True)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for digit in range(CLASSES):
                is_marked, left = digit in self._marked, digit * column
                track = QRectF(
                    left + column * (1 - BAR_SHARE) / 2, top, column * BAR_SHARE, floor - top
                )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colours.track)
                painter.drawRoundedRect(track, 4, 4)
                number_font, digit_font = fonts[is_marked]
                if heights:
                    track.setTop(floor - heights[digit] * track.height())
                    painter.setBrush(marked_colour if is_marked else colours.neutral)
                    painter.drawRoundedRect(track, 4, 4)
                    is_faint = self.probabilities[digit] < FAINT
                    painter.setPen(colours.muted if is_faint else colours.text)
                    painter.setFont(number_font)
                    text = percent(self.probabilities[digit])
                    painter.drawText(QRectF(left, 0, column, top - 2), centred, text)
                painter.setPen(marked_colour if is_marked else colours.muted)
                painter.setFont(digit_font)
                below = QRectF(left, floor + 2, column, self.height() - floor - 2)
                painter.drawText(below, centred, str(digit))

    def _heights(self) -> list[float]:
        if self._glide.state() != QVariantAnimation.State.Running:
            return self.probabilities
        share = self._glide.currentValue()
        pairs = zip(self._before, self.probabilities, strict=True)
        return [old + share * (new - old) for old, new in pairs]
