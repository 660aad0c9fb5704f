"""The left side of the window: the ink, and what the network makes of it."""

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from digitpad_gui import theme
from digitpad_gui.actions import Actions, tool_button
from digitpad_gui.desk import Mode
from digitpad_gui.panels.answer import AnswerPanel
from digitpad_gui.panels.correction import CorrectionBar
from digitpad_gui.panels.probabilities import ProbabilitiesPanel
from digitpad_gui.panels.stage import Stage
from digitpad_gui.panels.transcript import Transcript
from digitpad_gui.session import Session
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.pages import STRETCH, column, row

MODES = list(Mode)
MODE_TIPS = (
    "All the ink is read as one digit (Ctrl+1)",
    "Write several digits, and copy them as text (Ctrl+2)",
    "Read a photo, a scan or a screenshot (Ctrl+3)",
)
# Of the height, for the ink, the text and the bars.
ROW_SHARES = {Mode.DIGIT: (63, 0, 37), Mode.NUMBER: (56, 12, 32), Mode.PICTURE: (54, 19, 27)}


class Workbench(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._desk = session.desk
        self.modes = Choice("Mode", [mode.value for mode in MODES])
        for chip, tip in zip(self.modes.chips, MODE_TIPS, strict=True):
            chip.setToolTip(tip)
        self._pen_tools = [tool_button(a) for a in (actions.erase, actions.undo, actions.redo)]
        self.open_button, self.clear_button = tool_button(actions.open), tool_button(actions.clear)
        self.stage = Stage(session)
        self.transcript = Transcript(session, actions)
        self.answer = AnswerPanel(session)
        self.probabilities = ProbabilitiesPanel(session)
        self.correction = CorrectionBar(session)
        buttons = *self._pen_tools, self.open_button, self.clear_button, tool_button(actions.widen)
        tools = row(self.modes, STRETCH, *buttons)
        tools.setSpacing(4)
        self.top_row = row(tools)  # the model's bar joins it when the tabs are away
        self.top_row.setSpacing(theme.MARGIN)
        for widget in self.stage, self.transcript, self.answer, self.probabilities:
            # Only the shares decide, so that no change of text can move the pad under the pen.
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stage.setMinimumHeight(160)
        self.transcript.setMinimumHeight(56)
        self.probabilities.setMinimumHeight(110)
        self._grid = QGridLayout()
        self._grid.setSpacing(theme.GAP)
        column(self, self.top_row, self._grid, self.correction)
        self._mode: Mode | None = None

        self.modes.chosen.connect(lambda index: self._desk.set_mode(MODES[index]))
        actions.erase.toggled.connect(self.stage.set_erasing)
        self._desk.arranged.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        """A single digit has its answer beside it. A number or a picture needs the whole width."""
        mode, grid = self._desk.mode, self._grid
        if mode is self._mode:
            return
        self._mode, is_wide = mode, mode is not Mode.DIGIT
        self.modes.show_index(MODES.index(mode))
        for tool in self._pen_tools:
            tool.setVisible(mode is not Mode.PICTURE)
        self.open_button.setVisible(mode is Mode.PICTURE)
        places = {  # row, column, rows spanned and columns spanned
            self.stage: (0, 0, 1, 2 if is_wide else 1),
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
