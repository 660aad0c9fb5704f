"""The ten bars, with what they mean and whether a lesson has broken them on purpose."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from digitpad.base.language import trn
from digitpad.model.verdicts import Verdict
from digitpad_gui.base.spacing import GAP
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState, Switches
from digitpad_gui.widgets import controls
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
    def __init__(self, reading: ReadingState, model: ModelInUse) -> None:
        super().__init__()
        self.setObjectName("card")
        self._reading, self._model = reading, model
        self.bars = Bars(model.card.classes)
        self.caption = controls.caption(CAPTIONS["cross-entropy"])
        self.restore = controls.button(
            "Switch on",
            "Turn on all that a lesson has turned off",
            lambda: reading.set_switches(Switches()),
        )
        self.warning = Banner("warning", self.restore)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.setContentsMargins(10, GAP, 10, 4)
        layout.addWidget(self.warning)
        layout.addWidget(self.caption)
        layout.addWidget(self.bars, 1)
        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._show_digit)
        model.changed.connect(self.bars.glide)
        for signal in (model.changed, reading.switches_changed):
            signal.connect(self._show_words)
        self._show_words()

    def _show_digit(self) -> None:
        digit, verdict = self._reading.digit, self._reading.verdict
        if digit is None:
            self.bars.show_probabilities([], (), None)
        else:
            named = 2 if verdict is Verdict.UNSURE else 0 if verdict is Verdict.NOT_A_DIGIT else 1
            marked = tuple(digit.candidates[:named])
            self.bars.show_probabilities(digit.probabilities, marked, verdict)

    def _show_words(self) -> None:
        switches = self._reading.switches
        off = [word for switch, word in STEPS.items() if not getattr(switches, switch)]
        if switches.silenced:
            off.append(trn("{count} neuron", "{count:,} neurons", len(switches.silenced)))
        self.warning.say(f"Switched off: {', '.join(off)}." if off else "")
        loss = self._model.card.recipe.loss
        self.caption.setText(CAPTIONS[loss])
        self.caption.setVisible(not off or loss != "cross-entropy")
