"""Reads pictures and ink files for Picture mode, off the GUI thread, and hands pages on."""

import io
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import TypeGuard

from PIL import Image
from PySide6.QtCore import QObject, Signal

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, trn
from digitpad.base.progress import Note
from digitpad.ink.failures import Failure, InputError
from digitpad.ink.folders import list_files, passed_over_note
from digitpad.ink.inkfile import Drawing
from digitpad.ink.inputs import Input, open_inputs
from digitpad.ink.pictures import Page
from digitpad.ink.pointing import middle
from digitpad.paper.sheets.readings import reading_of
from digitpad.recognizer import Recognizer
from digitpad_gui.base.tasks import Task, Tasks
from digitpad_gui.base.text import capitalized
from digitpad_gui.jobs.last_page import LastPage
from digitpad_gui.state.ink import InkState, OpenPicture
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.sheets import OpenSheets

KEPT_PREVIEWS = 200  # a bound on memory; a later picture is opened again when it is in view
NAMED_FAILURES = 3  # more would cover the window; the rest are counted
PREVIEW_SIDE = 1600  # pixels; the view is no larger, even at 200% scale

type Opened = tuple[Input, Callable[[], Input]]  # an input, and a way to have it again
type Results = Generator[OpenPicture | Failure | Note, None, bool]  # ends with: is it a pile?


class PictureReader(QObject):
    """What is in view stays until a first picture has been read, so a bad file loses nothing."""

    busy_changed = Signal(bool)
    opened = Signal(list)  # the paths that the user gave
    shown = Signal()  # their first picture is in Picture mode
    pile_found = Signal(list)  # paths that are to be checked as sheets
    pasted_pile_found = Signal(object)  # the same, for a picture that has no file
    pile_wanted = Signal()  # the picture is a page of the pile that is open
    said = Signal(str)
    troubled = Signal(str)

    def __init__(self, ink: InkState, model: ModelInUse, tasks: Tasks) -> None:
        super().__init__()
        self.last_page = LastPage()
        self._ink, self._model, self._tasks = ink, model, tasks
        self._task: Task | None = None
        self._pictures: list[OpenPicture] = []
        self._to_sheets: Callable[[], object] = self.pile_wanted.emit  # for what is in view
        self._failures: list[Failure] = []
        self._remarks: list[str] = []
        self._asked: tuple[OpenPicture, str] | None = None  # the last to be read again, and by whom
        for signal in model.changed, ink.arranged:
            signal.connect(self._read_again)

    def open_files(self, paths: list[Path]) -> None:
        self.opened.emit(paths)
        read = partial(_read_unless_pile, paths, self.last_page)
        self._open(read, partial(self.pile_found.emit, paths))

    def open_page(self, page: Callable[[], Page]) -> None:
        self._open(
            partial(_read_one, page, self.last_page), partial(self.pasted_pile_found.emit, page)
        )

    def open_sheet(self, sheets: OpenSheets) -> None:
        """The page that is being checked, as it stands there, with the selected number picked."""
        sheets.leaving.emit()
        if not (sheets.pile and sheets.sheet):
            return
        sheet, preview, value = sheets.sheet, sheets.pile.picture(sheets.spot.page), sheets.value
        reopen = partial(sheets.pile.upright_page, sheet)

        def as_it_stands(recognizer: Recognizer) -> Results:
            size, read_by = (
                (round(sheet.size[0]), round(sheet.size[1])),
                recognizer.model.fingerprint,
            )
            yield OpenPicture(
                sheet.name, reading_of(sheet), read_by, reopen, size, _jpeg(preview.copy())
            )
            return False

        self._ink.show_pictures([])
        self.shown.emit()
        task = self._open(as_it_stands, self.pile_wanted.emit)
        if box := value and (value.marks[0].box if value.marks else value.box):
            task.finished.connect(lambda: self._ink.point_at(middle(box)))

    def check(self) -> None:
        """Go on with the pictures in view as sheets."""
        self._to_sheets()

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
            lines.append(
                trn(
                    "{count} input could not be read:",
                    "{count:,} inputs could not be read:",
                    len(failures),
                )
            )
        lines += map(str, failures[:NAMED_FAILURES])
        if len(failures) > NAMED_FAILURES:
            lines.append(tr("and {count:,} more", count=len(failures) - NAMED_FAILURES))
        if lines:
            (self.troubled if failures else self.said).emit("\n".join(lines))

    def _open(self, read: Callable[[Recognizer], Results], to_sheets: Callable[[], object]) -> Task:
        self.stop()
        self.busy_changed.emit(True)
        self._pictures, recognizer = [], self._model.recognizer
        self._task = task = self._tasks.start(partial(read, recognizer))
        task.yielded.connect(partial(self._on_picture, to_sheets))
        task.failed.connect(self.stop)
        task.finished.connect(self.stop)
        task.finished.connect(lambda is_pile: to_sheets() if is_pile else None)
        return task

    def _on_picture(
        self, to_sheets: Callable[[], object], picture: OpenPicture | Failure | Note
    ) -> None:
        if isinstance(picture, Note):
            self._remarks.append(capitalized(picture.text))
        elif isinstance(picture, Failure):
            self._failures.append(picture)
        elif not self._pictures:
            self._pictures, self._to_sheets = [picture], to_sheets
            self._ink.show_pictures(self._pictures)
            self.shown.emit()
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
                    tr("The picture still shows what the model before read: {cause}", cause=cause)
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
    raise DigitpadError(tr("{path} has changed or gone", path=file))


def _read_unless_pile(paths: list[Path], last: LastPage, recognizer: Recognizer) -> Results:
    """Ink, lone digits and a picture of one number need no sheet. The first input decides."""
    ahead, inputs = tee(_opened_files(paths))
    head = [item[0] for item in islice(filter(_is_opened, ahead), 2)]
    del ahead  # it would hold on to every page that `inputs` goes through
    is_page = any(map(recognizer.is_page, head[:1]))
    if is_page and (len(head) > 1 or _is_stored(paths)):
        return True
    for result in _read_all(inputs, recognizer):
        if is_page and isinstance(result, OpenPicture) and isinstance(head[0], Page):
            last.keep(recognizer, head[0], result.reading)
        if is_page and isinstance(result, OpenPicture) and len(result.reading.numbers) > 1:
            return True
        yield result
    return False


def _is_stored(paths: list[Path]) -> bool:
    from digitpad.store.piles import Piles  # it would delay the first paint

    with suppress(DigitpadError):  # a picture can be read even where no pile can
        return Piles().id_for(paths) is not None
    return False


def _is_opened(item: Opened | Failure | Note) -> TypeGuard[Opened]:
    return isinstance(item, tuple)


def _read_one(reopen: Callable[[], Page], last: LastPage, recognizer: Recognizer) -> Results:
    page = reopen()
    for result in _read_all(iter([(page, reopen)]), recognizer):
        if isinstance(result, OpenPicture):
            last.keep(recognizer, page, result.reading)
        yield result
    return False


def _read_all(
    inputs: Iterator[Opened | Failure | Note], recognizer: Recognizer
) -> Generator[OpenPicture | Failure | Note]:
    for count, item in enumerate(inputs):
        if isinstance(item, Note | Failure):
            yield item
        else:
            try:
                picture = _read(*item, recognizer)
                is_kept = count < KEPT_PREVIEWS or picture.strokes
                yield picture if is_kept else replace(picture, jpeg=b"", read_by="")
            except InputError as error:
                yield error.failure
            except DigitpadError as error:
                yield Failure(item[0].source, str(error))


def _read(item: Input, reopen: Callable[[], Input], recognizer: Recognizer) -> OpenPicture:
    name, read_by = Path(item.source).name, recognizer.model.fingerprint
    reading = recognizer.read(item)
    if isinstance(item, Drawing):
        return OpenPicture(name, reading, read_by, reopen, strokes=item.strokes)
    return OpenPicture(name, reading, read_by, reopen, item.size, _jpeg(item.preview()))


def _jpeg(preview: Image.Image) -> bytes:
    """It shrinks the preview itself."""
    jpeg = io.BytesIO()
    preview.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    preview.save(jpeg, "JPEG", quality=95, subsampling=0)
    return jpeg.getvalue()
