"""A number or a picture as text, with a way to copy it and to turn a picture's pages."""

import re
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QTextEdit, QVBoxLayout, QWidget

from digitpad.base.language import joined_names, joined_sentences, tr, trn
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Reading
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.text import as_sentence
from digitpad_gui.panels.pad.actions import PadActions
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.controls import tool_button
from digitpad_gui.widgets.layout import column

TEXT_SCALES = (2.4, 1.25)  # for one row, and for several


class Transcript(QWidget):
    check_requested = Signal()

    def __init__(self, ink: InkState, reading: ReadingState, actions: PadActions) -> None:
        super().__init__()
        self._ink, self._reading = ink, reading
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(tr("The digits as text"))
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setMinimumHeight(1)
        self.text.document().setDocumentMargin(GAP)
        self.page_label = controls.caption(wrap=False)
        self.page_label.setMinimumWidth(1)
        self.findings = controls.caption()
        self.findings.setMinimumWidth(1)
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
        self.check = controls.button(
            tr("Check"), tr("Check and export this in Sheets"), self.check_requested.emit
        )
        self.check.hide()
        copy = tool_button(actions.copy)
        copy.setSizePolicy(self.check.sizePolicy())
        buttons = column(None, copy, self.check)
        buttons.setSpacing(2)
        row.addLayout(buttons)
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._pager)
        layout.addWidget(self.findings)
        layout.addLayout(row, 1)

        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._show_text)
        ink.arranged.connect(self._show_page)

    def hasHeightForWidth(self) -> bool:
        """Otherwise the wrapping caption would take the height from the picture."""
        return False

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
                + (
                    digit.character
                    if reading.verdict_of(digit)
                    else digit.glyph.sign or digit.label
                )
                for digit in reading.current.digits
            )
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        self._underline_doubts()
        scale = TEXT_SCALES["\n" in text or not text]
        self.text.setFont(fonts.font(scale, bold=bool(text)))
        self.text.setPlaceholderText(
            tr("No handwriting was found") if ink.picture else tr("The digits appear here as text")
        )

    def _underline_doubts(self) -> None:
        """One mark for a run of doubtful characters: Qt paints only some of marks that touch."""
        reading, marks, look = self._reading, [], QTextCharFormat()
        look.setForeground(current_colours().warning)
        look.setFontUnderline(True)
        doubts = "".join(
            re.sub(r"\S", "?" if reading.verdict_of(digit) is Verdict.UNSURE else " ", text)
            for digit in reading.current.digits
            for text in (digit.glyph.before, digit.character)
        )
        for run in re.finditer(r"\?+", doubts):
            cursor = QTextCursor(self.text.document())
            cursor.setPosition(run.start())
            cursor.setPosition(run.end(), QTextCursor.MoveMode.KeepAnchor)
            mark: Any = QTextEdit.ExtraSelection()  # the stubs leave out its fields
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.text.setExtraSelections(marks)

    def _show_page(self) -> None:
        ink = self._ink
        self._pager.setVisible(ink.picture is not None)
        self.findings.setText(_findings(ink.picture.reading) if ink.picture else "")
        self.check.setVisible(bool(ink.picture and not ink.picture.strokes))
        self.findings.setVisible(bool(self.findings.text()))
        for turner in self._turners:
            turner.setVisible(len(ink.pictures) > 1)
        if ink.picture:
            number, count = ink.picture_number + 1, len(ink.pictures)
            place = tr("{number} of {count}:  ", number=number, count=count) * (count > 1)
            room = self.width() - 3 * self._turners[0].sizeHint().width()
            metrics = QFontMetrics(self.page_label.font())
            self.page_label.setText(
                metrics.elidedText(place + ink.picture.name, Qt.TextElideMode.ElideMiddle, room)
            )


def _findings(reading: Reading) -> str:
    """What the text does not show: the count of doubts, words, tables, a turn and the notes."""
    doubts = sum(number.verdict is Verdict.UNSURE for number in reading.numbers)
    numbers = trn("{count} number", "{count:,} numbers", len(reading.numbers))
    if doubts:
        numbers = tr("{numbers} ({count:,} unsure)", numbers=numbers, count=doubts)
    found = [
        numbers * (len(reading.numbers) > 1),
        trn("{count} word", "{count:,} words", len(reading.words)) * bool(reading.words),
        trn("{count} table", "{count:,} tables", len(reading.tables)) * bool(reading.tables),
        tr("turned {degrees}°", degrees=reading.rotation) * bool(reading.rotation),
    ]
    sentences = filter(None, [joined_names(filter(None, found)), *map(tr, reading.notes)])
    return joined_sentences(*map(as_sentence, sentences))
