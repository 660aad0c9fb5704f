"""Where the ink is: the pad for a digit, the pad for a number, or a picture."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from digitpad.base.language import tr, tr_later
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Digit
from digitpad_gui.base.spacing import GAP
from digitpad_gui.panels.pad.pad import Pad
from digitpad_gui.panels.pad.picture_view import PictureView
from digitpad_gui.state.ink import InkState, Mode, OpenPicture, StoredDigit
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.boxed_view import BoxedView, Tag
from digitpad_gui.widgets.images import to_qimage
from digitpad_gui.widgets.layout import STRETCH, column, row

LONGEST_OFFER = 6  # characters of a number that fit on a button on the smallest pad
LONGEST_HINT = 12  # characters of the classes' names, likewise
SIGNS = {".": tr_later("point"), ",": tr_later("comma"), "-": tr_later("minus")}


class InkViews(QStackedWidget):
    explain_requested = Signal()

    def __init__(self, ink: InkState, reading: ReadingState) -> None:
        super().__init__()
        self._ink, self._reading = ink, reading
        self._shown: OpenPicture | None = None
        self._stored_digit: StoredDigit | None = None
        self.pads = {mode: Pad(ink.pads[mode], is_wide=mode is Mode.NUMBER) for mode in ink.pads}
        self.picture = PictureView()
        self.views: dict[Mode, BoxedView] = {**self.pads, Mode.PICTURE: self.picture}
        for view in self.views.values():
            self.addWidget(view)
            view.picked.connect(reading.select)
            view.opened.connect(self.explain_requested)
            view.cleared.connect(ink.clear)
        # It floats over the pad, which must not change its size under the pen.
        self.as_number = controls.button(
            "", tr("Move this ink to Number mode"), ink.move_to_number_pad
        )
        self.as_number.setProperty("primary", True)
        self.as_number.hide()
        corner = column(self.pads[Mode.DIGIT], row(STRETCH, self.as_number, STRETCH), margin=GAP)
        corner.insertStretch(0)
        self.as_number.clicked.connect(lambda: self.pads[Mode.NUMBER].setFocus())
        ink.arranged.connect(self._show_mode)
        reading.changed.connect(self._show_hint)
        self._show_hint()
        for signal in (reading.changed, reading.verdict_due):
            signal.connect(self._show_reading)

    def take_keys(self) -> None:
        self.views[self._ink.mode].setFocus()

    def set_erasing(self, erases: bool) -> None:
        for pad in self.pads.values():
            pad.set_erasing(erases)

    def _show_hint(self) -> None:
        names = [self._ink.wanted] if self._ink.wanted else self._reading.class_names
        hint = tr("Draw a symbol here") if names else ""
        if 0 < len(joined := " ".join(names)) <= LONGEST_HINT:
            hint = tr("Draw {names} here", names=joined)
        self.pads[Mode.DIGIT].set_hint(hint)
        self.pads[Mode.NUMBER].set_hint(tr("Write a row of symbols here") if names else "")

    def _show_mode(self) -> None:
        ink = self._ink
        self.setCurrentWidget(self.views[ink.mode])
        if (picture := ink.picture) is not self._shown:
            self._shown = picture
            self.picture.show_picture(picture)

    def _show_reading(self) -> None:
        reading, ink = self._reading, self._ink
        if reading.has_several:
            number = " ".join(reading.as_number().split())
            fits = len(number) <= LONGEST_OFFER
            self.as_number.setText(
                tr("Read as the number {number}", number=number) if fits else tr("Read as a number")
            )
        self.as_number.setVisible(reading.has_several)
        if ink.mode is not Mode.DIGIT:
            tags = [_tag(digit, reading.verdict_of(digit)) for digit in reading.current.digits]
            self.views[ink.mode].show_tags(tags, reading.selected)
        if (stored_digit := ink.stored_digit) is not self._stored_digit:
            self._stored_digit = stored_digit
            caption = tr("A stored digit. Draw to go on.")
            if (label := reading.true_label) is not None and not reading.class_names:
                caption = tr("A stored digit, labelled {label}. Draw to go on.", label=label)
            elif label is not None:
                caption = tr("Labelled {label}. Draw to go on.", label=reading.class_names[label])
            elif reading.class_names:
                caption = tr("A stored drawing. Draw to go on.")
            image = to_qimage(stored_digit.glyph.frame) if stored_digit else None
            self.pads[Mode.DIGIT].show_stored_digit(image, caption)


def _tag(digit: Digit, verdict: Verdict | None) -> Tag:
    """A tag is short, to fit over its box."""
    if digit.glyph.is_sign:
        return Tag(
            digit.box, tr(SIGNS.get(digit.glyph.sign, digit.glyph.sign)), Verdict.SURE, is_sign=True
        )
    if verdict is Verdict.UNSURE:
        return Tag(
            digit.box, "/".join(digit.labels[each] for each in digit.candidates) + "?", verdict
        )
    return Tag(digit.box, digit.character if verdict else digit.label, verdict)
