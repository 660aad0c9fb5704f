"""What the pad and the picture share: a card with a hint, and boxed digits that can be picked."""

from dataclasses import dataclass
from math import hypot
from statistics import median_high

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFontMetricsF,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QStyle, QStyleOption, QWidget

from digitpad.ink.pointing import Point, box_at
from digitpad.ink.strokes import Box
from digitpad.model.verdicts import Verdict
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import Colours, current_colours, faded, verdict_colour
from digitpad_gui.base.spacing import GAP, MARGIN, RADIUS

LABELLED_HEIGHT = 1.6  # lines of text: the least for digits that all get a label
# The line's style repeats the verdict for those who cannot part the colours.
_LINES = {Verdict.UNSURE: Qt.PenStyle.DashLine, Verdict.NOT_A_DIGIT: Qt.PenStyle.DotLine}
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@dataclass(frozen=True)
class Tag:
    box: Box  # in the ink's own units
    text: str
    verdict: Verdict | None  # None while it is being written
    is_sign: bool = False  # its label goes below, clear of the digits on either side


def outline(
    painter: QPainter, box: QRectF, verdict: Verdict | None, colours: Colours, width: int = 1
) -> None:
    line = _LINES.get(verdict or Verdict.SURE, Qt.PenStyle.SolidLine)
    painter.setPen(QPen(verdict_colour(verdict, colours), width, line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.toRect().toRectF().translated(0.5, 0.5))


class BoxedView(QWidget):
    picked = Signal(int)
    opened = Signal()  # Enter asks for the picked digit's explanation
    cleared = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting its parents
        self.tags: list[Tag] = []
        self.selected = 0
        self.placement = QTransform()  # from the ink's units to pixels
        self.box_margin = 3.0  # pixels between a digit and its box

    @property
    def zoom(self) -> float:
        return hypot(self.placement.m11(), self.placement.m12())

    def show_tags(self, tags: list[Tag], selected: int) -> None:
        before = {(tag, index == self.selected) for index, tag in enumerate(self.tags)}
        had_labels, self.tags, self.selected = self._has_labels(), tags, selected
        changed = before ^ {(tag, index == selected) for index, tag in enumerate(tags)}
        area = QRectF()
        for tag, _ in changed:
            area |= self._reach_of(tag)
        self.update(area.toAlignedRect() if had_labels == self._has_labels() else self.rect())

    def to_ink(self, position: QPointF) -> Point:
        point = self.placement.inverted()[0].map(position)
        return point.x(), point.y()

    def tag_at(self, position: QPointF) -> int | None:
        reach = self.box_margin / self.zoom
        return box_at([tag.box for tag in self.tags], self.to_ink(position), reach)

    def pixels_of(self, tag: Tag) -> QRectF:
        box = self.placement.mapRect(QRectF(*tag.box))
        return box.adjusted(-self.box_margin, -self.box_margin, self.box_margin, self.box_margin)

    def paint_content(self, painter: QPainter) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        """Set `placement` for the present size, and drop whatever was painted ahead."""
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.fit()

    def paint_hint(self, painter: QPainter, title: str, detail: str) -> None:
        scale = min(max(self.height() / 350, 0.85), 1.5)
        above = QRectF(self.rect()).adjusted(MARGIN, 0, -MARGIN, -self.height() / 2)
        centred = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.setPen(current_colours().muted)
        painter.setFont(fonts.font(1.75 * scale))
        painter.drawText(above, centred | Qt.AlignmentFlag.AlignBottom, title)
        painter.setFont(fonts.font(scale))
        painter.drawText(above.translated(0, above.height() + GAP), centred, detail)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, option = current_colours(), QStyleOption()
        option.initFrom(self)
        tabbed_to = self.hasFocus() and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.window)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.text if tabbed_to else colours.line)
            painter.setBrush(colours.paper)
            card = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(card, RADIUS, RADIUS)
            self.paint_content(painter)
            self.paint_tags(painter, event.rect().toRectF())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS:
            self.picked.emit(self.selected + _STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cleared.emit()
        else:
            super().keyPressEvent(event)

    def _has_labels(self) -> bool:
        """Over small boxes, labels would hide the neighbours. The picked digit always has one."""
        usual = median_high([tag.box[3] for tag in self.tags if not tag.is_sign] or [0])
        return usual * self.zoom >= LABELLED_HEIGHT * self.fontMetrics().height()

    def _reach_of(self, tag: Tag) -> QRectF:
        """All that a tag may paint on, with its label."""
        reach = 3 * self.fontMetrics().height()
        return self.pixels_of(tag).adjusted(-reach, -reach, reach, reach)

    def paint_tags(self, painter: QPainter, area: QRectF) -> None:
        colours = current_colours()
        painter.setFont(fonts.font(bold=True))
        metrics, has_labels = QFontMetricsF(painter.font()), self._has_labels()
        for index in sorted(range(len(self.tags)), key=lambda index: index == self.selected):
            tag, is_selected = self.tags[index], index == self.selected
            if not area.intersects(self._reach_of(tag)):
                continue
            box, colour = self.pixels_of(tag), verdict_colour(tag.verdict)
            outline(painter, box, tag.verdict, colours, width=2 if is_selected else 1)

            label = QRectF(0, 0, metrics.horizontalAdvance(tag.text) + 8, metrics.height())
            if is_selected or has_labels:
                label.moveLeft(max(box.center().x() - label.width() / 2, 1))
                above = box.top() - label.height() - 2
                label.moveTop(max(box.bottom() + 2 if tag.is_sign else above, 1))
                painter.fillRect(label, colour if is_selected else faded(colours.paper, 0.9))
                painter.setPen(colours.paper if is_selected else colour)
                painter.drawText(label, Qt.AlignmentFlag.AlignCenter, tag.text)
