"""The ink, the answer, the bars and their buttons, arranged for each mode."""

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from digitpad.base.language import tr
from digitpad_gui.base.spacing import GAP, MARGIN
from digitpad_gui.panels.pad.actions import PadActions
from digitpad_gui.panels.pad.answer import AnswerPanel
from digitpad_gui.panels.pad.correction import CorrectionBar
from digitpad_gui.panels.pad.ink_views import InkViews
from digitpad_gui.panels.pad.probabilities import ProbabilitiesPanel
from digitpad_gui.panels.pad.transcript import Transcript
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets.choice import ActionChoice
from digitpad_gui.widgets.controls import tool_button
from digitpad_gui.widgets.layout import STRETCH, column, row

# Of the height, for the ink, the text and the bars.
ROW_SHARES = {Mode.DIGIT: (63, 0, 37), Mode.NUMBER: (56, 12, 32), Mode.PICTURE: (54, 21, 25)}


class PadPanel(QWidget):
    def __init__(
        self,
        ink: InkState,
        reading: ReadingState,
        model: ModelInUse,
        actions: PadActions,
        correction: CorrectionBar,
    ) -> None:
        super().__init__()
        self._ink = ink
        self.modes = ActionChoice(tr("Mode"), actions.modes)
        self._pen_tools = [tool_button(a) for a in (actions.erase, actions.undo, actions.redo)]
        self.open_button, self.clear_button = tool_button(actions.open), tool_button(actions.clear)
        self.views = InkViews(ink, reading)
        self.transcript = Transcript(ink, reading, actions)
        self.answer = AnswerPanel(reading)
        self.probabilities = ProbabilitiesPanel(reading, model)
        self.correction = correction
        buttons = *self._pen_tools, self.open_button, self.clear_button, tool_button(actions.widen)
        tools = row(self.modes, STRETCH, *buttons)
        tools.setSpacing(4)
        self.top_row = row(tools)  # the model's bar joins it when the tabs are away
        self.top_row.setSpacing(MARGIN)
        for widget in self.views, self.transcript, self.answer, self.probabilities:
            # Only the shares decide, so that no change of text can move the pad under the pen.
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.views.setMinimumHeight(160)
        self.transcript.setMinimumHeight(56)
        self.probabilities.setMinimumHeight(110)
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self.rows = column(self, self.top_row, self._grid, self.correction)
        self._mode: Mode | None = None

        actions.erase.toggled.connect(self.views.set_erasing)
        self._ink.arranged.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        """A single digit has its answer beside it. A number or a picture needs the whole width."""
        mode, grid = self._ink.mode, self._grid
        if mode is self._mode:
            return
        self._mode, is_wide = mode, mode is not Mode.DIGIT
        for tool in self._pen_tools:
            tool.setVisible(mode is not Mode.PICTURE)
        self.open_button.setVisible(mode is Mode.PICTURE)
        places = {  # row, column, rows spanned and columns spanned
            self.views: (0, 0, 1, 2 if is_wide else 1),
            self.transcript: (1, 0, 1, 1),
            self.answer: (1, 1, 2, 1) if is_wide else (0, 1, 1, 1),
            self.probabilities: (2, 0, 1, 1 if is_wide else 2),
        }
        for widget, place in places.items():
            grid.removeWidget(widget)
            grid.addWidget(widget, *place)
        self.transcript.setVisible(is_wide)
        for line, share in enumerate(ROW_SHARES[mode]):
            grid.setRowStretch(line, share)
        grid.setColumnStretch(0, 76 if is_wide else 68)
        grid.setColumnStretch(1, 24 if is_wide else 32)
