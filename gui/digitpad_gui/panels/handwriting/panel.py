"""The My handwriting tab: the guided minute, and the saved samples."""

from PySide6.QtGui import QAction

from digitpad_gui.panels.handwriting.guide import Guide
from digitpad_gui.panels.handwriting.samples import SamplesView
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, row


class HandwritingPanel(ScrollingPanel):
    def __init__(self, guide: Guide, samples: SamplesView, forget: QAction) -> None:
        super().__init__("My handwriting")
        self.guide, self.samples = guide, samples
        self.views = Views("View", {"Guided minute": self.guide, "Samples": self.samples})
        self.forget = controls.button(
            "Forget my writing…",
            "Erase your samples, and the models that learned them",
            forget.trigger,
        )
        self.fill(row(self.views.choice, STRETCH, self.forget), self.views)
