"""How pages get into a pile, and how their pictures are had again."""

import io
import os
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from msgspec.structs import replace
from PIL import Image

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note, Progress
from digitpad.ink.failures import Failure
from digitpad.ink.folders import list_files, passed_over_note
from digitpad.ink.pictures import Page, count_pages, open_page
from digitpad.paper.sheets import boxes, sources
from digitpad.paper.sheets.areas import Read, upright
from digitpad.paper.sheets.scanning import scan, scan_files
from digitpad.paper.sheets.sheet import Origin, Sheet, Spot, as_text
from digitpad.store.pile_file import PileFile, page_record
from digitpad.store.previews import MISSING, SIDE, Previews, encode_preview

CROP_MARGIN = 1.2, 0.6  # heights, across and down: enough to show a digit that was missed


def path_key(path: str | Path) -> bytes:
    return os.fsencode(Path(path).absolute())


class PilePages(PileFile):
    def __init__(self, folder: Path, lock: FileLock) -> None:
        super().__init__(folder, lock)
        self._previews = Previews(folder / "pictures")

    def close(self) -> None:
        """The pictures of pages that were taken out are erased, now that no undo can want them."""
        with self._lock:
            if self._file_lock.is_locked and not self._is_recovered():
                self._previews.keep_only(page.origin for page in self.pages)
            super().close()

    def _is_recovered(self) -> bool:
        """Then a picture without a page may be all that is left of one that was pasted."""
        return any(self._folder.glob("damaged*"))

    @property
    def is_waiting(self) -> bool:
        return bool(self._header.waiting)

    def add_files(self, paths: Iterable[str | Path]) -> None:
        """Queue files and folders for `read`, which passes by the pages that are here already."""
        with self._lock:
            waiting = dict.fromkeys([*self._header.waiting, *map(path_key, paths)])
            self._store({}, replace(self._header, waiting=tuple(waiting)))

    def read(self, read: Read) -> Generator[Progress | Failure | Note]:
        """Store each waiting page as it is read. If this is stopped, the next call goes on."""
        while waiting := self._header.waiting:
            passed_over: list[Path] = []
            files = list(list_files(map(os.fsdecode, waiting), passed_over.append))
            yield from self._read_files(files, read)
            with self._lock:
                rest = tuple(path for path in self._header.waiting if path not in waiting)
                self._store({}, replace(self._header, waiting=rest))
            if passed_over:
                yield Note(passed_over_note(passed_over))

    def add_picture(self, page: Page, read: Read) -> Spot:
        """A pasted picture has no file, so the pile keeps one."""
        path, png = self._previews.folder / f"pasted-{os.urandom(6).hex()}.png", io.BytesIO()
        page.preview().save(png, "PNG", compress_level=1)
        self._previews.write(path, png.getvalue())
        stored = open_page(path, 0)
        sheet = scan(stored, read, self.form)
        sheet = replace(sheet, file=as_text(page.source), origin=sources.origin_of(path))
        with self._lock:
            self._append(sheet, encode_preview(stored))
            return Spot(len(self) - 1, *sheet.entry)

    def picture(self, page: int) -> Image.Image:
        """The upright preview. It is shared, so it must not be drawn on."""
        return self.picture_of(self.sheet(page))

    def picture_of(self, sheet: Sheet) -> Image.Image:
        if picture := self._previews.upright(sheet):
            return picture
        with suppress(DigitpadError):
            self._previews.save(sheet.origin, encode_preview(self._original(sheet)))
        size = [max(round(side * SIDE / max(sheet.size)), 1) for side in sheet.size]
        return self._previews.upright(sheet) or Image.new("RGB", (size[0], size[1]), MISSING)

    def crop(self, spot: Spot) -> Image.Image | None:
        sheet = self.sheet(spot.page)
        if not (value := sheet.at(spot.row, spot.column)) or not value.box:
            return None
        picture = self.picture(spot.page)
        box = boxes.grown(value.box, *(margin * value.box[3] for margin in CROP_MARGIN))
        box = boxes.scaled(box, picture.width / sheet.size[0])
        return picture.crop(boxes.corners_within(box, picture.size))

    def picture_problem(self, page: int) -> str:
        if change := sources.change_since(self.sheet(page).origin):
            return tr("{change}. Its values and the picture as it was are kept.", change=change)
        return ""

    def upright_page(self, sheet: Sheet) -> Page:
        """At its full size, if its file is still as it was."""
        return upright(self._original(sheet), sheet.rotation)

    def _original(self, sheet: Sheet) -> Page:
        """The page as it was read, unturned: from its file, or else from its preview."""
        if not (change := sources.change_since(sheet.origin)):
            return open_page(sources.path_of(sheet.origin), sheet.origin.page)
        if not (preview := self._previews.load(sheet.origin)):
            raise DigitpadError(change)
        width, height = boxes.turned_size(sheet.size, sheet.rotation)
        return Page(sheet.source, (round(width), round(height)), np.asarray(preview))

    def _read_files(self, files: list[Path | Failure], read: Read) -> Generator[Progress | Failure]:
        names = {as_text(file.source if isinstance(file, Failure) else file) for file in files}
        with self._lock:  # these are tried again
            failures = [
                f for f in self.failures if not names & {f.source, f.source.rpartition(":")[0]}
            ]
            self._store({}, replace(self._header, failures=tuple(failures)))
        here = {(info.origin.path, info.origin.page) for info in self.pages}
        pages = sum(count_pages(file) if isinstance(file, Path) else 1 for file in files)
        listed = {path_key(file) for file in files if isinstance(file, Path)}
        done = sum(path in listed for path, _ in here)

        def is_wanted(origin: Origin) -> bool:
            nonlocal done
            if (origin.path, origin.page) in here:
                return False
            here.add((origin.path, origin.page))
            if (origin.digest, origin.page) in self._header.removed or self._relink(origin):
                done += 1
                return False
            return True

        def finish(sheet: Sheet, page: Page) -> tuple[Sheet, bytes]:
            return sheet, encode_preview(page)

        form = self.form
        yield Progress(done, pages)
        with closing(scan_files(files, read, form, finish, is_wanted)) as results:
            for result in results:
                if isinstance(result, Failure):
                    failure = Failure(as_text(result.source), as_text(result.error))
                    with self._lock:
                        self._store({}, replace(self._header, failures=(*self.failures, failure)))
                    yield failure
                else:
                    sheet, preview = result
                    if self.form is not form:  # the user chose one while this was being read
                        again = scan(self._original(sheet), read, self.form)
                        sheet = replace(again, file=sheet.file, origin=sheet.origin)
                    self._append(sheet, preview)
                done += 1
                yield Progress(min(done, pages), pages)

    def _relink(self, origin: Origin) -> bool:
        """If this is a page that has moved, its sheet follows it."""
        with self._lock:
            for key, info in self._pages.items():
                old = info.origin
                is_same = (old.digest, old.page) == (origin.digest, origin.page)
                if is_same and not sources.path_of(old).exists():
                    file = as_text(sources.path_of(origin))
                    sheet = replace(self._sheet(key), file=file, origin=origin)
                    self._store({key: page_record(sheet)}, self._header)
                    return True
        return False

    def _append(self, sheet: Sheet, preview: bytes) -> None:
        self._previews.save(sheet.origin, preview)
        with self._lock:
            self._store({self._next_key: page_record(sheet)}, self._header)
            self._next_key += 1
