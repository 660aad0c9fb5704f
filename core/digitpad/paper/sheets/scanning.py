"""From files to sheets: the one way that the window, the command and Python all take."""

import dataclasses
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from digitpad.base.errors import DigitpadError
from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.inkfile import is_ink_file
from digitpad.ink.pictures import PICTURE_SUFFIXES, Page
from digitpad.paper.batching import MAX_READERS
from digitpad.paper.forms.filling import filled
from digitpad.paper.forms.form import Form
from digitpad.paper.forms.rules import with_problems
from digitpad.paper.sheets.amounts import settled
from digitpad.paper.sheets.areas import Read
from digitpad.paper.sheets.building import sheet_of
from digitpad.paper.sheets.sheet import Origin, Sheet, as_text
from digitpad.paper.sheets.sources import open_page, origin_of

NO_MATCH = "this page does not match the form"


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
                        raise DigitpadError("an ink file has no pages to make a sheet of")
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
            source = f"{file}:{origin.page + 1}" if origin.pages > 1 else str(file)
            with input_errors(source):
                sheet = scan(dataclasses.replace(page, source=source), read, form)
            return finish(replace(sheet, file=as_text(file), origin=origin), page)
        except InputError as error:
            return error.failure

    readers = min(os.process_cpu_count() or 1, MAX_READERS)
    with ThreadPoolExecutor(readers, "digitpad-sheet") as pool:
        yield from pool.map(scan_one, pages(), buffersize=readers)
