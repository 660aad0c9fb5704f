"""The My handwriting tab: the guided minute, and the saved samples, of digits or own classes."""

from PySide6.QtGui import QAction

from digitpad.base.language import tr
from digitpad_gui.panels.handwriting.guide import Guide
from digitpad_gui.panels.handwriting.samples import SamplesView
from digitpad_gui.panels.handwriting.sets import SetPicker
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.layout import STRETCH, ScrollingPanel, Views, row


class HandwritingPanel(ScrollingPanel):
    def __init__(
        self, guide: Guide, samples: SamplesView, saved: SamplesState, forget: QAction
    ) -> None:
        super().__init__(tr("My handwriting"))
        self.guide, self.samples, self.sets = guide, samples, SetPicker(saved)
        self.views = Views(tr("View"), {tr("Guided minute"): guide, tr("Samples"): samples})
        self.forget = controls.button(
            tr("Forget my writing…"),
            tr("Erase your samples, and the models that learned them"),
            forget.trigger,
        )
        self.fill(row(self.views.choice, STRETCH, self.forget), self.sets, self.views)
        saved.created.connect(self._begin)

    def _begin(self) -> None:
        self.views.setCurrentWidget(self.guide)
        self.guide.start.click()
