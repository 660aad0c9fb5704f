"""A scrolling grid of frames with a word under each. Only those in view are ever drawn."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from digitpad.ink.framing import SIZE, Frames
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours, faded
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.widgets.images import to_qimage
from digitpad_gui.widgets.layout import yielding

PICTURE = 2 * SIZE  # a whole multiple, so that every pixel is the same size
PADDING = 4


class _Tiles(QStyledItemDelegate):
    def __init__(self, gallery: Gallery, lines: int) -> None:
        super().__init__(gallery)
        self._gallery, self._lines = gallery, lines

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        line = self._gallery.fontMetrics().height()  # larger while its tab is presented
        width = max(PICTURE, 3 * line) + 2 * PADDING
        return QSize(width, PICTURE + 2 * PADDING + line * self._lines)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        colours, box, state = current_colours(), QRectF(option.rect), QStyle.StateFlag
        is_selected = bool(option.state & state.State_Selected)
        fill = 1 if is_selected else 0.18 if option.state & state.State_MouseOver else 0
        has_focus = option.state & state.State_HasFocus
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colours.text, 1) if has_focus else Qt.PenStyle.NoPen)
        painter.setBrush(faded(colours.accent, fill))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        picture = QRectF(box.center().x() - PICTURE / 2, box.top() + PADDING, PICTURE, PICTURE)
        painter.drawImage(picture, to_qimage(self._gallery.frames[index.row()]))
        painter.setPen(colours.paper if is_selected else colours.text)
        painter.setFont(option.font)
        box.setTop(picture.bottom())
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, index.data())


class Gallery(QListView):
    def __init__(self, name: str, lines: int = 1) -> None:
        """`lines` of words stand under each frame."""
        super().__init__()
        self.frames: Sequence[Frames] | Frames = []
        self.hint = ""  # shown while there are no frames
        # Qt's own model answers a layout's thousands of questions without calling Python.
        self._words = QStringListModel(self)
        self.setModel(self._words)
        self.setFont(fonts.font(0.88))
        self.setItemDelegate(_Tiles(self, lines))
        self.setAccessibleName(name)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setUniformItemSizes(True)
        yielding(self, 2 * PICTURE)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_frames(self, frames: Sequence[Frames] | Frames, words: list[str], hint: str) -> None:
        self.frames, self.hint = frames, hint
        self._words.setStringList(words)
        self.viewport().update()

    def fitted(self, text: str) -> str:
        """As much of a line as fits under a frame."""
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, PICTURE + PADDING)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def select_rows(self, rows: list[int]) -> None:
        """`rows` are in order. Neighbours go in as one span, since Qt is slow with many."""
        selection, index = QItemSelection(), self._words.index
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            span = [row for _, row in run]
            selection.select(index(span[0]), index(span[-1]))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not len(self.frames):
            with QPainter(self.viewport()) as painter:
                painter.setPen(current_colours().muted)
                painter.setFont(fonts.font())
                box = self.viewport().rect().adjusted(MARGIN, 0, -MARGIN, 0)
                painter.drawText(
                    box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.hint
                )
