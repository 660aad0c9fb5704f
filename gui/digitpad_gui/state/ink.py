"""The ink in view: a digit, a number, a picture or a stored digit, and where the user points."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.inputs import Input
from digitpad.ink.pointing import Point
from digitpad.ink.strokes import Strokes
from digitpad.paper.reading import Reading
from digitpad_gui.state.pad_strokes import PadStrokes

# Longer than the pen usually stays up inside a 4 or a crossed 7, and still a short wait.
SETTLE_MS = 600


class Mode(Enum):
    DIGIT = "One digit"
    NUMBER = "Number"
    PICTURE = "Picture"


@dataclass(frozen=True)
class StoredDigit:
    """A ready-made frame, shown in place of a drawing."""

    glyph: Glyph
    label: int | None


@dataclass(frozen=True, eq=False)
class OpenPicture:
    """A picture, a page of one or a line of an ink file, as a model read it."""

    name: str
    reading: Reading
    read_by: str  # the model's fingerprint
    reopen: Callable[[], Input]  # for another model to read; a folder's pixels are too many to keep
    size: tuple[int, int] = (0, 0)  # the original picture's, which the reading's boxes refer to
    jpeg: bytes = b""  # a preview, compressed because a folder has many
    strokes: Strokes = ()  # in place of those two

    def looks_like(self, other: OpenPicture) -> bool:
        """Whether it is the same picture the same way up, perhaps as another model read it."""
        is_same = self.reopen is other.reopen and self.jpeg == other.jpeg
        return is_same and self.reading.rotation == other.reading.rotation


class InkState(QObject):
    """Each mode keeps its own ink, so looking at another one loses nothing."""

    changed = Signal()  # the ink is to be read again
    pointed = Signal()  # the same ink, with another digit picked or the pen at rest
    arranged = Signal()  # another mode or picture
    asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode = Mode.DIGIT
        self.pads = {Mode.DIGIT: PadStrokes(), Mode.NUMBER: PadStrokes()}
        self.wanted = ""  # the name of the class that the user is asked to draw, if it is no digit
        self.stored_digit: StoredDigit | None = None
        self.pictures: list[OpenPicture] = []
        self.picture_number = 0
        self.focus: Point | None = None  # the digit nearest to here is the selected one
        self._pause = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._pause.timeout.connect(self.pointed)
        self._grown = QTimer(self, singleShot=True)
        self._grown.timeout.connect(self.arranged)
        self._has_moved = False
        for pad in self.pads.values():
            pad.grew.connect(self._on_pen_move)
            pad.lifted.connect(self._on_pen_up)
            pad.edited.connect(self._on_edit)

    @property
    def pad(self) -> PadStrokes | None:
        return self.pads.get(self.mode)

    @property
    def picture(self) -> OpenPicture | None:
        return (
            self.pictures[self.picture_number]
            if self.mode is Mode.PICTURE and self.pictures
            else None
        )

    @property
    def is_writing(self) -> bool:
        """Whether the digit under the pen may be unfinished, so that a verdict would be early."""
        return self._pause.isActive() or bool(self.pad and self.pad.live is not None)

    def set_mode(self, mode: Mode) -> None:
        if mode is not self.mode:
            self._arrange(mode)

    def ask_for(self, name: str) -> None:
        if name != self.wanted:
            self.wanted = name
            self.asked.emit()

    def move_to_number_pad(self) -> None:
        """Undo, on either pad, brings back what it held."""
        strokes = self.pads[Mode.DIGIT].strokes
        self.set_mode(Mode.NUMBER)
        self.pads[Mode.NUMBER].replace(strokes)
        self.pads[Mode.DIGIT].clear()

    def show_pictures(self, pictures: list[OpenPicture], picture_number: int = 0) -> None:
        self.pictures, self.picture_number = pictures, picture_number
        self._arrange(Mode.PICTURE)

    def add_picture(self, picture: OpenPicture) -> None:
        """A large ink file's drawings come faster than they could be shown one by one."""
        self.pictures.append(picture)
        self._grown.start()

    def replace_picture(self, old: OpenPicture, new: OpenPicture) -> None:
        """The same picture, read again."""
        if old in self.pictures:
            self.pictures[self.pictures.index(old)] = new
            self.changed.emit()
            self.arranged.emit()

    def turn_picture(self, step: int) -> None:
        if 0 <= self.picture_number + step < len(self.pictures):
            self.show_pictures(self.pictures, self.picture_number + step)

    def show_frame(self, frame: Frames, label: int | None) -> None:
        self.set_mode(Mode.DIGIT)
        self.pads[Mode.DIGIT].clear()
        self.stored_digit = StoredDigit(Glyph(frame, (0, 0, SIZE, SIZE)), label)
        self.changed.emit()

    def point_at(self, point: Point) -> None:
        self.focus = point
        self._pause.stop()
        self.pointed.emit()

    def undo(self) -> None:
        if self.pad:
            self.pad.undo()

    def redo(self) -> None:
        if self.pad:
            self.pad.redo()

    def clear(self) -> None:
        if self.pad is None:
            self.show_pictures([])
        elif self.pad.strokes:
            self.pad.clear()
        else:
            self._on_edit()

    def _arrange(self, mode: Mode) -> None:
        if self.pad:
            self.pad.lift_pen()
        self.mode = mode
        self._on_edit()
        self.arranged.emit()

    def _on_pen_move(self) -> None:
        """The moves that wait in the event queue are all drawn, then read once, then painted."""
        self._follow_pen()
        if not self._has_moved:
            self._has_moved = True
            QTimer.singleShot(0, self, self._after_moves)

    def _after_moves(self) -> None:
        if self._has_moved:
            self._has_moved = False
            self.changed.emit()

    def _on_pen_up(self) -> None:
        self._pause.start()
        self._has_moved = False
        self.changed.emit()

    def _on_edit(self) -> None:
        self._pause.stop()
        self._follow_pen()
        self.changed.emit()

    def _follow_pen(self) -> None:
        strokes = self.pad.strokes if self.pad else ()
        self.focus = tuple(strokes[-1][len(strokes[-1]) // 2]) if strokes else None
        self.stored_digit = None
