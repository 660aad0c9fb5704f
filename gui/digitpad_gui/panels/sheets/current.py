"""The selected number, enlarged, beside what it was read as and why that is in doubt."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from digitpad.base.language import joined_sentences, tr, trc
from digitpad.model.verdicts import Verdict
from digitpad_gui.base.colours import LIGHT, current_colours
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.text import with_minus
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.panels.sheets.marks import describe
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.boxed_view import outline
from digitpad_gui.widgets.layout import STRETCH, column, row

HEIGHT = 11  # lines of text
SURROUNDINGS = 1.6, 0.9  # the number's heights, across and down: enough to show a missed digit
BOX_MARGIN = 6  # pixels, so that the box hides no point or minus


class CropView(QWidget):
    def __init__(self, sheets: OpenSheets) -> None:
        super().__init__(accessibleName=tr("The selected number, enlarged"))
        self._sheets = sheets
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, value, image = self._sheets.sheet, self._sheets.value, self._sheets.image
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), current_colours().track)
            if not (sheet and value and value.box):
                painter.setPen(current_colours().muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, tr("Not on the page"))
                return
            box, (across, down) = QRectF(*value.box), SURROUNDINGS
            height = max(box.height(), 1)
            zoom = min(
                self.width() / (box.width() + across * height),
                self.height() / ((1 + down) * height),
            )
            painter.translate(self.rect().toRectF().center() - box.center() * zoom)
            painter.scale(zoom, zoom)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF(0, 0, *sheet.size), image)
            box = painter.transform().mapRect(box)
            painter.resetTransform()
            box.adjust(-BOX_MARGIN, -BOX_MARGIN, BOX_MARGIN, BOX_MARGIN)
            outline(painter, box, Verdict.UNSURE if value.is_doubt else Verdict.SURE, LIGHT)


class CurrentValue(QFrame):
    def __init__(self, sheets: OpenSheets, actions: SheetActions) -> None:
        super().__init__()
        self.setObjectName("card")
        self._sheets = sheets
        self.crop = CropView(sheets)
        self.text = controls.label(scale=2.4, bold=True)
        self.text.setAccessibleName(tr("The selected value"))
        self.reason = controls.sentence()
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        # No text may move the crop or the grid.
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.reason.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.accept = controls.button(
            "", tr("Take this value and go to the next doubt (Enter)"), sheets.accept
        )
        self.accept.setProperty("primary", True)
        self.accept.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Enter in the grid is its key
        extras = [controls.tool_button(action) for action in (actions.explain, actions.teach)]
        for extra in extras:
            extra.setAutoRaise(True)
        buttons = row(self.accept, STRETCH, *extras)
        buttons.setSpacing(0)
        words = column(None, self.text, self.reason, buttons)
        words.setSpacing(2)
        words.setStretch(1, 1)
        both = row(self.crop, words)
        both.setSpacing(GAP + 4)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        column(self, both, margin=GAP)
        self.setFixedHeight(HEIGHT * self.fontMetrics().height())
        for signal in sheets.sheet_changed, sheets.moved:
            signal.connect(self._show_value)
        self._show_value()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_value()

    def _show_value(self) -> None:
        value = self._sheets.value
        is_doubt, text = bool(value and value.is_doubt), value.text if value else ""
        text = text if value and value.is_label else with_minus(text) or trc("of a cell", "blank")
        room = max(self.text.width(), self.width() // 3)
        self.text.setText(
            QFontMetrics(self.text.font()).elidedText(text, Qt.TextElideMode.ElideRight, room)
        )
        rivals = value.rivals if value and is_doubt else []
        texts = trc("between two readings", " or ").join(rivals)
        question = tr("Or is it {texts}?", texts=texts) if rivals else ""
        self.reason.setText(joined_sentences(describe(value), question))
        role = QPalette.ColorRole
        self.text.setForegroundRole(
            role.WindowText if value and value.text else role.PlaceholderText
        )
        self.reason.setForegroundRole(role.WindowText if is_doubt else role.PlaceholderText)
        self.accept.setText((tr("Accept") if is_doubt else tr("Next doubt")) + "  ↵")
        self.crop.update()
