"""The reliability diagram: is the model right as often as it says it is?"""

from dataclasses import astuple, fields

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize

from digitpad.base.language import tr
from digitpad.explain.evaluation import Bin, Evaluation
from digitpad.model.verdicts import SURE, Verdict
from digitpad_gui.base.colours import faded, verdict_colour
from digitpad_gui.base.text import percent
from digitpad_gui.widgets.figure import (
    HUGE,
    LEFT,
    RIGHT,
    SMALL,
    Figure,
    Sketch,
    axes,
    columns,
    rows,
    strip,
)

FEW = 10  # a bar that stands on fewer answers than this is mostly chance, so it is drawn pale
TICKS = (0, 0.25, 0.5, 0.75, 1)


class ReliabilityDiagram(Figure):
    ROOM = QSize(660, 370)

    def __init__(self) -> None:
        super().__init__(tr("Reliability diagram"))
        self.evaluation: Evaluation | None = None

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        if self.evaluation:
            chart, figures = columns(strip(area, min(area.height(), 460)), [0, 190], 34)
            self._draw_chart(sketch, chart.adjusted(42, 38, 0, -66), self.evaluation)
            self._draw_figures(sketch, figures, self.evaluation)

    def table(self) -> list[list[object]]:
        bins = self.evaluation.bins if self.evaluation else []
        return [[field.name for field in fields(Bin)], *(list(astuple(each)) for each in bins)]

    def _draw_chart(self, sketch: Sketch, plot: QRectF, evaluation: Evaluation) -> None:
        colours, at = sketch.colours, axes(plot, (0, 1), (0, 1))
        sketch.note(
            QRectF(plot.left() - 40, plot.top() - 38, 0, 16), tr("How often it was right"), LEFT
        )
        for tick in TICKS:
            left, foot = at(0, tick) - QPointF(6, 0), at(tick, 0) + QPointF(0, 12)
            sketch.line(
                QLineF(at(0, tick), at(1, tick)), colours.track if tick else colours.neutral
            )
            sketch.note(QRectF(left, left), percent(tick, 0), RIGHT)
            sketch.note(QRectF(foot, foot), percent(tick, 0))
        for bin_ in evaluation.bins:
            bar = QRectF(at(bin_.low, bin_.accuracy), at(bin_.high, 0)).adjusted(1.5, -1, -1.5, 0)
            sketch.block(bar, faded(colours.accent, 0.3 if bin_.count < FEW else 0.9), 2)
            count = QRectF(bar.left(), bar.top() - 15, bar.width(), 14)
            if bin_.high == 1:  # it holds nearly every answer, and has free room on its right
                count.setWidth(2 * bar.width())
            sketch.write(count, f"{bin_.count:,}", colour=colours.muted, size=SMALL)
        sketch.line(QLineF(at(0, 0), at(1, 1)), colours.text, dashed=True)
        name, key = rows(QRectF(plot.left(), plot.bottom() + 24, plot.width(), 42), [16, 0], 6)
        sketch.note(name, tr("How sure it said it was"))
        sketch.note(key, tr("Each bar counts its answers; a pale one has under {few}.", few=FEW))

    def _draw_figures(self, sketch: Sketch, box: QRectF, evaluation: Evaluation) -> None:
        gap, *verdicts = rows(strip(box, 330), [110, 0, 0, 0], 8)
        title, number, note = rows(gap, [20, 34, 44])
        sketch.write(title, tr("Calibration error"), LEFT, bold=True)
        sketch.write(number, percent(evaluation.calibration_error), LEFT, size=HUGE)
        sketch.paragraph(note, tr("The mean gap between being sure and being right."))
        is_digits = evaluation.card.reads_digits
        names = {
            Verdict.SURE: tr("Sure ({share:.0%} or more)", share=SURE),
            Verdict.UNSURE: tr("Unsure"),
            Verdict.NOT_A_DIGIT: tr("Not a digit") if is_digits else tr("None of these"),
        }
        for place, (verdict, (count, right)) in zip(
            verdicts, evaluation.verdicts.items(), strict=True
        ):
            sketch.line(QLineF(place.topLeft(), place.topRight()))
            title, share, accuracy = rows(place.adjusted(0, 6, 0, 0), [0, 0, 0])
            sketch.write(title, names[verdict], LEFT, verdict_colour(verdict), bold=True)
            sketch.write(
                share,
                tr("{count:,} of {total:,}", count=count, total=len(evaluation.examples)),
                LEFT,
            )
            if count:
                sketch.note(
                    accuracy,
                    tr("top answer right in {share}", share=percent(right / count, 1)),
                    LEFT,
                )
