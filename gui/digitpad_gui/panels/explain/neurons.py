"""The Neurons view: one neuron's weights, what excites it, and the answer without it."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QRectF, QSize, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QComboBox

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.explain.neurons import Neuron, most_needed
from digitpad.ink.framing import SIZE
from digitpad.model.forward import Floats
from digitpad_gui.base.text import fixed, percent
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.step import WIDEST_NAME, StepFigure, StepView
from digitpad_gui.panels.explain.surveyor import Surveyor
from digitpad_gui.panels.explain.units import UnitGrid
from digitpad_gui.panels.explain.weights import weights_under_ink
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.figure import (
    ARROWS,
    LARGE,
    MIDDLE,
    Sketch,
    columns,
    elided,
    rows,
    square,
    strip,
)
from digitpad_gui.widgets.layout import STRETCH, row
from digitpad_gui.widgets.shades import full_scale
from digitpad_gui.widgets.slides import Table

ACROSS, DOWN = 4, 4  # of the examples that excite a neuron most
LARGEST_UNIT = 44


class NeuronsFigure(StepFigure):
    ROOM = QSize(660, 300)
    selected = Signal()

    def __init__(self, explanation: Explanation, surveyor: Surveyor) -> None:
        super().__init__(explanation, tr("One neuron, and what excites it"), takes_keys=True)
        self.setToolTip(tr("Click a neuron, or move with the arrow keys."))
        self._surveyor = surveyor
        self._layer = 0
        self._unit: int | None = None
        self._grid: UnitGrid | None = None

    @property
    def neuron(self) -> Neuron:
        """The one that was chosen, or else the layer's most active."""
        layer = min(self._layer, len(self.explanation.card.recipe.hidden))
        outputs = self._outputs(layer)
        if self._unit is None or self._unit >= len(outputs):
            return Neuron(layer, int(outputs.argmax()))
        return Neuron(layer, self._unit)

    @property
    def is_hidden_neuron(self) -> bool:
        return self.neuron.layer < len(self.explanation.card.recipe.hidden)

    def choose(self, layer: int, unit: int | None = None) -> None:
        self._layer, self._unit = layer, unit
        self.selected.emit()
        self.update()

    def place(self, unit: int) -> QRectF:
        assert self._grid
        return self._grid.place(unit)

    def _outputs(self, layer: int) -> Floats:
        trace = self.explanation.trace
        return [*trace.hidden, trace.scores][layer]  # type: ignore[return-value]

    def _weights(self) -> Floats:
        """The model's own, even those from neurons that are switched off."""
        return self.explanation.model.recognizer.model.weights[self.neuron.layer][self.neuron.unit]

    def numbers(self) -> Table:
        return [["input", "weight"], *map(list, enumerate(self._weights().tolist(), 1))]

    def draw_step(self, sketch: Sketch, area: QRectF) -> None:
        area = strip(area, min(area.height(), 400))
        body, foot = rows(area, [0, 46], 8)
        side = min((body.width() - 48) / 3, body.height() - 76)
        layer, weights, examples = columns(body, [0, side, side], 24)
        self._draw_layer(sketch, layer)
        title, *_ = rows(weights.united(examples), [28, 0])
        self._draw_title(sketch, title)
        lower = [strip(part.adjusted(0, 30, 0, 0), side + 44) for part in (weights, examples)]
        self._draw_weights(sketch, *rows(lower[0], [side, 0], 6))
        self._draw_examples(sketch, *rows(lower[1], [side, 0], 6))
        sketch.line(QLineF(foot.topLeft(), foot.topRight()))
        self._draw_effect(sketch, foot.adjusted(0, 4, 0, 0))

    def _draw_layer(self, sketch: Sketch, box: QRectF) -> None:
        neuron, count = self.neuron, len(self._outputs(self.neuron.layer))
        room, note = rows(box, [0, 20], 4)
        self._grid = grid = UnitGrid.within(room, count, LARGEST_UNIT)
        grid.draw_layer(sketch, self.explanation, neuron.layer)
        sketch.outline(grid.place(neuron.unit), sketch.colours.text, 3 if self.hasFocus() else 2)
        note.moveTop(grid.box.bottom() + 4)
        sketch.note(note, trn("{count} neuron", "{count:,} neurons", count))

    def _draw_title(self, sketch: Sketch, box: QRectF) -> None:
        explanation, neuron, colours = self.explanation, self.neuron, sketch.colours
        output = fixed(self._outputs(neuron.layer)[neuron.unit])
        is_off = neuron in explanation.reading.switches.silenced
        if not self.is_hidden_neuron:
            name = elided(explanation.names[neuron.unit], 2 * WIDEST_NAME)
            title = tr("The score of {name} is {output}", name=name, output=output)
        elif is_off:
            title = tr("Neuron {number} is switched off", number=neuron.unit + 1)
        else:
            title = tr("Neuron {number} gives {output}", number=neuron.unit + 1, output=output)
        sketch.write(box, title, MIDDLE, colours.error if is_off else colours.text, LARGE, True)

    def _draw_weights(self, sketch: Sketch, box: QRectF, note: QRectF) -> None:
        layer, weights = self.neuron.layer, self._weights()
        if layer:
            UnitGrid.within(box, len(weights), LARGEST_UNIT).draw(
                sketch, weights, full_scale(weights)
            )
            what = tr("one for each neuron of layer {number}", number=layer)
        else:
            frame = self.explanation.trace.frame
            sketch.picture(box, weights_under_ink(weights.reshape(SIZE, SIZE), frame))
            what = tr("blue excites it, orange calms it")
        sketch.titled(note, tr("Its weights"), what)

    def _draw_examples(self, sketch: Sketch, box: QRectF, note: QRectF) -> None:
        survey, neuron = self._surveyor.survey, self.neuron
        if survey is None:
            sketch.paragraph(box, self._surveyor.excuse)
            return
        share = survey.firing_share(neuron)
        if self.is_hidden_neuron and not share:
            sketch.outline(box, sketch.colours.line)
            sketch.write(box, tr("None"), MIDDLE, sketch.colours.muted, LARGE)
        else:
            lines = rows(box, [0] * DOWN, 3)
            places = [place for line in lines for place in columns(line, [0] * ACROSS, 3)]
            for place, index in zip(
                places, survey.most_exciting(neuron, len(places)), strict=False
            ):
                sketch.picture(square(place), survey.examples.frames[index])
        count = len(survey.examples)
        what = tr("of {count:,} examples", count=count)
        if self.is_hidden_neuron:
            what = tr("it is on for {share:.0%} of {count:,}", share=share, count=count)
        sketch.titled(note, tr("What excites it most"), what)

    def _draw_effect(self, sketch: Sketch, box: QRectF) -> None:
        explanation, survey, colours = self.explanation, self._surveyor.survey, sketch.colours
        silenced, digit = explanation.reading.switches.silenced, explanation.reading.digit
        first, second = rows(box, [0, 0])
        if not explanation.card.recipe.hidden:
            sketch.note(first, tr("A linear model has no hidden neurons to switch off."))
        elif not (silenced and digit) and not self.is_on_slide:
            advice = "" if digit else tr("Draw on the pad.")
            sketch.note(
                first, joined_sentences(advice, tr("Switch a neuron off, and watch the bars."))
            )
        elif silenced and digit:
            whole = intact_probabilities(explanation)
            answer = int(whole.argmax())
            effect = trn(
                "With {count} neuron off, p({name}) goes from {before} to {after}.",
                "With {count:,} neurons off, p({name}) goes from {before} to {after}.",
                len(silenced),
                name=elided(explanation.names[answer], WIDEST_NAME),
                before=fixed(whole[answer], 4),
                after=fixed(digit.probabilities[answer], 4),
            )
            sketch.write(first, effect, MIDDLE, colours.accent, bold=True)
        if survey:
            right = tr(
                "The network now reads {share} of {count:,} examples right.",
                share=percent(survey.accuracy, 1),
                count=len(survey.examples),
            )
            sketch.note(second, right)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._grid and (unit := self._grid.unit_at(self.place_of(event))) is not None:
            self.choose(self.neuron.layer, unit)

    mouseMoveEvent = mousePressEvent

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := ARROWS.get(event.key())) and self._grid:
            layer, unit = self.neuron
            self.choose(layer, (unit + step[0] + step[1] * self._grid.wide) % self._grid.count)
        else:
            super().keyPressEvent(event)


def intact_probabilities(explanation: Explanation) -> Floats:
    """Those of the drawing with every neuron on."""
    normalized = explanation.reading.switches.normalize
    return explanation.model.recognizer.score(explanation.trace.frame[None], normalized=normalized)[
        0
    ]


class NeuronsView(StepView):
    def __init__(self, explanation: Explanation, surveyor: Surveyor) -> None:
        self.figure, self._surveyor = NeuronsFigure(explanation, surveyor), surveyor
        super().__init__(
            self.figure, tr("A neuron weighs what comes before it, and fires on a pattern.")
        )
        self.layer = QComboBox()
        self.layer.setAccessibleName(tr("Layer"))
        self.layer.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.off = QCheckBox(tr("Switch it off"))
        self.off.setToolTip(tr("For this lesson only: nothing that is saved is affected."))
        self.strongest = controls.button(
            tr("Switch off the most needed"),
            tr("The neuron of this layer on which the answer leans most. Hold it down for more."),
            self._silence_most_needed,
        )
        self.strongest.setAutoRepeat(True)
        self.all_on = controls.button(
            tr("All on"), tr("Switch every neuron on again"), lambda: self._silence(frozenset())
        )
        self.fill(self.figure, row(self.layer, self.off, STRETCH, self.strongest, self.all_on))
        surveyor.changed.connect(self.refresh)
        self.figure.selected.connect(self.show_controls)
        self.layer.activated.connect(self.figure.choose)
        self.off.clicked.connect(self._toggle)

    @property
    def _silenced(self) -> frozenset[Neuron]:
        return self.explanation.reading.switches.silenced

    def show_controls(self) -> None:
        self._surveyor.catch_up()
        hidden, figure = self.explanation.card.recipe.hidden, self.figure
        if self.layer.count() != len(hidden) + 1:
            self.layer.clear()
            layers = [tr("Layer {number}", number=index + 1) for index in range(len(hidden))]
            self.layer.addItems([*layers, tr("Scores")])
        self.layer.setCurrentIndex(figure.neuron.layer)
        self.off.setEnabled(figure.is_hidden_neuron)
        self.off.setChecked(figure.neuron in self._silenced)
        self.strongest.setEnabled(figure.is_hidden_neuron and self.explanation.has_ink)
        self.all_on.setEnabled(bool(self._silenced))

    def _toggle(self) -> None:
        neuron = self.figure.neuron
        self.figure.choose(*neuron)
        self._silence(self._silenced ^ {neuron})

    def _silence_most_needed(self) -> None:
        explanation = self.explanation
        answer, layer = int(intact_probabilities(explanation).argmax()), self.figure.neuron.layer
        ranked = most_needed(explanation.trace.model, explanation.inputs, answer, layer)
        if neuron := next((each for each in ranked if each not in self._silenced), None):
            self.figure.choose(*neuron)
            self._silence(self._silenced | {neuron})

    def _silence(self, neurons: frozenset[Neuron]) -> None:
        reading = self.explanation.reading
        reading.set_switches(replace(reading.switches, silenced=neurons))
