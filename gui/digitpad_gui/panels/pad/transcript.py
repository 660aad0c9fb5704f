"""A number or a picture as text, with a way to copy it and to turn a picture's pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from digitpad_gui.base import fonts
from digitpad_gui.base.spacing import GAP
from digitpad_gui.panels.pad.actions import PadActions
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.controls import tool_button

TEXT_SCALES = (2.4, 1.25)  # for one row, and for several


class Transcript(QWidget):
    def __init__(self, ink: InkState, reading: ReadingState, actions: PadActions) -> None:
        super().__init__()
        self._ink, self._reading = ink, reading
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The digits as text")
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setMinimumHeight(1)
        self.text.document().setDocumentMargin(GAP)
        self.page_label = controls.caption(wrap=False)
        self.page_label.setMinimumWidth(1)
        self._turners = [tool_button(actions.previous_picture), tool_button(actions.next_picture)]

        self._pager = QWidget()
        pager = QHBoxLayout(self._pager)
        pager.setSpacing(2)
        pager.setContentsMargins(2, 0, 0, 0)
        pager.addWidget(self.page_label, 1)
        for turner in self._turners:
            turner.setAutoRaise(True)
            pager.addWidget(turner)
        row = QHBoxLayout()
        row.setSpacing(GAP)
        row.addWidget(self.text, 1)
        row.addWidget(tool_button(actions.copy))
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._pager)
        layout.addLayout(row, 1)

        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._show_text)
        ink.arranged.connect(self._show_page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_page()

    def _show_text(self) -> None:
        ink, reading = self._ink, self._reading
        if ink.mode is Mode.DIGIT:
            return
        text = reading.current.text
        if ink.is_writing:  # an unfinished digit is not yet called "?"
            text = "".join(
                digit.glyph.before
                + (digit.character if reading.verdict_of(digit) else f"{digit.digit}")
                for digit in reading.current.digits
            )
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        scale = TEXT_SCALES["\n" in text or not text]
        self.text.setFont(fonts.font(scale, bold=bool(text)))
        self.text.setPlaceholderText(
            "No handwriting was found" if ink.picture else "The digits appear here as text"
        )

    def _show_page(self) -> None:
        ink = self._ink
        self._pager.setVisible(ink.picture is not None)
        for turner in self._turners:
            turner.setVisible(len(ink.pictures) > 1)
        if ink.picture:
            place = f"{ink.picture_number + 1} of {len(ink.pictures)}:  " * (len(ink.pictures) > 1)
            room = self.width() - 3 * self._turners[0].sizeHint().width()
            metrics = QFontMetrics(self.page_label.font())
            self.page_label.setText(
                metrics.elidedText(place + ink.picture.name, Qt.TextElideMode.ElideMiddle, room)
            )
