"""What the steps explain: the selected drawing, and what a student has chosen about it."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.explain.inside import Trace
from digitpad.explain.neurons import Neuron
from digitpad.explain.softmax import leading
from digitpad.ink.framing import SIZE
from digitpad.ink.glyph import Glyph
from digitpad.model.card import Card
from digitpad.model.forward import Floats
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState

BLANK = np.zeros((SIZE, SIZE), np.uint8)
MOST_ROWS = 10  # classes that a figure shows at once; of more, it shows the likeliest


class Explanation(QObject):
    """Nothing is worked out until a visible page asks."""

    reread = Signal()  # there is another reading; `changed` follows
    changed = Signal()
    neuron_picked = Signal(Neuron)  # a page asks for a closer look at it

    def __init__(self, reading: ReadingState, model: ModelInUse, parent: QObject) -> None:
        super().__init__(parent)
        self.reading, self.model = reading, model
        self._trace: Trace | None = None
        self._label: int | None = None
        self._pair: tuple[int, int] | None = None
        self._identity = _identity(reading.glyph), self.names
        reading.changed.connect(self._follow_reading)

    @property
    def card(self) -> Card:
        return self.reading.switched.model.card

    @property
    def names(self) -> tuple[str, ...]:
        return self.card.labels

    @property
    def has_ink(self) -> bool:
        return self.reading.digit is not None

    @property
    def trace(self) -> Trace:
        """Of a blank page, if there is no drawing."""
        reading = self.reading
        if self._trace is None:
            frame = reading.digit.glyph.frame if reading.digit else BLANK
            self._trace = Trace(reading.switched, frame, normalized=reading.switches.normalize)
        return self._trace

    @property
    def inputs(self) -> Floats:
        """What the first layer receives [784]."""
        return self.trace.inputs.ravel()

    @property
    def answer(self) -> int:
        """This model's own, though another may have read the page that the ink is from."""
        return self.trace.answer if self.has_ink else 0

    @property
    def label(self) -> int:
        """The true class: the student's choice, else a test example's label, else the answer."""
        known = (self._label, self._if_a_class(self.reading.true_label), self.answer)
        return next(label for label in known if label is not None)

    @property
    def shown(self) -> list[int]:
        """The classes that a figure has room for."""
        return leading(self.trace.scores, MOST_ROWS, self.answer, self.label)

    @property
    def pair(self) -> tuple[int, int]:
        """The classes to weigh up: by default the answer, and the truth or else the runner-up."""
        if self._pair:
            return self._pair
        both = leading(self.trace.scores, 2, self.answer, self.label)
        return self.answer, next(each for each in both if each != self.answer)

    def set_label(self, label: int) -> None:
        self._label, self._pair = label, None
        self.changed.emit()

    def set_pair(self, first: int, rival: int) -> None:
        self._pair = first, rival
        self.changed.emit()

    def _if_a_class(self, index: int | None) -> int | None:
        """A stored example may have been labelled for another model."""
        return index if index is not None and index < len(self.names) else None

    def _follow_reading(self) -> None:
        # Chosen classes outlast further strokes, so that a loss can be watched as the pen moves.
        if (identity := (_identity(self.reading.glyph), self.names)) != self._identity:
            self._identity, self._label, self._pair = identity, None, None
        self._trace = None
        self.reread.emit()
        self.changed.emit()


def _identity(glyph: Glyph | None) -> bytes:
    """What stays the same while a digit is being written: the point where it began."""
    if glyph is None:
        return b""
    return (glyph.strokes[0][0] if glyph.strokes else glyph.frame).tobytes()
