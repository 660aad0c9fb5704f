"""From files to sheets: the one way that the window, the command and Python all take."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.folders import list_files, passed_over_note
from digitpad.ink.inkfile import is_ink_file
from digitpad.ink.pictures import PICTURE_SUFFIXES, Page, count_pages, open_page
from digitpad.paper.batching import MAX_READERS
from digitpad.paper.forms.filling import filled
from digitpad.paper.forms.form import Form
from digitpad.paper.forms.making import make_form, suggested_fields
from digitpad.paper.forms.rules import with_problems
from digitpad.paper.sheets.amounts import settled
from digitpad.paper.sheets.areas import Read, upright
from digitpad.paper.sheets.building import sheet_of
from digitpad.paper.sheets.sheet import Origin, Sheet, as_text
from digitpad.paper.sheets.sources import origin_of

NO_MATCH = tr_later("this page does not match the form")


def scan(page: Page, read: Read, form: Form | None) -> Sheet:
    """A page that does not match the form is read as any other, with a note that says so."""
    sheet = filled(page, form, read) if form else None
    if sheet is None:
        sheet = sheet_of(read(page), page)
        sheet = replace(sheet, notes=(NO_MATCH,) * bool(form) + sheet.notes)
    return reviewed(sheet, form)


def reviewed(sheet: Sheet, form: Form | None) -> Sheet:
    """With its new amounts decided, and its broken rules named. No text changes."""
    sheet = settled(sheet)
    return with_problems(sheet, form.fields) if form and sheet.is_form else sheet


def read_sheets(
    paths: Iterable[str | Path], read: Read, form: Form | None, on_note: Callable[[str], object]
) -> Iterator[Sheet | Failure]:
    passed_over: list[Path] = []
    yield from scan_files(list_files(paths, passed_over.append), read, form, lambda sheet, _: sheet)
    if passed_over:
        on_note(passed_over_note(passed_over))


def form_of_files(paths: Iterable[str | Path], read: Read) -> Form:
    """With the fields that are found on the first page. The next few are taken as more copies."""

    def pages() -> Iterator[Page]:
        for file in list_files(paths):
            if isinstance(file, Failure):
                raise InputError(file)
            yield from (open_page(file, index) for index in range(count_pages(file)))

    copies = pages()
    if not (first := next(copies, None)):
        raise DigitpadError(tr("a form is made from a picture of one copy"))
    sheet = scan(first, read, None)
    if not (fields := suggested_fields(sheet)):
        raise DigitpadError(
            tr("{source}: no written number was found; give a filled copy", source=first.source)
        )
    return make_form(upright(first, sheet.rotation), sheet, fields, copies)


def scan_files[T](
    files: Iterable[Path | Failure],
    read: Read,
    form: Form | None,
    finish: Callable[[Sheet, Page], T],
    is_wanted: Callable[[Origin], bool] = lambda _: True,
) -> Generator[T | Failure]:
    """What `finish` makes of each page, in order. A few are read side by side."""

    def pages() -> Iterator[tuple[Path, Origin] | Failure]:
        for file in files:
            if isinstance(file, Failure):
                yield file
                continue
            try:
                with input_errors(file):
                    if file.suffix.lower() not in PICTURE_SUFFIXES and is_ink_file(file):
                        raise DigitpadError(tr("an ink file has no pages to make a sheet of"))
                    first = origin_of(file)
            except InputError as error:
                yield error.failure
            else:
                origins = (replace(first, page=index) for index in range(first.pages))
                yield from ((file, origin) for origin in origins if is_wanted(origin))

    def scan_one(job: tuple[Path, Origin] | Failure) -> T | Failure:
        if isinstance(job, Failure):
            return job
        file, origin = job
        try:
            page = open_page(file, origin.page)
            with input_errors(page.source):
                sheet = scan(page, read, form)
            return finish(replace(sheet, file=as_text(file), origin=origin), page)
        except InputError as error:
            return error.failure

    readers = min(os.process_cpu_count() or 1, MAX_READERS)
    with ThreadPoolExecutor(readers, "digitpad-sheet") as pool:
        yield from pool.map(scan_one, pages(), buffersize=readers)
