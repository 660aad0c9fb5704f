"""Reads pictures and ink files off the GUI thread, into pages that the desk can show."""

import io
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from digitpad.base.errors import DigitpadError
from digitpad.ink import pictures
from digitpad.ink.inkfile import Drawing, Failure
from digitpad_gui.desk import ReadPage
from digitpad_gui.session import Session
from digitpad_gui.widgets.images import from_qimage
from digitpad_gui.workers import Task

if TYPE_CHECKING:
    from digitpad.ink.inputs import Input
    from digitpad.recognizer import Recognizer

MAX_PAGES = 200  # more than anyone turns by hand, and a bound on memory
PREVIEW_SIDE = 1600  # pixels; the view is no larger, even at 200% scale

Source = Callable[[], Iterator["Input | Failure"]]  # called on a worker


class PictureReader(QObject):
    """What is in view stays until a first page has been read, so a bad file loses nothing."""

    busy_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._task: Task | None = None
        self._source: Source | None = None
        self._pages: list[ReadPage] = []

    def open_files(self, paths: list[Path]) -> None:
        self._open(lambda: _inputs_in(paths))

    def open_image(self, image: QImage) -> None:
        self._open(lambda: iter([pictures.Page.of(from_qimage(image), "Pasted picture")]))

    def stop(self) -> None:
        if self._task:
            self._task.abandon()
        self._task = self._source = None
        self.busy_changed.emit(False)

    def _open(self, source: Source) -> None:
        self.stop()
        self._source = source
        self.busy_changed.emit(True)
        self._session.when_ready(self._start)

    def _start(self) -> None:
        source, recognizer = self._source, self._session.recognizer
        if source and recognizer and not self._task:
            self._pages = []
            self._task = Task(lambda: _read(source(), recognizer))
            self._task.yielded.connect(self._on_page)
            self._task.failed.connect(self._session.complain)
            self._task.failed.connect(self.stop)
            self._task.finished.connect(self.stop)
            self._session.start(self._task)

    def _on_page(self, page: ReadPage | str) -> None:
        desk = self._session.desk
        if isinstance(page, str):
            self._session.complain(page)
        elif not self._pages:
            self._pages = [page]
            desk.show_pages(self._pages)
        elif desk.pages is self._pages:
            desk.add_page(page)
        else:  # the user has cleared them away
            self.stop()


def _inputs_in(paths: list[Path]) -> Iterator[Input | Failure]:
    from digitpad.ink.inputs import list_files, open_inputs

    for file in list_files(paths):
        yield from [file] if isinstance(file, Failure) else open_inputs(file)


def _read(inputs: Iterator[Input | Failure], recognizer: Recognizer) -> Generator[ReadPage | str]:
    for item in islice(inputs, MAX_PAGES):
        try:
            yield str(item) if isinstance(item, Failure) else _read_page(item, recognizer)
        except DigitpadError as error:
            yield str(error)
    if next(inputs, None) is not None:
        yield f"Only the first {MAX_PAGES} are shown. The command digitpad read takes any number."


def _read_page(item: Input, recognizer: Recognizer) -> ReadPage:
    name = Path(item.source).name
    if isinstance(item, Drawing):
        if item.frame is None or item.strokes:
            glyphs = [digit.glyph for digit in recognizer.read(item.strokes).digits]
            return ReadPage(name, glyphs, strokes=item.strokes)
        item = pictures.Page.of(item.frame, item.source)
    glyphs = [digit.glyph for digit in recognizer.read(item).digits]
    preview, jpeg = item.preview(), io.BytesIO()
    preview.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    preview.save(jpeg, "JPEG", quality=95, subsampling=0)
    return ReadPage(name, glyphs, item.size, jpeg.getvalue())
