"""The Input view: a picture is numbers, and three switches that break how they are prepared."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout

from digitpad.base.language import tr, tr_later
from digitpad.explain.inside import centre_of_mass
from digitpad.ink.framing import BOX, CENTRE, SIZE
from digitpad_gui.base.colours import DARK
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.base.text import fixed
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import StepFigure, StepView
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.figure import ARROWS, BODY, MIDDLE, Sketch, columns, rows, square
from digitpad_gui.widgets.slides import Table

REACH = 3  # pixels on each side of the chosen one in the magnified patch
PATCH = 2 * REACH + 1
SWITCHES = {
    "scale": (
        tr_later("Scale"),
        tr_later("Fits the ink into {box}×{box}. Turn it off and draw tiny."),
    ),
    "centre": (
        tr_later("Centre"),
        tr_later("Balances the ink on the middle. Turn it off and draw in a corner."),
    ),
    "normalize": (
        tr_later("Normalize"),
        tr_later("Gives the pixels the range that training used."),
    ),
}
FRAMING = ("scale", "centre")


class InputFigure(StepFigure):
    ROOM = QSize(660, 290)
    NEEDS_INK = True

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(explanation, tr("The pixels that the network receives"), takes_keys=True)
        self.setToolTip(tr("Click a pixel, or move with the arrow keys, to see its number."))
        self.column = self.row = int(CENTRE)

    def numbers(self) -> Table:
        trace = self.explanation.trace
        table: Table = [["row", "column", "ink", "input"]]
        for at, ink in np.ndenumerate(trace.frame):
            table.append([at[0] + 1, at[1] + 1, int(ink), float(trace.inputs[at])])
        return table

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        whole, patch, whole_note, patch_note = self._places(area)
        self._draw_frame(sketch, whole)
        self._draw_patch(sketch, patch)
        ink = self.explanation.trace.frame[self.row, self.column]
        value = fixed(self.explanation.trace.inputs[self.row, self.column])
        normalized, card = self.explanation.reading.switches.normalize, self.explanation.card
        working = f"({ink} ÷ 255 − {card.mean:g}) ÷ {card.std:g}" if normalized else f"{ink} ÷ 255"
        sketch.titled(
            whole_note,
            tr("{side} × {side} = {count} pixels", side=SIZE, count=SIZE * SIZE),
            tr("The dot is the centre of mass."),
        )
        place = tr(
            "The input for row {row}, column {column}.", row=self.row + 1, column=self.column + 1
        )
        sketch.titled(patch_note, f"{working} = {value}", place)

    def _places(self, area: QRectF) -> list[QRectF]:
        halves = [rows(half, [0, 40], 6) for half in columns(area, [0, 0], 24)]
        pictures = [square(picture) for picture, _ in halves]
        notes = [QRectF(p.left(), p.bottom() + 6, p.width(), 40) for p in pictures]
        return [*pictures, *notes]

    def _corner(self) -> tuple[int, int]:
        left, top = np.clip([self.column - REACH, self.row - REACH], 0, SIZE - PATCH).tolist()
        return left, top

    def _draw_frame(self, sketch: Sketch, box: QRectF) -> None:
        frame, pixel = self.explanation.trace.frame, box.width() / SIZE
        sketch.picture(box, frame)

        def at(column: float, row: float) -> QPointF:
            return box.topLeft() + QPointF(column, row) * pixel

        # A frame is white on black in either theme, so its marks take the dark theme's colours.
        middle, marks = CENTRE + 0.5, DARK
        for line in (
            QLineF(at(middle, 0), at(middle, SIZE)),
            QLineF(at(0, middle), at(SIZE, middle)),
        ):
            sketch.line(line, marks.neutral, dashed=True)
        left, top = self._corner()
        sketch.outline(QRectF(at(left, top), at(left + PATCH, top + PATCH)), marks.accent, 2)
        if balance := centre_of_mass(frame):
            sketch.dot(at(balance[0] + 0.5, balance[1] + 0.5), marks.warning)

    def _draw_patch(self, sketch: Sketch, box: QRectF) -> None:
        (left, top), side = self._corner(), box.width() / PATCH
        inks = self.explanation.trace.frame[top : top + PATCH, left : left + PATCH]
        sketch.picture(box, inks)
        for (row, column), ink in np.ndenumerate(inks):
            place = QRectF(box.left() + column * side, box.top() + row * side, side, side)
            colour = QColor(Qt.GlobalColor.black if ink > 127 else Qt.GlobalColor.white)
            sketch.write(place, str(ink), MIDDLE, colour if ink else DARK.neutral, BODY)
        chosen = QRectF(box.topLeft(), QSize(1, 1).toSizeF() * side)
        chosen.translate((self.column - left) * side, (self.row - top) * side)
        sketch.outline(chosen, DARK.accent, 4 if self.hasFocus() else 2.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        patch, place = self._places(self.area)[1], self.place_of(event)
        if patch.contains(place):
            (left, top), offset = self._corner(), (place - patch.topLeft()) / patch.width() * PATCH
            self._choose(left + int(offset.x()), top + int(offset.y()))
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        whole, place = self._places(self.area)[0], self.place_of(event)
        if whole.contains(place):
            offset = (place - whole.topLeft()) / whole.width() * SIZE
            self._choose(int(offset.x()), int(offset.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            self._choose(self.column + step[0], self.row + step[1])
        else:
            super().keyPressEvent(event)

    def _choose(self, column: int, row: int) -> None:
        self.column, self.row = np.clip([column, row], 0, SIZE - 1).tolist()
        self.update()


class InputView(StepView):
    def __init__(self, explanation: Explanation) -> None:
        self.figure = InputFigure(explanation)
        super().__init__(
            self.figure, tr("The network never sees strokes, only a number for each pixel.")
        )
        self.switches = {key: QCheckBox(tr(title)) for key, (title, _) in SWITCHES.items()}
        self._notes = {key: controls.caption() for key in SWITCHES}
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(2)
        for index, (key, switch) in enumerate(self.switches.items()):
            switch.setToolTip(tr("For this lesson only: nothing that is saved is affected."))
            switch.setAccessibleName(tr(SWITCHES[key][0]))
            switch.clicked.connect(self._set_switches)
            grid.addWidget(switch, 0, index)
            grid.addWidget(self._notes[key], 1, index, Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(index, 1)
        self.fill(self.figure, grid)

    def show_controls(self) -> None:
        reading = self.explanation.reading
        has_no_strokes = reading.glyph is not None and not reading.glyph.strokes
        for key, switch in self.switches.items():
            is_moot = has_no_strokes and key in FRAMING
            (title, note), is_on = SWITCHES[key], getattr(reading.switches, key)
            switch.setChecked(is_on)
            switch.setText(tr(title) if is_on else tr("{switch}: OFF", switch=tr(title)))
            self._notes[key].setText(
                tr("No effect: this example came ready framed.") if is_moot else tr(note, box=BOX)
            )

    def _set_switches(self) -> None:
        reading = self.explanation.reading
        states: dict[str, Any] = {key: switch.isChecked() for key, switch in self.switches.items()}
        reading.set_switches(replace(reading.switches, **states))
