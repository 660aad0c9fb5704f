"""The My handwriting tab: the guided minute, and the saved samples."""

from digitpad_gui.panels.handwriting.guide import Guide
from digitpad_gui.panels.handwriting.samples import SamplesPage
from digitpad_gui.session import Session
from digitpad_gui.widgets.pages import STRETCH, Pages, Panel, row


class HandwritingPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("My handwriting")
        self.guide, self.samples = Guide(session), SamplesPage(session)
        self.pages = Pages("View", {"Guided minute": self.guide, "Samples": self.samples})
        self.fill(row(self.pages.choice, STRETCH), self.pages)
