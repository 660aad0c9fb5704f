"""The Explain tab: the current digit's way through the network, a page for each step."""

from digitpad_gui.panels.explain.evidence import EvidencePage
from digitpad_gui.panels.explain.input import InputPage
from digitpad_gui.panels.explain.layers import LayersPage
from digitpad_gui.panels.explain.losses import LossesPage
from digitpad_gui.panels.explain.softmax import SoftmaxPage
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.panels.explain.weights import WeightsPage
from digitpad_gui.session import Session
from digitpad_gui.widgets.pages import STRETCH, Pages, Panel, row


class ExplainPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Explain")
        self.subject = subject = Subject(session, self)
        self.pages = Pages(
            "Step to explain",
            {
                "Input": InputPage(subject),
                "Weights": WeightsPage(subject),
                "Layers": LayersPage(subject),
                "Softmax": SoftmaxPage(subject),
                "Losses": LossesPage(subject),
                "Evidence": EvidencePage(subject),
            },
        )
        self.pages.open("Softmax")
        self.fill(row(self.pages.choice, STRETCH), self.pages)
