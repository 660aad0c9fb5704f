"""What the model makes of the ink, and which digit of it is selected.

ink + model + switches -> reading -> the selected digit -> every view
"""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from digitpad.explain.neurons import Neuron, without
from digitpad.ink.framing import frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.numbers import whole_glyphs
from digitpad.ink.pointing import box_at, middle
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Digit, Number, Reading
from digitpad.recognizer import Recognizer
from digitpad_gui.state.ink import InkState, Mode, OpenPicture
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.pad_strokes import PAD_HEIGHT


@dataclass(frozen=True)
class Switches:
    """What a lesson can turn off to see the answer break: steps before the network, and neurons."""

    scale: bool = True
    centre: bool = True
    normalize: bool = True
    silenced: frozenset[Neuron] = frozenset()


class ReadingState(QObject):
    changed = Signal()  # another reading, or another digit of it
    verdict_due = Signal()  # the pen has come to rest; the digit itself is the same
    switches_changed = Signal()

    def __init__(self, ink: InkState, model: ModelInUse) -> None:
        super().__init__()
        self._ink, self._model = ink, model
        self.switches = Switches()
        self.current = Reading("", [])  # all the ink in view, as read under the switches
        self.selected = 0
        self.class_names = model.card.class_names
        self._glyphs: list[Glyph] = []  # the same ink, properly framed
        self._numbers = model.recognizer.number_reader()
        self.switched = model.recognizer  # the model, less the neurons that are switched off
        self._network = model.card.created, model.card.recipe  # whose neurons those are
        ink.changed.connect(self._read)
        ink.asked.connect(self.changed)
        ink.pointed.connect(self._reselect)
        model.changed.connect(self._follow_model)

    @property
    def digit(self) -> Digit | None:
        """The selected digit, as read under the switches."""
        return self.current.digits[self.selected] if self.current.digits else None

    @property
    def page_number(self) -> Number | None:
        """The selected digit's number, on a page, where a verdict is for the whole number."""
        if self._ink.picture is None or self._ink.picture.strokes:
            return None
        return next((each for each in self.current.numbers if self.digit in each.digits), None)

    @property
    def glyph(self) -> Glyph | None:
        """The selected ink, properly framed whatever the switches: this is what gets saved."""
        return self._glyphs[self.selected] if self._glyphs else None

    @property
    def verdict(self) -> Verdict | None:
        return self.verdict_of(self.digit) if self.digit else None

    @property
    def true_label(self) -> int | None:
        return self._ink.stored_digit.label if self._ink.stored_digit else None

    @property
    def is_untaught(self) -> bool:
        """Whether the user is asked to draw a class that the model lacks, so no answer can help."""
        return bool(self._ink.wanted) and self._ink.wanted not in self.class_names

    @property
    def has_several(self) -> bool:
        """Whether the pad for one digit clearly holds more, now that the pen is at rest."""
        is_several = self.verdict and self.glyph and self.glyph.is_several
        return bool(is_several and not self._ink.wanted)

    def as_number(self) -> str:
        """What the pad's ink reads as, digit by digit."""
        return self._numbers.read(self._ink.pad.strokes).text if self._ink.pad else ""

    def verdict_of(self, digit: Digit) -> Verdict | None:
        """None for the digit that is being written, whose verdict would flicker."""
        return None if digit is self.digit and self._ink.is_writing else digit.verdict

    def set_switches(self, switches: Switches) -> None:
        self.switches, self.switched = switches, self._model.recognizer
        if switches.silenced:
            self.switched = Recognizer(without(self.switched.model, switches.silenced))
        self._read()
        self.switches_changed.emit()

    def select(self, index: int) -> None:
        if 0 <= index < len(self._glyphs):
            self._ink.point_at(middle(self._glyphs[index].box))

    def _follow_model(self) -> None:
        if self._model.card.class_names != self.class_names:
            self.class_names = self._model.card.class_names
            if stored := self._ink.stored_digit:  # its label was one of the other classes
                self._ink.stored_digit = replace(stored, label=None)
        self._numbers = self._model.recognizer.number_reader()
        card = self._model.card  # all the moments of a run have one date and recipe
        before, self._network = self._network, (card.created, card.recipe)
        silenced = self.switches.silenced if before == self._network else frozenset()
        self.set_switches(replace(self.switches, silenced=silenced))

    def _read(self) -> None:
        reading = self._read_as_it_is()
        self._glyphs = [digit.glyph for digit in reading.digits]
        if self.switches != Switches():
            glyphs = [self._under_switches(glyph) for glyph in self._glyphs]
            digits = self.switched.classify(glyphs, normalized=self.switches.normalize)
            reading = Reading(reading.source, digits)
        self.current, self.selected = reading, self._nearest_to_focus()
        self.changed.emit()

    def _read_as_it_is(self) -> Reading:
        ink, strokes = self._ink, self._ink.pad.strokes if self._ink.pad else ()
        if ink.picture:
            return self._of_picture(ink.picture)
        if ink.stored_digit:
            glyphs = [ink.stored_digit.glyph]
        elif not strokes:
            glyphs = []
        elif ink.mode is Mode.NUMBER:
            return self._numbers.read(strokes)
        else:
            glyphs = list(filter(None, whole_glyphs([strokes])))
        return Reading(ink.mode.value, self._model.recognizer.classify(glyphs))

    def _of_picture(self, picture: OpenPicture) -> Reading:
        """Until it is read again, a picture must not answer in the classes of the model before.

        A lone digit also follows a run's moments. A page would take too long, so it does not.
        """
        reading, recognizer = picture.reading, self._model.recognizer
        follows = self._model.moment and len(reading.digits) == 1
        if follows or any(d.class_names not in ((), self.class_names) for d in reading.digits):
            return Reading.of(
                reading.source, recognizer.classify([d.glyph for d in reading.digits])
            )
        return reading

    def _under_switches(self, glyph: Glyph) -> Glyph:
        scale, centre = self.switches.scale, self.switches.centre
        if (scale and centre) or not glyph.strokes:
            return glyph
        # On the wide pad, each digit is taken to stand on a square pad of its own.
        left = 0 if self._ink.mode is Mode.DIGIT else middle(glyph.box)[0] - PAD_HEIGHT / 2
        page = (left, 0, PAD_HEIGHT, PAD_HEIGHT)
        frames = frame_strokes([glyph.strokes], scale=scale, centre=centre, page=page)
        return replace(glyph, frame=frames[0])

    def _reselect(self) -> None:
        before, self.selected = self.selected, self._nearest_to_focus()
        (self.verdict_due if self.selected == before else self.changed).emit()

    def _nearest_to_focus(self) -> int:
        if self._ink.focus is None or len(self._glyphs) < 2:
            return 0
        return box_at([glyph.box for glyph in self._glyphs], self._ink.focus) or 0
