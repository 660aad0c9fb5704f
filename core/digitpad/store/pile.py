"""A pile of pages that is being checked. Each change is stored at once, and can be undone."""

import dataclasses
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Progress
from digitpad.ink.failures import Failure
from digitpad.ink.framing import SIZE
from digitpad.ink.pictures import Page, open_page
from digitpad.ink.strokes import Box
from digitpad.paper.forms import making
from digitpad.paper.forms.form import Field, Form
from digitpad.paper.sheets import areas, boxes, editing, merging, sources
from digitpad.paper.sheets.areas import Read
from digitpad.paper.sheets.editing import Edit
from digitpad.paper.sheets.export import Exported, as_tabs, export, plain_lines
from digitpad.paper.sheets.layout import Entry, Layout, lay_out
from digitpad.paper.sheets.scanning import reviewed, scan
from digitpad.paper.sheets.sheet import Sheet, Spot, State
from digitpad.store.pile_file import FORM, form_record, page_record, sheet_in
from digitpad.store.pile_pages import PilePages
from digitpad.store.previews import encode_preview
from digitpad.store.records import Record
from digitpad.store.samples import Sample


class Pile(PilePages):
    """Any thread may use it. An edit gives the spot to select; any that takes `read` is slow."""

    def accept(self, spot: Spot) -> Spot:
        return self._edit_at(spot, editing.accept)

    def type(self, spot: Spot, text: str) -> Spot:
        return self._edit_at(spot, editing.type_text, text)

    def delete(self, spot: Spot, *more: Spot) -> Spot:
        """All must be on one page."""
        cells = [(each.row, each.column) for each in (spot, *more)]
        return self._edit_at(spot, lambda sheet, *cell: Edit(editing.delete(sheet, cells), *cell))

    def add(self, page: int, box: Box, text: str = "") -> Spot:
        return self._edit(self._key(page), lambda sheet: editing.add(sheet, box, text))

    def split(self, spot: Spot, at: int | None = None) -> Spot:
        return self._edit_at(spot, editing.split, at)

    def join(self, spot: Spot) -> Spot:
        return self._edit_at(spot, editing.join)

    def insert_row(self, spot: Spot, after: bool = False) -> Spot:
        return self._edit_at(spot, editing.insert_row, after)

    def remove_row(self, spot: Spot) -> Spot:
        return self._edit_at(spot, editing.remove_row)

    def insert_column(self, spot: Spot, after: bool = False) -> Spot:
        return self._edit_at(spot, editing.insert_column, after)

    def remove_column(self, spot: Spot) -> Spot:
        return self._edit_at(spot, editing.remove_column)

    def remove_page(self, page: int) -> Spot:
        with self._lock:
            return self._commit({self._key(page): None}, Spot(page, 0, 0))

    def read_area(self, page: int, box: Box, read: Read) -> Spot:
        key = self._key(page)
        old = self._sheet(key)
        found = areas.read_area(self.upright_page(old), box, read)
        if not any(value.text for *_, value in found.values()):
            raise DigitpadError(tr("nothing could be read in that area; add the number by hand"))

        def edit(sheet: Sheet) -> Edit:
            if sheet.rotation != old.rotation:
                raise DigitpadError(tr("the page was turned while that area was being read"))
            sheet = merging.with_area(sheet, box, found)
            inside = ((r, c) for r, c, v in sheet.values() if v.text and boxes.lies_in(v.box, box))
            return Edit(sheet, *next(inside, (0, 0)))

        return self._edit(key, edit)

    def turn(self, page: int, degrees: int, read: Read) -> Spot:
        """Clockwise. A copy of the form was read upright however it lay, so only its view turns."""
        if degrees % 90:
            raise DigitpadError(tr("a page turns by quarters"))
        key = self._key(page)
        old = self._sheet(key)
        if old.is_form:
            cell = self.place[1:] if self.place.page == page else old.entry
            return self._edit(key, lambda sheet: Edit(merging.turned(sheet, degrees), *cell))
        turned = dataclasses.replace(self._original(old), rotation=(old.rotation + degrees) % 360)
        fresh = scan(turned, read, self.form)
        if fresh.rotation != turned.rotation:  # a blank page, or a lone digit
            fresh = merging.turned(fresh, (turned.rotation or 0) - fresh.rotation)
        return self._replace(key, replace(fresh, file=old.file, origin=old.origin))

    def read_again(self, page: int, read: Read) -> Spot:
        """From its file as that is now."""
        key = self._key(page)
        old = self._sheet(key)
        path = sources.path_of(old.origin)
        origin = replace(sources.origin_of(path), page=old.origin.page)
        picture = open_page(path, origin.page)
        fresh = replace(scan(picture, read, self.form), file=old.file, origin=origin)
        self._previews.save(origin, encode_preview(picture))
        return self._replace(key, fresh)

    def suggested_fields(self, page: int) -> list[Field]:
        return self.fields_on(page) or making.suggested_fields(self.sheet(page))

    def fields_on(self, page: int) -> list[Field]:
        """The form's fields with their boxes on this page, if it is a copy of the form."""
        sheet, form = self.sheet(page), self.form
        found = {name: value.area for name, value in sheet.fields.items()}
        fields = form.fields if form else ()
        return [replace(field, box=box) for field in fields if (box := found.get(field.name))]

    def make_form(self, page: int, fields: Sequence[Field]) -> Form:
        sheet = self.sheet(page)

        def others() -> Iterator[Page]:
            for other in range(len(self)):
                if other != page:
                    with suppress(DigitpadError):  # they only refine the form
                        yield self._original(self.sheet(other))

        return making.make_form(self.upright_page(sheet), sheet, fields, others())

    def use_form(self, form: Form | None, read: Read) -> Generator[Progress]:
        """Read every page again. Nothing changes until the last is read."""
        fresh: dict[int, Record] = {}  # compressed, so that a large pile takes little memory
        while True:
            with self._lock:
                if (key := next((key for key in self._pages if key not in fresh), None)) is None:
                    changes = {key: self._merged(key, fresh[key], form) for key in self._pages}
                    page = self.place.page
                    cell = sheet_in(changes[self._key(page)]).entry if changes else (0, 0)
                    self._commit({**changes, FORM: form_record(form)}, Spot(page, *cell))
                    break
                old = self._sheet(key)
            yield Progress(len(fresh), len(self))
            sheet = scan(self._original(old), read, form)
            fresh[key] = page_record(replace(sheet, file=old.file, origin=old.origin))
        yield Progress(len(self), len(self))

    def samples(self, spot: Spot) -> list[Sample]:
        """The digits of a value that the user has typed or checked, to teach a model with."""
        value = self.sheet(spot.page).at(spot.row, spot.column)
        if not value or value.state is State.READ:
            raise DigitpadError(tr("type or check the number first"))
        labels = [int(character) for character in value.text if character.isdecimal()]
        if not labels or len(labels) != len(value.marks):
            raise DigitpadError(
                tr(
                    "its digits cannot be matched to the ink: it has {typed}, "
                    "and {found} were found on the page",
                    typed=len(labels),
                    found=len(value.marks),
                )
            )
        frames = (np.frombuffer(mark.frame, np.uint8).reshape(SIZE, SIZE) for mark in value.marks)
        return list(map(Sample, labels, frames, strict=True))

    def export(self, path: str | Path) -> Exported:
        inputs = {sources.path_of(page.origin) for page in self.pages}
        results = chain[Sheet | Failure](self._sheets(), self.failures)
        return export(results, Path(path), self.form, inputs)

    def layout(self) -> Layout:
        """As it would be exported."""
        return lay_out(self._sheets(), self.form.names if self.form else None)

    def as_tabs(
        self,
        page: int | None = None,
        rows: range | None = None,
        columns: range | None = None,
        decimal_sign: str = ".",
    ) -> str:
        """Some cells of a page, or the whole pile as it is exported."""
        if page is None:
            return as_tabs(plain_lines(self.layout()), decimal_sign)
        lines = [
            [
                Entry.of(value)
                for i, value in enumerate(row.cells)
                if columns is None or i in columns
            ]
            for index, row in enumerate(self.sheet(page).rows)
            if rows is None or index in rows
        ]
        return as_tabs(lines, decimal_sign)

    def _sheets(self) -> Iterator[Sheet]:
        return map(self._sheet, list(self._pages))

    def _edit_at(self, spot: Spot, edit: Callable[..., Edit], *arguments: object) -> Spot:
        with self._lock:
            key = self._key(spot.page)
            return self._edit(key, lambda sheet: edit(sheet, spot.row, spot.column, *arguments))

    def _edit(self, key: int, edit: Callable[[Sheet], Edit]) -> Spot:
        with self._lock:
            sheet, row, column = edit(self._sheet(key))
            record = page_record(reviewed(sheet, self.form))
            return self._commit({key: record}, Spot(self._page(key), row, column))

    def _replace(self, key: int, fresh: Sheet) -> Spot:
        def edit(old: Sheet) -> Edit:
            sheet = reviewed(merging.carried_over(old, fresh), self.form)
            return Edit(sheet, *sheet.entry)

        return self._edit(key, edit)

    def _merged(self, key: int, fresh: Record, form: Form | None) -> Record:
        return page_record(reviewed(merging.carried_over(self._sheet(key), sheet_in(fresh)), form))
