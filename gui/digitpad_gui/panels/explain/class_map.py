"""The Map view: the test examples as the last hidden layer holds them, and the drawing."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter

from digitpad.base.language import tr, trn
from digitpad.explain.survey import MOST_ON_A_RING, Points, Survey, class_places
from digitpad.model.card import MNIST_TEST_SET
from digitpad_gui.base.colours import faded
from digitpad_gui.base.text import percent
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import WIDEST_NAME, StepFigure, StepView
from digitpad_gui.panels.explain.surveyor import Surveyor
from digitpad_gui.widgets.figure import (
    ARROWS,
    BODY,
    HUGE,
    LARGE,
    MIDDLE,
    SMALL,
    Sketch,
    centred,
    columns,
    elided,
    rows,
    square,
    strip,
    text_width,
)
from digitpad_gui.widgets.slides import Table

REACH = 1.42  # from the middle to the edge; a class's place is at 1, and its dots lie around that
NAMES_AT = 1.3  # on a ring, names stand outside the dots
WIDEST_SHAPE = 1.6  # times its height
SIDE_WIDTH, THUMBNAIL = 150, 40
FEW = 200  # examples, whose dots are drawn larger
NEAR = 12  # how close a click must come to a dot
# Of middling lightness, for either theme, and in an order that keeps neighbours apart.
CLASS_COLOURS = (
    *("#2f7de1", "#e8820c", "#12a37a", "#8a5cf0", "#13a5c4"),
    *("#62a825", "#e0443e", "#d6489b", "#a9683c", "#a08a00"),
)


class MapFigure(StepFigure):
    ROOM = QSize(660, 320)
    picked = Signal(object, int)  # an example's frame and label, for the pad

    def __init__(self, explanation: Explanation, surveyor: Surveyor) -> None:
        super().__init__(explanation, tr("A map of the examples"), takes_keys=True)
        self.setToolTip(
            tr(
                "Click a dot to see it, or go through the mistakes with the arrow keys.\n"
                "A double click or Enter puts it on the pad."
            )
        )
        self._surveyor = surveyor
        self._chosen: int | None = None
        self._dots = QImage()
        self._dots_of: Survey | None = None

    @property
    def _survey(self) -> Survey:
        assert self._surveyor.survey
        return self._surveyor.survey

    @property
    def chosen(self) -> int | None:
        survey, chosen = self._surveyor.survey, self._chosen
        return chosen if survey and chosen is not None and chosen < len(survey.examples) else None

    def obstacle(self) -> str:
        return super().obstacle() or ("" if self._surveyor.survey else self._surveyor.excuse)

    def numbers(self) -> Table:
        survey, names = self._survey, self.explanation.names
        examples = zip(survey.examples.labels, survey.answers, survey.points.tolist(), strict=True)
        table: Table = [["kind", "true", "answer", "x", "y"]]
        table += [["test", names[label], names[answer], *at] for label, answer, at in examples]
        if self.explanation.has_ink:
            place = survey.place_of(self.explanation.inputs).tolist()
            table.append(["drawing", "", names[self.explanation.answer], *place])
        return table

    def _parts(self) -> list[QRectF]:
        area = self.area
        width = min(area.width(), WIDEST_SHAPE * area.height() + SIDE_WIDTH)
        return columns(centred(area, width, area.height()), [0, SIDE_WIDTH], 12)

    def on_page(self, points: Points) -> NDArray[np.float64]:
        """In the figure's units. What lies beyond the map waits at its edge."""
        box = self._parts()[0].adjusted(6, 6, -6, -6)
        reach = REACH if len(self.explanation.names) <= MOST_ON_A_RING else 1.12
        half = np.array([box.width(), -box.height()]) / 2
        return (points / reach).clip(-1, 1) * half + box.center().toTuple()

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        (box, side), survey, colours = self._parts(), self._survey, sketch.colours
        sketch.block(box, faded(colours.track, 0.45), 8)
        if self.hasFocus():
            sketch.outline(box, colours.neutral)
        if self.is_on_slide:
            self._draw_dots(sketch)
        else:
            whole = QRectF(0, 0, self.width() / self.zoom, self.height() / self.zoom)
            sketch.painter.drawImage(whole, self._picture_of_dots())
        self._draw_names(sketch)
        if self.chosen is not None:
            x, y = self.on_page(survey.points[self.chosen])
            ring = centred(QRectF(x, y, 0, 0), 13, 13)
            sketch.outline(ring, colours.text, 2)
        if self.explanation.has_ink:
            self._draw_drawing(sketch, box)
        if survey.view.magnification >= 1.5:
            corner = QRectF(box.left() + 8, box.bottom() - 22, 0, 18)
            text = tr("Magnified {times:,.0f} times", times=survey.view.magnification)
            sketch.note(corner, text, Qt.AlignmentFlag.AlignLeft)
        self._draw_side(sketch, strip(side, min(side.height(), 340)))

    def _draw_dots(self, sketch: Sketch) -> None:
        dots, labels = self.on_page(self._survey.points), self._survey.examples.labels
        for label in np.unique(labels).tolist():
            places = [QPointF(x, y) for x, y in dots[labels == label].tolist()]
            sketch.dots(places, faded(_colour(label), 0.72), 4.5 if len(dots) < FEW else 2.4)

    def _picture_of_dots(self) -> QImage:
        """Painting them anew for each move of the pen would hold it up."""
        ratio = self.devicePixelRatioF()
        if self._dots_of is not self._survey or self._dots.size() != self.size() * ratio:
            self._dots_of = self._survey
            self._dots = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._dots.fill(Qt.GlobalColor.transparent)
            with QPainter(self._dots) as painter:
                painter.scale(ratio * self.zoom, ratio * self.zoom)
                self._draw_dots(Sketch(painter))
        return self._dots

    def _draw_names(self, sketch: Sketch) -> None:
        names = self.explanation.names
        is_ring = len(names) <= MOST_ON_A_RING
        size, widest = (LARGE, WIDEST_NAME) if is_ring else (SMALL - len(names) // 40, 50)
        places = self.on_page(class_places(self.explanation.card) * (NAMES_AT if is_ring else 1))
        box = self._parts()[0]
        for label, (x, y) in enumerate(places.tolist()):
            name = elided(names[label], widest, size)
            width, height = max(text_width(name, size, True) + 10, size + 8), size + 8
            x = min(max(x, box.left() + width / 2), box.right() - width / 2)
            tile = centred(QRectF(x, y, 0, 0), width, height)
            if is_ring:
                sketch.block(tile, _colour(label), height / 2)
            colour = QColor(Qt.GlobalColor.white) if is_ring else sketch.colours.text
            sketch.write(tile, name, MIDDLE, colour, size, bold=True)

    def _draw_drawing(self, sketch: Sketch, box: QRectF) -> None:
        """Its picture stands aside, where there are few dots to hide."""
        place = QPointF(*self.on_page(self._survey.place_of(self.explanation.inputs)))
        inward = QLineF(place, box.center() + QPointF(0.1, 0))
        inward.setLength(THUMBNAIL * (1.5 if inward.length() > box.height() / 5 else -1.8))
        picture = centred(QRectF(inward.p2(), inward.p2()), THUMBNAIL, THUMBNAIL)
        sketch.curve([place, inward.p2()], sketch.colours.text)
        sketch.picture(picture, self.explanation.trace.frame)
        sketch.outline(picture, sketch.colours.text, 2)
        sketch.dot(place, sketch.colours.text, 6.5)

    def _draw_side(self, sketch: Sketch, box: QRectF) -> None:
        survey, names, colours = self._survey, self.explanation.names, sketch.colours
        share, of, source, drawing, picture, words = rows(box, [36, 38, 16, 0, 112, 44], 2)
        sketch.write(share, percent(survey.accuracy, 1), size=HUGE, bold=True)
        count = trn("of {count} example", "of {count:,} examples", len(survey.examples))
        sketch.titled(of, tr("read right"), count)
        is_mnist = survey.examples.name == MNIST_TEST_SET
        own = tr("your drawings") if self._surveyor.is_of_drawings else tr("your data’s test set")
        sketch.note(source, tr(MNIST_TEST_SET) if is_mnist else own)
        if self.explanation.has_ink:
            name = elided(names[self.explanation.answer], WIDEST_NAME)
            sketch.note(drawing, tr("Yours is read as {name}", name=name))
        if self.chosen is None:
            if not self.is_on_slide:
                sketch.outline(square(picture), colours.neutral, dashed=True)
                sketch.note(square(picture), tr("Click a dot"))
            return
        label, answer = survey.examples.labels[self.chosen], survey.answers[self.chosen]
        sketch.picture(square(picture), survey.examples.frames[self.chosen])
        truth, read = rows(words, [0, 0])
        name, given = (elided(names[each], WIDEST_NAME) for each in (label, answer))
        sketch.write(truth, tr("True: {name}", name=name), bold=True)
        colour = colours.text if label == answer else colours.warning
        sketch.write(read, tr("Read as: {name}", name=given), MIDDLE, colour, BODY, bold=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if survey := self._surveyor.survey:
            distances = np.hypot(*(self.on_page(survey.points) - self.place_of(event).toTuple()).T)
            self._choose(int(distances.argmin()) if distances.min() < NEAR else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pick()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := ARROWS.get(event.key())) and (survey := self._surveyor.survey):
            stops = survey.mistakes.tolist() or list(range(len(survey.examples)))
            at = stops.index(self.chosen) + sum(step) if self.chosen in stops else 0
            self._choose(stops[at % len(stops)])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick()
        else:
            super().keyPressEvent(event)

    def _choose(self, index: int | None) -> None:
        self._chosen = index
        self.update()

    def _pick(self) -> None:
        if self.chosen is not None:
            examples = self._survey.examples
            self.picked.emit(examples.frames[self.chosen], int(examples.labels[self.chosen]))


def _colour(label: int) -> QColor:
    return QColor(CLASS_COLOURS[label % len(CLASS_COLOURS)])


class MapView(StepView):
    def __init__(self, explanation: Explanation, surveyor: Surveyor) -> None:
        self.figure, self._surveyor = MapFigure(explanation, surveyor), surveyor
        super().__init__(self.figure)
        self.caption.setToolTip(
            tr(
                "Of all flat views, this one brings each example closest to the class that the\n"
                "network believes in. The true classes only give the colours."
            )
        )
        self.fill(self.figure)
        surveyor.changed.connect(self.refresh)

    def show_controls(self) -> None:
        self._surveyor.catch_up()
        self.caption.setText(
            tr("The last hidden layer, seen flat. Each dot is an example, in its class’s colour.")
            if self.explanation.card.recipe.hidden
            else tr("A linear model has no hidden layer, so this is the pixels, seen flat.")
        )
