"""The ten bars, with what they mean and whether a lesson has broken them on purpose."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from digitpad.model.verdicts import Verdict
from digitpad_gui import theme
from digitpad_gui.session import Session, Switches
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.bars import Bars

CAPTIONS = {
    "cross-entropy": "Each digit's probability: the softmax of the network's scores",
    "hinge": "Hinge loss teaches margins, not probabilities: trust the order of this softmax "
    "more than its heights.",
    "one-vs-rest": "One-vs-rest loss teaches ten separate yes-or-no odds, which this softmax "
    "forces to share 100%.",
}
STEPS = {"scale": "scaling", "centre": "centring", "normalize": "normalization"}


class ProbabilitiesPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session = session
        self.bars = Bars()
        self.caption = theme.caption(CAPTIONS["cross-entropy"])
        self.restore = theme.button(
            "Switch on",
            "Prepare the ink as the network expects it",
            lambda: session.set_switches(Switches()),
        )
        self.warning = Banner("warning", self.restore)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.setContentsMargins(10, theme.GAP, 10, 4)
        layout.addWidget(self.warning)
        layout.addWidget(self.caption)
        layout.addWidget(self.bars, 1)
        for signal in (session.digit_changed, session.verdict_due):
            signal.connect(self._show_digit)
        session.model_changed.connect(self.bars.glide)
        for signal in (session.model_changed, session.switches_changed):
            signal.connect(self._show_words)

    def _show_digit(self) -> None:
        digit, verdict = self._session.digit, self._session.verdict
        if digit is None:
            self.bars.show_probabilities([], (), None)
        else:
            named = 2 if verdict is Verdict.UNSURE else 0 if verdict is Verdict.NOT_A_DIGIT else 1
            marked = tuple(digit.candidates[:named])
            self.bars.show_probabilities(digit.probabilities, marked, verdict)

    def _show_words(self) -> None:
        session = self._session
        off = [word for switch, word in STEPS.items() if not getattr(session.switches, switch)]
        self.warning.say(f"Switched off: {', '.join(off)}." if off else "")
        loss = session.recognizer.model.card.recipe.loss if session.recognizer else "cross-entropy"
        self.caption.setText(CAPTIONS[loss])
        self.caption.setVisible(not off or loss != "cross-entropy")
