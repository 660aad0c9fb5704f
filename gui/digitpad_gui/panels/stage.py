"""Where the ink is: the pad for a digit, the pad for a number, or a picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Digit
from digitpad_gui.desk import Mode, ReadPage, Specimen
from digitpad_gui.session import Session
from digitpad_gui.widgets.boxed_view import BoxedView, Tag
from digitpad_gui.widgets.images import to_qimage
from digitpad_gui.widgets.pad import Pad
from digitpad_gui.widgets.picture_view import PictureView


class Stage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._page: ReadPage | None = None
        self._specimen: Specimen | None = None
        drawings = session.desk.drawings
        self.pads = {mode: Pad(drawings[mode], is_wide=mode is Mode.NUMBER) for mode in drawings}
        self.picture = PictureView()
        self.views: dict[Mode, BoxedView] = {**self.pads, Mode.PICTURE: self.picture}
        for view in self.views.values():
            self.addWidget(view)
            view.picked.connect(session.select)
            view.opened.connect(session.explain_requested)
            view.cleared.connect(session.clear)
        for drawing in drawings.values():
            drawing.filled.connect(lambda: session.notify("The pad is full. Clear it to draw on."))
        session.desk.arranged.connect(self._show_mode)
        for signal in (session.digit_changed, session.verdict_due):
            signal.connect(self._show_reading)

    def set_erasing(self, erases: bool) -> None:
        for pad in self.pads.values():
            pad.set_erasing(erases)

    def show_busy(self, is_busy: bool) -> None:
        """While a picture is being read."""
        self.picture.set_busy(is_busy)
        if is_busy:
            self.setCursor(Qt.CursorShape.BusyCursor)
        else:
            self.unsetCursor()

    def _show_mode(self) -> None:
        desk = self._session.desk
        self.setCurrentWidget(self.views[desk.mode])
        if (page := desk.page) is not self._page:
            self._page = page
            self.picture.show_page(page)

    def _show_reading(self) -> None:
        session, desk = self._session, self._session.desk
        if desk.mode is not Mode.DIGIT:
            tags = [_tag(digit, session.verdict_of(digit)) for digit in session.reading.digits]
            self.views[desk.mode].show_tags(tags, session.selected)
        if (specimen := desk.specimen) is not self._specimen:
            self._specimen = specimen
            label = "" if session.true_label is None else f", labelled {session.true_label}"
            image = to_qimage(specimen.glyph.frame) if specimen else None
            self.pads[Mode.DIGIT].show_specimen(image, f"A stored digit{label}. Draw to go on.")


def _tag(digit: Digit, verdict: Verdict | None) -> Tag:
    """A tag is short, to fit over its box."""
    if verdict is Verdict.UNSURE:
        return Tag(digit.box, "/".join(map(str, digit.candidates)) + "?", verdict)
    return Tag(digit.box, digit.character if verdict else str(digit.digit), verdict)
