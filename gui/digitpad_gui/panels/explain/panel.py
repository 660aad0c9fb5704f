"""The Explain tab: the current drawing's way through the network, a view for each step."""

from PySide6.QtCore import Signal

from digitpad.base.language import tr, tr_later
from digitpad.explain.neurons import Neuron
from digitpad_gui.panels.explain.class_map import MapView
from digitpad_gui.panels.explain.evidence import EvidenceView
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.gradients import GradientsView
from digitpad_gui.panels.explain.input import InputView
from digitpad_gui.panels.explain.layers import LayersView
from digitpad_gui.panels.explain.losses import LossesView
from digitpad_gui.panels.explain.neurons import NeuronsView
from digitpad_gui.panels.explain.softmax import SoftmaxView
from digitpad_gui.panels.explain.surveyor import Surveyor
from digitpad_gui.panels.explain.weights import WeightsView
from digitpad_gui.panels.explain.worksheet import Worksheet
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, row


class ExplainPanel(ScrollingPanel):
    picked = Signal(object, int)  # a test example's frame and label, for the pad

    def __init__(self, reading: ReadingState, model: ModelInUse, surveyor: Surveyor) -> None:
        super().__init__(tr("Explain"))
        self.explanation = explanation = Explanation(reading, model, self)
        self.worksheet = worksheet = Worksheet(explanation)
        self.surveyor = surveyor
        surveyor.setParent(self)
        self._neurons, class_map = (
            NeuronsView(explanation, surveyor),
            MapView(explanation, surveyor),
        )
        self._pages = {
            tr_later("Input"): InputView(explanation),
            tr_later("Weights"): WeightsView(explanation),
            tr_later("Layers"): LayersView(explanation),
            tr_later("Neurons"): self._neurons,
            tr_later("Map"): class_map,
            tr_later("Softmax"): SoftmaxView(worksheet),
            tr_later("Losses"): LossesView(worksheet),
            tr_later("Gradients"): GradientsView(explanation),
            tr_later("Evidence"): EvidenceView(explanation),
        }
        self.views = Views(tr("Step to explain"), {tr(k): v for k, v in self._pages.items()})
        self.open("Softmax")
        self.fill(row(self.views.choice, STRETCH), self.views)
        explanation.neuron_picked.connect(self._show_neuron)
        class_map.figure.picked.connect(self.picked)

    def open(self, title: str) -> None:
        """By its English title."""
        self.views.setCurrentWidget(self._pages[title])

    def _show_neuron(self, neuron: Neuron) -> None:
        self._neurons.figure.choose(*neuron)
        self.open("Neurons")
        self._neurons.figure.setFocus()
