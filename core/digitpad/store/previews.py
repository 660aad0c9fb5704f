"""A pile keeps a small picture of each page: it opens quickly, and outlives the page's file."""

import io
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from digitpad.base.errors import file_errors
from digitpad.base.files import write_atomically
from digitpad.base.language import tr
from digitpad.ink.pictures import Page
from digitpad.paper.sheets.sheet import Origin, Sheet
from digitpad.paper.sheets.sources import path_of

SIDE = 1800  # pixels: it fills a screen's height at 200%, and is decoded in a few milliseconds
QUALITY = 85
MISSING = "#d0d0d0"  # stands for a page of which no picture is left
_TURNS = {
    90: Image.Transpose.ROTATE_270,
    180: Image.Transpose.ROTATE_180,
    270: Image.Transpose.ROTATE_90,
}


def encode_preview(page: Page) -> bytes:
    picture, jpeg = page.preview(), io.BytesIO()
    picture.thumbnail((SIDE, SIDE))
    picture.save(jpeg, "JPEG", quality=QUALITY)
    return jpeg.getvalue()


class Previews:
    """They are named by their file's content, so that undoing a change brings the old one back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._last: tuple[object, Image.Image] | None = None

    def save(self, origin: Origin, jpeg: bytes) -> None:
        self.write(self._path(origin), jpeg)

    def write(self, path: Path, content: bytes) -> None:
        with file_errors(tr("cannot write to {folder}", folder=self.folder)):
            self.folder.mkdir(exist_ok=True)
        write_atomically(path, content)

    def keep_only(self, origins: Iterable[Origin]) -> None:
        """Their previews, and their own files if they were pasted."""
        kept = {path.name for origin in origins for path in (self._path(origin), path_of(origin))}
        with suppress(OSError):  # the next closing tries again
            for path in self.folder.iterdir():
                if path.name not in kept:
                    path.unlink()

    def load(self, origin: Origin) -> Image.Image | None:
        """As the page came, unturned."""
        try:
            with Image.open(self._path(origin), formats=["JPEG"]) as picture:
                picture.load()
                return picture
        except OSError:
            return None

    def upright(self, sheet: Sheet) -> Image.Image | None:
        key, last = (self._path(sheet.origin), sheet.rotation), self._last
        if not last or last[0] != key:
            if not (picture := self.load(sheet.origin)):
                return None
            turned = picture.transpose(_TURNS[sheet.rotation]) if sheet.rotation else picture
            self._last = last = key, turned
        return last[1]

    def _path(self, origin: Origin) -> Path:
        return self.folder / f"{origin.digest.hex()[:32]}-{origin.page + 1}.jpg"
