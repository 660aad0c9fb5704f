"""The answer in large type, and the 28x28 that it was read from."""

import textwrap

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from digitpad.base.language import tr, tr_later
from digitpad.ink.framing import SIZE, Frames
from digitpad.model.verdicts import Verdict
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, verdict_colour
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.text import short_percent, with_minus
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.images import to_qimage

CENTRED = Qt.AlignmentFlag.AlignCenter
LONGEST_NUMBER = 6  # characters that fit under the answer
SHORT_LINE = 8  # columns; a longer answer goes on more lines, to stay large in a narrow card
NUMBER_VERDICTS = {
    Verdict.SURE: tr_later("{number} is sure"),
    Verdict.UNSURE: tr_later("{number} is unsure"),
    Verdict.NOT_A_DIGIT: tr_later("{number} is no number"),
}


class FrameView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The 28 by 28 pixels that the network sees"))
        self.setToolTip(tr("The ink, scaled and centred in 28×28 pixels as MNIST's digits are"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting the card
        self.image = QImage()

    def show_frame(self, frame: Frames | None) -> None:
        self.image = QImage() if frame is None else to_qimage(frame)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step = SIZE / self.devicePixelRatio()  # whole steps keep the pixels equal
        side = max(min(self.width(), self.height()) // step, 1) * step
        square = QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current_colours().paper)
            painter.fillRect(square, current_colours().track)
            painter.drawImage(square, self.image)


class AnswerView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Answer"))
        self.text = self.detail = ""
        self.verdict: Verdict | None = None

    def show_answer(self, text: str, detail: str, verdict: Verdict | None) -> None:
        if (text, detail, verdict) != (self.text, self.detail, self.verdict):
            self.text, self.detail, self.verdict = text, detail, verdict
            self.setAccessibleDescription(f"{text} {detail}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = current_colours()
        size = max(min(self.width() / 9.5, self.height() / 7), 12)
        small = fonts.pixel_font(size, bold=self.verdict is not None)
        footer = QFontMetricsF(small).height() + 2
        room = QRectF(0, 0, self.width(), self.height() - footer)
        text = textwrap.fill(
            self.text, max(SHORT_LINE, len(self.text) // 3), break_long_words=False
        )
        needed = QFontMetricsF(fonts.pixel_font(100, bold=True)).size(0, text or "0")
        fit = min(0.94 * room.width() / needed.width(), 1.08 * room.height() / needed.height())
        with QPainter(self) as painter:
            painter.setFont(fonts.pixel_font(100 * fit, bold=True))
            painter.setPen(verdict_colour(self.verdict) if self.verdict else colours.muted)
            painter.drawText(room, CENTRED | Qt.TextFlag.TextDontClip, text)
            painter.setFont(small)
            below = QRectF(0, room.bottom(), self.width(), footer)
            metrics, ellipsis = painter.fontMetrics(), Qt.TextElideMode.ElideRight
            detail = metrics.elidedText(self.detail, ellipsis, self.width())
            painter.drawText(below if text else QRectF(self.rect()), CENTRED, detail)


class AnswerPanel(QFrame):
    def __init__(self, reading: ReadingState) -> None:
        super().__init__()
        self.setObjectName("card")
        self._reading = reading
        self.answer, self.frame_view = AnswerView(), FrameView()
        caption = controls.caption(tr("The network sees"), wrap=False)
        caption.setAlignment(CENTRED)
        self.setMinimumWidth(caption.sizeHint().width() + 10)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.setContentsMargins(4, 4, 4, GAP)
        layout.addWidget(self.answer, 11)
        layout.addSpacing(2)
        layout.addWidget(caption)
        layout.addWidget(self.frame_view, 10)
        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        reading, digit = self._reading, self._reading.digit
        self.frame_view.show_frame(digit.glyph.frame if digit else None)
        if reading.is_untaught:
            self.answer.show_answer("", tr("Not learned yet"), None)
        elif digit is None:
            self.answer.show_answer(
                "", tr("Nothing yet") if reading.class_names else tr("No digit yet"), None
            )
        elif digit.glyph.is_sign:
            self.answer.show_answer(digit.summary, tr("Read by its place"), Verdict.SURE)
        elif reading.verdict is None:
            self.answer.show_answer(digit.label, tr("so far…"), None)
        elif reading.has_several:
            self.answer.show_answer(tr("several digits"), tr("Try Number"), Verdict.UNSURE)
        elif (number := reading.page_number) and len(number.text) > 1:
            whole = (
                with_minus(number.text) if len(number.text) <= LONGEST_NUMBER else tr("The number")
            )
            detail = tr(NUMBER_VERDICTS[digit.verdict], number=whole)
            self.answer.show_answer(digit.label, detail, digit.verdict)
        else:
            chance = number.confidence if number else digit.probabilities[digit.digit]
            details = {
                Verdict.SURE: tr("Sure, {chance}", chance=short_percent(chance)),
                Verdict.UNSURE: tr("Unsure, {chance}", chance=short_percent(chance)),
                Verdict.NOT_A_DIGIT: tr("Nearest: {label}", label=digit.label),
            }
            self.answer.show_answer(digit.summary, details[digit.verdict], digit.verdict)
