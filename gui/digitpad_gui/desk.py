"""What lies before the reader: a digit, a number, a picture or a test digit."""

from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.pointing import Point
from digitpad.ink.strokes import Strokes
from digitpad_gui.drawing import Drawing

# Longer than the pen usually stays up inside a 4 or a crossed 7, and still a short wait.
SETTLE_MS = 600


class Mode(Enum):
    DIGIT = "One digit"
    NUMBER = "Number"
    PICTURE = "Picture"


@dataclass(frozen=True)
class Specimen:
    """A ready-made frame, shown in place of a drawing."""

    glyph: Glyph
    label: int | None


@dataclass(frozen=True, eq=False)
class ReadPage:
    """A picture, a page of one or a line of an ink file, with the characters found there."""

    name: str
    glyphs: list[Glyph]
    size: tuple[int, int] = (0, 0)  # the original picture's, which the glyphs' boxes refer to
    jpeg: bytes = b""  # a preview, compressed because a folder has many
    strokes: Strokes = ()  # in place of those two


class Desk(QObject):
    """Each mode keeps its own ink, so looking at another one loses nothing."""

    changed = Signal()  # the ink is to be read again
    pointed = Signal()  # the same ink, with another digit picked or the pen at rest
    arranged = Signal()  # another mode, picture or page

    def __init__(self) -> None:
        super().__init__()
        self.mode = Mode.DIGIT
        self.drawings = {Mode.DIGIT: Drawing(), Mode.NUMBER: Drawing()}
        self.specimen: Specimen | None = None
        self.pages: list[ReadPage] = []
        self.page_number = 0
        self.focus: Point | None = None  # the digit nearest to here is the selected one
        self._pause = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._pause.timeout.connect(self.pointed)
        self._has_moved = False
        for drawing in self.drawings.values():
            drawing.grew.connect(self._on_pen_move)
            drawing.lifted.connect(self._on_pen_up)
            drawing.edited.connect(self._on_edit)

    @property
    def drawing(self) -> Drawing | None:
        return self.drawings.get(self.mode)

    @property
    def page(self) -> ReadPage | None:
        return self.pages[self.page_number] if self.mode is Mode.PICTURE and self.pages else None

    @property
    def is_writing(self) -> bool:
        """Whether the digit under the pen may be unfinished, so that a verdict would be early."""
        return self._pause.isActive() or bool(self.drawing and self.drawing.live is not None)

    def set_mode(self, mode: Mode) -> None:
        if mode is not self.mode:
            self._arrange(mode)

    def show_pages(self, pages: list[ReadPage], page_number: int = 0) -> None:
        self.pages, self.page_number = pages, page_number
        self._arrange(Mode.PICTURE)

    def add_page(self, page: ReadPage) -> None:
        self.pages.append(page)
        self.arranged.emit()

    def turn_page(self, step: int) -> None:
        if 0 <= self.page_number + step < len(self.pages):
            self.show_pages(self.pages, self.page_number + step)

    def show_frame(self, frame: Frames, label: int | None) -> None:
        self.set_mode(Mode.DIGIT)
        self.drawings[Mode.DIGIT].clear()
        self.specimen = Specimen(Glyph(frame, (0, 0, SIZE, SIZE)), label)
        self.changed.emit()

    def point_at(self, point: Point) -> None:
        self.focus = point
        self._pause.stop()
        self.pointed.emit()

    def undo(self) -> None:
        if self.drawing:
            self.drawing.undo()

    def redo(self) -> None:
        if self.drawing:
            self.drawing.redo()

    def clear(self) -> None:
        if self.drawing is None:
            self.show_pages([])
        elif self.drawing.strokes:
            self.drawing.clear()
        else:
            self._on_edit()

    def _arrange(self, mode: Mode) -> None:
        if self.drawing:
            self.drawing.lift_pen()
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
        strokes = self.drawing.strokes if self.drawing else ()
        self.focus = tuple(strokes[-1][len(strokes[-1]) // 2]) if strokes else None
        self.specimen = None
