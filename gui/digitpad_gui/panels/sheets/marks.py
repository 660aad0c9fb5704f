"""A value's state as a mark and in words, so that it does not rest on colour."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QTransform

from digitpad.base.language import joined_sentences, tr
from digitpad.paper.sheets.reasons import in_words
from digitpad.paper.sheets.sheet import State, Value
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.text import short_percent
from digitpad_gui.widgets.ink_layer import round_pen

_STROKES = {  # in a square of side 1
    State.CHECKED: [(0.15, 0.55), (0.4, 0.78), (0.85, 0.25)],
    State.TYPED: [(0.12, 0.88), (0.2, 0.6), (0.68, 0.12), (0.88, 0.32), (0.4, 0.8), (0.12, 0.88)],
}


def paint_mark(painter: QPainter, square: QRect, value: Value) -> None:
    """A "?" for a doubt, a "!" for a broken rule, a tick or a pencil."""
    colours, side = current_colours(), square.width()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if value.is_doubt or value.warning:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.warning if value.is_doubt else colours.muted)
        painter.drawEllipse(square)
        painter.setPen(colours.paper)
        painter.setFont(fonts.pixel_font(0.8 * side, bold=True))
        painter.drawText(square, Qt.AlignmentFlag.AlignCenter, "!" if value.warning else "?")
    else:
        place = QTransform(side, 0, 0, side, square.left(), square.top())
        painter.setPen(
            round_pen(colours.accent, side / (8 if value.state is State.CHECKED else 13))
        )
        painter.drawPolyline([place.map(QPointF(*point)) for point in _STROKES[value.state]])


def describe(value: Value | None) -> str:
    if value is None or not (value.text or value.reason):
        return tr("Blank. Type to fill it in.")
    if value.is_doubt:
        return in_words(value.reason)
    if value.state is State.READ:
        return (
            tr("Words or print.")
            if value.is_label
            else tr("Sure, {confidence}.", confidence=short_percent(value.confidence))
        )
    state = tr("Typed by you.") if value.state is State.TYPED else tr("Checked by you.")
    return joined_sentences(state, in_words(value.warning))
