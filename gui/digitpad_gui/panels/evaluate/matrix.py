"""The confusion matrix, with each digit's accuracy beside it."""

import math

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from digitpad.explain.evaluation import Evaluation
from digitpad_gui.base.colours import faded, is_dark
from digitpad_gui.base.text import percent
from digitpad_gui.widgets.figure import (
    ARROWS,
    LARGE,
    RIGHT,
    SMALL,
    Figure,
    Sketch,
    cell,
    columns,
    rows,
)

SIDE_NAME, DIGITS, SHARES = 18, 20, 58  # widths of the columns around the cells
FAINTEST, DEEPEST = 0.16, 0.8  # the shade of a single mistake, and of the commonest
TALLEST_CELL = 1.35  # times its width

Cell = tuple[int, int]  # the true digit and the answer


class ConfusionMatrix(Figure):
    ROOM = QSize(410, 370)
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Confusion matrix", takes_keys=True)
        self.setToolTip("Click a cell, or move with the arrow keys, to see the digits behind it.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.evaluation: Evaluation | None = None
        self.cell: Cell | None = None

    @property
    def _classes(self) -> int:
        return len(self.evaluation.confusion) if self.evaluation else 1

    def cells(self) -> QRectF:
        box = self.area.adjusted(SIDE_NAME + DIGITS, 42, -SHARES, 0)
        box.setHeight(min(box.height(), TALLEST_CELL * box.width()))
        return box

    def choose(self, cell: Cell | None) -> None:
        self.cell = cell
        self.update()
        self.chosen.emit()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if self.evaluation is None:
            return
        counts, colours, box = self.evaluation.confusion.tolist(), sketch.colours, self.cells()
        worst = max(n for row, line in enumerate(counts) for at, n in enumerate(line) if at != row)
        across, down = columns(box, [0] * self._classes), rows(box, [0] * self._classes)
        name, heads = rows(QRectF(box.left(), area.top(), box.width(), 40), [0, 0])
        accuracies = QRectF(box.right(), 0, SHARES - 2, 0)
        sketch.note(name, "Read as")
        sketch.note(cell(accuracies, heads), "Right", RIGHT)
        for digit, place in enumerate(across):
            sketch.write(cell(place, heads), str(digit), bold=True)
        sketch.save()
        sketch.translate(area.left() + SIDE_NAME / 2, box.center().y())
        sketch.rotate(-90)
        sketch.note(QRectF(), "True digit")
        sketch.restore()

        for label, accuracy in enumerate(self.evaluation.per_digit_accuracy):
            line = down[label]
            sketch.write(
                cell(QRectF(box.left() - DIGITS, 0, DIGITS, 0), line), str(label), bold=True
            )
            for answer, count in enumerate(counts[label]):
                place = cell(across[answer], line).adjusted(1, 1, -1, -1)
                if not count:
                    fill = faded(colours.track, 0.6)
                elif label == answer:
                    fill = faded(colours.accent, 0.2)
                else:
                    depth = FAINTEST + (DEEPEST - FAINTEST) * math.sqrt(count / worst) * (count > 1)
                    fill = faded(colours.series[1], depth * (0.7 if is_dark() else 1))
                sketch.block(place, fill)
                if count:
                    text = str(count) if count < 10_000 else f"{count // 1000}k"
                    sketch.write(place, text, size=SMALL if label == answer else LARGE - 1)
            text = "–" if accuracy is None else percent(accuracy, 1)
            sketch.write(cell(accuracies, line), text, RIGHT)
        if self.cell:
            sketch.outline(cell(across[self.cell[1]], down[self.cell[0]]), colours.text, 2)
        elif self.hasFocus():
            sketch.outline(box, colours.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box = self.cells()
        offset = self.place_of(event) - box.topLeft()
        label, answer = (
            offset.y() / box.height() * self._classes,
            offset.x() / box.width() * self._classes,
        )
        if 0 <= label < self._classes and 0 <= answer < self._classes:
            clicked = int(label), int(answer)
            self.choose(None if clicked == self.cell else clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            label, answer = self.cell or (-step[1], -step[0])
            self.choose(((label + step[1]) % self._classes, (answer + step[0]) % self._classes))
        else:
            super().keyPressEvent(event)
