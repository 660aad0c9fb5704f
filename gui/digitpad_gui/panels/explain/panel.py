"""The Explain tab: the current digit's way through the network, a view for each step."""

from digitpad_gui.panels.explain.evidence import EvidenceView
from digitpad_gui.panels.explain.explanation import Explanation
from digitpad_gui.panels.explain.input import InputView
from digitpad_gui.panels.explain.layers import LayersView
from digitpad_gui.panels.explain.losses import LossesView
from digitpad_gui.panels.explain.softmax import SoftmaxView
from digitpad_gui.panels.explain.weights import WeightsView
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, row


class ExplainPanel(ScrollingPanel):
    def __init__(self, reading: ReadingState, model: ModelInUse) -> None:
        super().__init__("Explain")
        self.explanation = explanation = Explanation(reading, model, self)
        self.views = Views(
            "Step to explain",
            {
                "Input": InputView(explanation),
                "Weights": WeightsView(explanation),
                "Layers": LayersView(explanation),
                "Softmax": SoftmaxView(explanation),
                "Losses": LossesView(explanation),
                "Evidence": EvidenceView(explanation),
            },
        )
        self.views.open("Softmax")
        self.fill(row(self.views.choice, STRETCH), self.views)
