"""The bars, with what they mean and whether a lesson has broken them on purpose."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout

from digitpad.base.columns import width
from digitpad.base.language import joined_names, tr, tr_later, trn
from digitpad.model.class_names import Names
from digitpad.model.verdicts import Verdict
from digitpad_gui.base.spacing import GAP
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState, Switches
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.bars import Bars

CAPTIONS = {
    "cross-entropy": tr_later("Each digit's probability: the softmax of the network's scores"),
    "hinge": tr_later(
        "Hinge loss teaches margins, not probabilities: trust the order of this softmax "
        "more than its heights."
    ),
    "one-vs-rest": tr_later(
        "One-vs-rest loss teaches separate yes-or-no odds, which this softmax forces to share 100%."
    ),
}
STEPS = {
    "scale": tr_later("scaling"),
    "centre": tr_later("centring"),
    "normalize": tr_later("normalization"),
}
MOST_BARS, MOST_WORDY_BARS = 10, 6  # of more classes than fit, the likeliest are shown
SHORT_NAME = 6  # columns, which fit under one of ten bars


class ProbabilitiesPanel(QFrame):
    def __init__(self, reading: ReadingState, model: ModelInUse) -> None:
        super().__init__()
        self.setObjectName("card")
        self._reading, self._model = reading, model
        self.bars = Bars(MOST_BARS)
        self.caption = controls.caption()
        self.restore = controls.button(
            tr("Switch on"),
            tr("Turn on all that a lesson has turned off"),
            lambda: reading.set_switches(Switches()),
        )
        # It hides once clicked, and would hand the keys on to the model picker.
        self.restore.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.warning = Banner("warning", self.restore)
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.setContentsMargins(10, GAP, 10, 4)
        layout.addWidget(self.warning)
        layout.addWidget(self.caption)
        layout.addWidget(self.bars, 1)
        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._show_digit)
        model.changed.connect(self._glide)
        for signal in (model.changed, reading.switches_changed):
            signal.connect(self._show_words)
        self._show_words()
        self._show_digit()

    def _glide(self) -> None:
        if not self._model.moment:  # the next moment would overtake it, and it would slow the run
            self.bars.glide()

    def _show_digit(self) -> None:
        digit, verdict = self._reading.digit, self._reading.verdict
        digit = None if self._reading.is_untaught else digit
        names = digit.labels if digit else self._model.card.labels
        shown = list(range(len(names)))
        if len(names) > MOST_BARS:
            ranked = (
                sorted(shown, key=lambda label: -digit.probabilities[label]) if digit else shown
            )
            shown = ranked[: _most_bars(names)]
        self.bars.set_labels([names[label] for label in shown])
        if digit is None:
            self.bars.show_probabilities([], (), None)
            return
        named = 2 if verdict is Verdict.UNSURE else 0 if verdict is Verdict.NOT_A_DIGIT else 1
        marked = tuple(shown.index(label) for label in digit.candidates[:named])
        chances = [digit.probabilities[label] for label in shown]
        self.bars.show_probabilities(chances, marked, verdict)

    def _show_words(self) -> None:
        switches = self._reading.switches
        off = [tr(word) for switch, word in STEPS.items() if not getattr(switches, switch)]
        if switches.silenced:
            off.append(trn("{count} neuron", "{count:,} neurons", len(switches.silenced)))
        self.warning.say(tr("Switched off: {steps}.", steps=joined_names(off)) if off else "")
        card = self._model.card
        loss, caption = card.recipe.loss, tr(CAPTIONS[card.recipe.loss])
        if card.classes > MOST_BARS:
            shown = _most_bars(card.labels)
            caption = tr(
                "The {shown} likeliest of {count} classes", shown=shown, count=card.classes
            )
        elif card.class_names and loss == "cross-entropy":
            caption = tr("Each class's probability: the softmax of the network's scores")
        self.caption.setText(caption)
        self.caption.setVisible(not off or loss != "cross-entropy")


def _most_bars(names: Names) -> int:
    return MOST_BARS if max(map(width, names)) <= SHORT_NAME else MOST_WORDY_BARS
