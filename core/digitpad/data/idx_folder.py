"""Finds MNIST-style IDX files in a folder, under the names that downloads give them."""

import re
from collections.abc import Generator
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Progress
from digitpad.data.datasets import Examples, read_idx
from digitpad.data.labels import labelled
from digitpad.data.pixel_arrays import frames_of

_PLACES = ("", "*/", "*/raw/")  # torchvision keeps them in NAME/raw/
_IMAGES = re.compile(r"[^.].*images[-._]idx3[-._]ubyte(\.gz)?", re.IGNORECASE)
_TEST = re.compile(r"t10k|test", re.IGNORECASE)


def find_idx_parts(folder: Path) -> dict[str, Path]:
    """The "train" and "test" image files, where there are any."""
    files = [
        file
        for place in _PLACES
        for file in sorted(folder.glob(f"{place}*[iI][dD][xX]3*"))
        if _IMAGES.fullmatch(file.name) and file.is_file()
    ]
    parts: dict[str, Path] = {}
    for file in files:
        first = parts.setdefault("test" if _TEST.search(file.name) else "train", file)
        # The same file is often there twice: gzipped, or in a folder of its own name.
        if _identity(first) != _identity(file):
            raise DigitpadError(
                tr(
                    "{folder}: it holds several sets, {first} and {second}; choose one",
                    folder=folder,
                    first=first,
                    second=file,
                )
            )
    return parts


def is_idx_file(path: Path) -> bool:
    return "idx3" in path.name.lower()


def read_idx_part(images: Path) -> Generator[Progress, None, Examples]:
    """An image file, with the labels that lie beside it."""
    folder, key = _identity(images)
    wanted = key.replace("images-idx3", "labels-idx1")
    candidates = (file for place in _PLACES[:2] for file in sorted(folder.glob(f"{place}*")))
    file = next((f for f in candidates if _identity(f) == (folder, wanted) and f.is_file()), None)
    if file is None:
        raise DigitpadError(tr("its labels, {name}, are not beside it", name=wanted))
    pictures, labels = read_idx(images, 3), read_idx(file, 1)
    if len(pictures) != len(labels):
        raise DigitpadError(
            tr(
                "it has {images:,} images but {file} has {labels:,} labels",
                images=len(pictures),
                file=file,
                labels=len(labels),
            )
        )
    frames = yield from frames_of(pictures, is_emnist=key.startswith("emnist"))
    return labelled(frames, labels.tolist())


def _identity(file: Path) -> tuple[Path, str]:
    def plain(name: str) -> str:
        return re.sub(r"[._]", "-", name.lower().removesuffix(".gz"))

    in_own_folder = plain(file.parent.name) == plain(file.name)
    return file.parent.parent if in_own_folder else file.parent, plain(file.name)
