"""Whatever is opened, dropped or pasted goes to the part that can read it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from digitpad.ink.inkfile import INK_SUFFIX
from digitpad.ink.pictures import PICTURE_SUFFIXES
from digitpad.model.modelfile import MODEL_SUFFIX
from digitpad_gui.pictures import PictureReader
from digitpad_gui.session import Session
from digitpad_gui.widgets.choosers import choose_folder

_PATTERNS = " ".join(f"*{suffix}" for suffix in (*PICTURE_SUFFIXES, INK_SUFFIX))
PICTURES = f"Pictures and ink files ({_PATTERNS});;All files (*)"
MODELS = f"Digitpad models (*{MODEL_SUFFIX});;All files (*)"


class Opener:
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent, self._session = parent, session
        self.pictures = PictureReader(session)
        self._folder = ""  # where the last files were

    def ask_for_pictures(self) -> None:
        self._ask("Open pictures", PICTURES, self.open_paths)

    def ask_for_folder(self) -> None:
        choose_folder(self._parent, "Open a folder", lambda path: self.open_paths([path]))

    def ask_for_models(self) -> None:
        self._ask("Open a model", MODELS, self._open_models)

    def open_paths(self, paths: list[Path]) -> None:
        models = [path for path in paths if path.suffix.lower() == MODEL_SUFFIX]
        self._open_models(models)
        if others := [path for path in paths if path not in models]:
            self._folder = str(others[0].parent)
            self.pictures.open_files(others)

    def paste(self) -> None:
        if not self.open_data(QApplication.clipboard().mimeData()):
            self._session.notify("There is no picture on the clipboard.")

    def can_open(self, data: QMimeData | None) -> bool:
        return data is not None and (data.hasImage() or bool(_paths_in(data)))

    def open_data(self, data: QMimeData) -> bool:
        """A file comes first: beside a copied file, the image may be only its icon."""
        if not self.can_open(data):
            return False
        if paths := _paths_in(data):
            self.open_paths(paths)
        elif isinstance(image := data.imageData(), QImage) and not image.isNull():
            self.pictures.open_image(image)
        else:
            return False
        return True

    def _open_models(self, paths: list[Path]) -> None:
        for path in paths:
            self._session.shelf.open_file(path)

    def _ask(self, title: str, filters: str, then: Callable[[list[Path]], None]) -> None:
        dialog = QFileDialog(self._parent, title, self._folder, filters)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.finished.connect(dialog.deleteLater)
        dialog.filesSelected.connect(lambda names: then(list(map(Path, names))))
        dialog.open()


def _paths_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
