"""A number or a picture as text, with a way to copy it and to turn a picture's pages."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from digitpad_gui import theme
from digitpad_gui.actions import Actions, tool_button
from digitpad_gui.desk import Mode
from digitpad_gui.session import Session

TEXT_SCALES = (2.4, 1.25)  # for one row, and for several


class Transcript(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The digits as text")
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setMinimumHeight(1)
        self.text.document().setDocumentMargin(theme.GAP)
        self.page_label = theme.caption(wrap=False)
        self.page_label.setMinimumWidth(1)
        self._turners = [tool_button(actions.previous_page), tool_button(actions.next_page)]

        self._pager = QWidget()
        pager = QHBoxLayout(self._pager)
        pager.setSpacing(2)
        pager.setContentsMargins(2, 0, 0, 0)
        pager.addWidget(self.page_label, 1)
        for turner in self._turners:
            turner.setAutoRaise(True)
            pager.addWidget(turner)
        row = QHBoxLayout()
        row.setSpacing(theme.GAP)
        row.addWidget(self.text, 1)
        row.addWidget(tool_button(actions.copy))
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._pager)
        layout.addLayout(row, 1)

        for signal in (session.digit_changed, session.verdict_due):
            signal.connect(self._show_text)
        session.desk.arranged.connect(self._show_page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_page()

    def _show_text(self) -> None:
        session = self._session
        if session.desk.mode is Mode.DIGIT:
            return
        text = "".join(
            digit.glyph.before
            + (digit.character if session.verdict_of(digit) else f"{digit.digit}")
            for digit in session.reading.digits
        )
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        scale = TEXT_SCALES["\n" in text or not text]
        self.text.setFont(theme.font(scale, bold=bool(text)))
        self.text.setPlaceholderText(
            "No handwriting was found" if session.desk.page else "The digits appear here as text"
        )

    def _show_page(self) -> None:
        desk = self._session.desk
        self._pager.setVisible(desk.page is not None)
        for turner in self._turners:
            turner.setVisible(len(desk.pages) > 1)
        if desk.page:
            place = f"{desk.page_number + 1} of {len(desk.pages)}:  " * (len(desk.pages) > 1)
            room = self.width() - 3 * self._turners[0].sizeHint().width()
            metrics = QFontMetrics(self.page_label.font())
            self.page_label.setText(
                metrics.elidedText(place + desk.page.name, Qt.TextElideMode.ElideMiddle, room)
            )
