"""Reads pictures and ink files off the GUI thread."""

import io
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from digitpad.base.errors import DigitpadError
from digitpad.base.progress import Note
from digitpad.ink.failures import Failure, InputError
from digitpad.ink.folders import list_files, passed_over_note
from digitpad.ink.inkfile import Drawing
from digitpad.ink.inputs import Input, open_inputs
from digitpad.ink.pictures import Page
from digitpad.recognizer import Recognizer
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.base.text import capitalized, counted
from digitpad_gui.state.ink import InkState, OpenPicture
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.widgets.images import from_qimage

MAX_PICTURES = 200  # more than anyone turns by hand, and a bound on memory
NAMED_FAILURES = 3  # more would cover the window; the rest are counted
PREVIEW_SIDE = 1600  # pixels; the view is no larger, even at 200% scale

type Opened = tuple[Input, Callable[[], Input]]  # an input, and a way to have it again


class PictureReader(QObject):
    """What is in view stays until a first picture has been read, so a bad file loses nothing."""

    busy_changed = Signal(bool)
    opened = Signal(list)  # the paths that the user gave
    said = Signal(str)
    troubled = Signal(str)

    def __init__(self, ink: InkState, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self._ink, self._model, self._tasks = ink, model, tasks
        self._task: Task | None = None
        self._pictures: list[OpenPicture] = []
        self._failures: list[Failure] = []
        self._remarks: list[str] = []
        self._asked: tuple[OpenPicture, str] | None = None  # the last to be read again, and by whom
        for signal in model.changed, ink.arranged:
            signal.connect(self._read_again)

    def open_files(self, paths: list[Path]) -> None:
        self.opened.emit(paths)
        self._open(partial(_opened_files, paths))

    def open_image(self, image: QImage) -> None:
        def page() -> Page:
            return Page.of(from_qimage(image), "Pasted picture")

        self._open(lambda: iter([(page(), page)]))

    def stop(self) -> None:
        if self._task:
            self._task.abandon()
        self._task = None
        self.busy_changed.emit(False)
        self._report()

    def _report(self) -> None:
        """All that was left out, in one notice, since only a few can be shown at once."""
        failures, lines, self._failures, self._remarks = self._failures, self._remarks, [], []
        if len(failures) > 1:
            lines.append(f"{counted(len(failures), 'input')} could not be read:")
        lines += map(str, failures[:NAMED_FAILURES])
        if len(failures) > NAMED_FAILURES:
            lines.append(f"and {len(failures) - NAMED_FAILURES:,} more")
        if lines:
            (self.troubled if failures else self.said).emit("\n".join(lines))

    def _open(self, source: Callable[[], Iterator[Opened | Failure | Note]]) -> None:
        self.stop()
        self.busy_changed.emit(True)
        self._pictures, recognizer = [], self._model.recognizer
        self._task = self._tasks.start(lambda: _read_all(source(), recognizer))
        self._task.yielded.connect(self._on_picture)
        self._task.failed.connect(self.stop)
        self._task.finished.connect(self.stop)

    def _on_picture(self, picture: OpenPicture | Failure | Note) -> None:
        if isinstance(picture, Note):
            self._remarks.append(capitalized(picture.text))
        elif isinstance(picture, Failure):
            self._failures.append(picture)
        elif not self._pictures:
            self._pictures = [picture]
            self._ink.show_pictures(self._pictures)
        elif self._ink.pictures is self._pictures:
            self._ink.add_picture(picture)
        else:  # the user has cleared them away
            self.stop()

    def _read_again(self) -> None:
        """The picture in view, if another model read it. The others wait until they are shown."""
        picture, recognizer = self._ink.picture, self._model.recognizer
        fingerprint = recognizer.model.fingerprint
        if picture and picture.read_by != fingerprint and self._asked != (picture, fingerprint):
            self._asked = picture, fingerprint
            task = self._tasks.start(
                lambda: _read(picture.reopen(), picture.reopen, recognizer),
                on_failure=lambda cause: self.troubled.emit(
                    f"The picture still shows what the model before read: {cause}"
                ),
            )
            task.finished.connect(partial(self._ink.replace_picture, picture))


def _opened_files(paths: list[Path]) -> Iterator[Opened | Failure | Note]:
    passed_over: list[Path] = []
    for file in list_files(paths, passed_over.append):
        if isinstance(file, Failure):
            yield file
            continue
        for number, item in enumerate(open_inputs(file)):
            yield item if isinstance(item, Failure) else (item, partial(_reopen, file, number))
    if passed_over:
        yield Note(passed_over_note(passed_over))


def _reopen(file: Path, number: int) -> Input:
    for place, item in enumerate(open_inputs(file)):
        if place == number and not isinstance(item, Failure):
            return item
    raise DigitpadError(f"{file} has changed or gone")


def _read_all(
    inputs: Iterator[Opened | Failure | Note], recognizer: Recognizer
) -> Generator[OpenPicture | Failure | Note]:
    for count, item in enumerate(inputs):
        if isinstance(item, Note):
            yield item
        elif count == MAX_PICTURES:
            yield Note(f"Only the first {count} are shown; the command digitpad read takes more.")
            return
        elif isinstance(item, Failure):
            yield item
        else:
            try:
                yield _read(*item, recognizer)
            except InputError as error:
                yield error.failure
            except DigitpadError as error:
                yield Failure(item[0].source, str(error))


def _read(item: Input, reopen: Callable[[], Input], recognizer: Recognizer) -> OpenPicture:
    name, read_by = Path(item.source).name, recognizer.model.fingerprint
    reading = recognizer.read(item)
    if isinstance(item, Drawing):
        return OpenPicture(name, reading, read_by, reopen, strokes=item.strokes)
    preview, jpeg = item.preview(), io.BytesIO()
    preview.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    preview.save(jpeg, "JPEG", quality=95, subsampling=0)
    return OpenPicture(name, reading, read_by, reopen, item.size, jpeg.getvalue())
