"""Finds MNIST-style IDX files in a folder, under the names that downloads give them."""

import re
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.data.datasets import Examples, read_idx_pair
from digitpad.model.frames import as_frames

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
            raise DigitpadError(f"{folder}: it holds several sets, {first} and {file}; choose one")
    return parts


def read_idx_part(images: Path, name: str) -> Examples:
    """An image file, with the labels that lie beside it."""
    folder, key = _identity(images)
    wanted = key.replace("images-idx3", "labels-idx1")
    candidates = (file for place in _PLACES[:2] for file in sorted(folder.glob(f"{place}*")))
    labels = next((f for f in candidates if _identity(f) == (folder, wanted) and f.is_file()), None)
    if labels is None:
        raise DigitpadError(f"{images}: its labels, {wanted}, are not beside it")
    examples = read_idx_pair(images, labels, name)
    if not examples:
        raise DigitpadError(f"{images}: it holds no images")
    frames = as_frames(examples.frames)  # some sets are dark on light
    if key.startswith("emnist"):  # EMNIST stores its images column by column
        frames = frames.transpose(0, 2, 1).copy()
    return Examples(frames, examples.labels, name)


def _identity(file: Path) -> tuple[Path, str]:
    def plain(name: str) -> str:
        return re.sub(r"[._]", "-", name.lower().removesuffix(".gz"))

    in_own_folder = plain(file.parent.name) == plain(file.name)
    return file.parent.parent if in_own_folder else file.parent, plain(file.name)
