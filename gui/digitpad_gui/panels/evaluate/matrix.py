"""The confusion matrix, with each class's accuracy beside it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from digitpad.base.columns import width
from digitpad.base.language import tr, trc
from digitpad.explain.evaluation import Evaluation
from digitpad_gui.base.colours import faded, is_dark
from digitpad_gui.base.text import percent
from digitpad_gui.widgets.figure import (
    ARROWS,
    LARGE,
    LEFT,
    RIGHT,
    SMALL,
    Figure,
    Sketch,
    cell,
    columns,
    rows,
)

SIDE_NAME, SHARES = 18, 58  # widths of the columns around the cells
MOST_CLASSES = 12  # of more, those that are most often confused are shown
LETTER, LONGEST_NAME = 7, 11  # the width of a name's column of text, and how many are shown
LARGEST_CELL = 72
FAINTEST, DEEPEST = 0.16, 0.8  # the shade of a single mistake, and of the commonest
TALLEST_CELL = 1.35  # times its width

Cell = tuple[int, int]  # the true class and the answer


class ConfusionMatrix(Figure):
    ROOM = QSize(410, 370)
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(tr("Confusion matrix"), takes_keys=True)
        self.setToolTip(tr("Click a cell, or move with the arrow keys, to see what is behind it."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.evaluation: Evaluation | None = None
        self.cell: Cell | None = None
        self._shown, self._names = [0], [""]  # the classes in view

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation, self._shown = evaluation, evaluation.most_confused(MOST_CLASSES)
        names = (evaluation.card.labels[label] for label in self._shown)
        self._names = [_shortened(name) for name in names]
        self.choose(self.cell if self.cell and set(self.cell) <= set(self._shown) else None)

    def table(self) -> list[list[object]]:
        if self.evaluation is None:
            return []
        names, counts = self.evaluation.card.labels, self.evaluation.confusion.tolist()
        return [
            ["true", *names],
            *([name, *line] for name, line in zip(names, counts, strict=True)),
        ]

    @property
    def _name_room(self) -> float:
        return 13 + LETTER * max(map(width, self._names))

    @property
    def _cell_width(self) -> float:
        room = self.area.width() - SIDE_NAME - self._name_room - SHARES
        return min(room / len(self._shown), LARGEST_CELL)

    @property
    def _is_upright(self) -> bool:
        """Whether the columns' names fit above them, or else are turned."""
        return self._name_room - 10 <= self._cell_width

    def cells(self) -> QRectF:
        top = 22 + (20 if self._is_upright else self._name_room)
        box = self.area.adjusted(SIDE_NAME + self._name_room, top, 0, 0)
        box.setWidth(self._cell_width * len(self._shown))
        tallest = min(TALLEST_CELL * box.width(), LARGEST_CELL * len(self._shown))
        box.setHeight(min(box.height(), tallest))
        return box

    def choose(self, cell: Cell | None) -> None:
        self.cell = cell
        self.update()
        self.chosen.emit()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if self.evaluation is None:
            return
        shown, colours, box = self._shown, sketch.colours, self.cells()
        counts = self.evaluation.confusion[np.ix_(shown, shown)].tolist()
        worst = max(n for row, line in enumerate(counts) for at, n in enumerate(line) if at != row)
        across, down = columns(box, [0] * len(shown)), rows(box, [0] * len(shown))
        above = QRectF(box.left(), area.top(), box.width(), box.top() - area.top() - 2)
        title, heads = rows(above, [20, 0])
        accuracies = QRectF(box.right(), 0, SHARES - 2, 0)
        sketch.note(title, tr("Read as"))
        last_line = QRectF(0, heads.bottom() - 20, 0, 20)
        sketch.note(cell(accuracies, last_line), trc("correct", "Right"), RIGHT)
        for name, place in zip(self._names, across, strict=True):
            if self._is_upright:
                sketch.write(cell(place, heads), name, bold=True)
                continue
            with _turned(sketch, place.center().x(), heads.bottom() - 2):
                sketch.write(QRectF(0, -10, heads.height() - 2, 20), name, LEFT, bold=True)
        with _turned(sketch, area.left() + SIDE_NAME / 2, box.center().y()):
            is_digits = self.evaluation.card.reads_digits
            sketch.note(QRectF(), tr("True digit") if is_digits else tr("True class"))

        shares = self.evaluation.per_digit_accuracy
        names = QRectF(box.left() - self._name_room, 0, self._name_room - 5, 0)
        for label, line in enumerate(down):
            accuracy = shares[shown[label]]
            sketch.write(cell(names, line), self._names[label], RIGHT, bold=True)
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
            label, answer = map(shown.index, self.cell)
            sketch.outline(cell(across[answer], down[label]), colours.text, 2)
        elif self.hasFocus():
            sketch.outline(box, colours.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box = self.cells()
        offset = self.place_of(event) - box.topLeft()
        label, answer = (
            offset.y() / box.height() * len(self._shown),
            offset.x() / box.width() * len(self._shown),
        )
        if 0 <= label < len(self._shown) and 0 <= answer < len(self._shown):
            clicked = self._shown[int(label)], self._shown[int(answer)]
            self.choose(None if clicked == self.cell else clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            shown = self._shown
            label, answer = map(shown.index, self.cell) if self.cell else (-step[1], -step[0])
            self.choose(
                (shown[(label + step[1]) % len(shown)], shown[(answer + step[0]) % len(shown)])
            )
        else:
            super().keyPressEvent(event)


def _shortened(name: str) -> str:
    if width(name) <= LONGEST_NAME:
        return name
    while width(name) >= LONGEST_NAME:
        name = name[:-1]
    return f"{name}…"


@contextmanager
def _turned(sketch: Sketch, x: float, y: float) -> Iterator[None]:
    """What is written meanwhile runs upward from this point."""
    sketch.save()
    sketch.translate(x, y)
    sketch.rotate(-90)
    yield
    sketch.restore()
