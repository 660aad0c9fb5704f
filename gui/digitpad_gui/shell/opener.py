"""Whatever is opened, dropped or pasted goes to the part that can read it."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.base.language import tr
from digitpad.ink.folders import SUFFIXES
from digitpad.ink.pictures import Page
from digitpad.model.checkpoint_kind import MODEL_SUFFIXES, is_model_file
from digitpad_gui.jobs.pictures import PictureReader
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.notices import Notices
from digitpad_gui.widgets.choosers import choose_files, choose_folder, file_filters
from digitpad_gui.widgets.images import from_qimage


class Opener:
    def __init__(
        self,
        parent: QWidget,
        pictures: PictureReader,
        piles: PileReader,
        library: LibraryState,
        notices: Notices,
    ) -> None:
        self._parent, self._notices = parent, notices
        self._pictures, self._piles, self._library = pictures, piles, library
        self._folder = ""  # where the last files were

    def ask_for_pictures(self) -> None:
        choose_files(self._parent, tr("Open pictures"), _pictures(), self._folder, self.open_paths)

    def ask_for_more_pages(self) -> None:
        choose_files(
            self._parent, tr("Add pages"), _pictures(), self._folder, self._piles.add_files
        )

    def ask_for_folder(self) -> None:
        choose_folder(self._parent, tr("Open a folder"), lambda path: self.open_paths([path]))

    def ask_for_models(self) -> None:
        filters = file_filters(tr("Models and PyTorch checkpoints"), MODEL_SUFFIXES)
        choose_files(self._parent, tr("Open a model"), filters, self._folder, self._open_models)

    def open_paths(self, paths: list[Path]) -> None:
        models = [path for path in paths if is_model_file(path)]
        self._open_models(models)
        if others := [path for path in paths if path not in models]:
            self._folder = str(others[0].parent)
            self._pictures.open_files(others)

    def paste(self) -> None:
        if not self.open_data(QApplication.clipboard().mimeData()):
            self._notices.say(tr("There is no picture on the clipboard."))

    def can_open(self, data: QMimeData | None) -> bool:
        return data is not None and (data.hasImage() or bool(_paths_in(data)))

    def open_data(self, data: QMimeData) -> bool:
        """A file comes first: beside a copied file, the image may be only its icon."""
        if not self.can_open(data):
            return False
        if paths := _paths_in(data):
            self.open_paths(paths)
        elif isinstance(image := data.imageData(), QImage) and not image.isNull():
            paste = self._piles.add_picture if self._piles.takes_pages else self._pictures.open_page
            paste(lambda: Page.of(from_qimage(image), tr("Pasted picture")))
        else:
            return False
        return True

    def _open_models(self, paths: list[Path]) -> None:
        for path in paths:
            self._library.open_file(path)


def _pictures() -> str:
    return file_filters(tr("Pictures, PDFs and ink files"), SUFFIXES)


def _paths_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
