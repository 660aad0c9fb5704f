"""The well-known sets that torchvision loads. It takes seconds to import, so only this does."""

import shutil
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import home
from digitpad.base.language import tr
from digitpad.base.progress import PREPARING, Note, Report
from digitpad.data.datasets import Examples
from digitpad.data.pixel_arrays import frames_of
from digitpad.model.class_names import DIGIT_NAMES, Names

WAIT_SECONDS = 0.1  # for a download, between two chances to stop


@dataclass(frozen=True)
class NamedSet:
    title: str
    loader: str  # its class in `torchvision.datasets`
    marker: str  # a file that shows it to be in a folder
    megabytes: int  # of its download
    split: str = ""
    class_names: Names = ()  # if not torchvision's
    first_label: int = 0
    is_handwriting: bool = True  # if so, it is framed as the pad's ink is

    @property
    def is_emnist(self) -> bool:
        return bool(self.split)


def _emnist(split: str, class_names: Names = (), first_label: int = 0) -> NamedSet:
    marker = f"EMNIST/raw/emnist-{split}-train-images-idx3-ubyte"
    return NamedSet(f"EMNIST {split}", "EMNIST", marker, 560, split, class_names, first_label)


_IMAGES = "raw/train-images-idx3-ubyte"
NAMED_SETS = {
    "fashion-mnist": NamedSet(
        "Fashion-MNIST", "FashionMNIST", f"FashionMNIST/{_IMAGES}", 31, is_handwriting=False
    ),
    "kmnist": NamedSet(
        "KMNIST", "KMNIST", f"KMNIST/{_IMAGES}", 21, "", tuple("おきすつなはまやれを")
    ),
    "emnist-letters": _emnist("letters", tuple(ascii_lowercase), first_label=1),
    **{f"emnist-{s}": _emnist(s) for s in ("balanced", "digits", "mnist", "bymerge", "byclass")},
    "usps": NamedSet("USPS", "USPS", "usps.bz2", 9, class_names=DIGIT_NAMES),
}


def set_called(name: str) -> str | None:
    """The key of a named set, however its name is spelled."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    wanted = "emnistbalanced" if plain(name) == "emnist" else plain(name)
    return next((key for key in NAMED_SETS if plain(key) == wanted), None)


def downloads() -> Path:
    return home() / "downloads"


def is_at_hand(key: str, folder: Path | None) -> bool:
    return _root(key, folder) is not None


def _root(key: str, folder: Path | None) -> Path | None:
    """`folder`, or else where tutorials put the set, or Digitpad's own downloads."""
    roots = [Path("data"), Path(), downloads()]
    if folder:  # the user may well choose the set's own folder, or its raw one
        roots = [folder, *folder.resolve().parents[:2]]
    return next((root for root in roots if (root / NAMED_SETS[key].marker).is_file()), None)


def read_named(
    key: str, folder: Path | None, download: bool, parts: tuple[str, ...]
) -> Generator[Report, None, dict[str, Examples]]:
    named, root = NAMED_SETS[key], _root(key, folder)
    if root is None and not download:
        raise DigitpadError(
            tr(
                "it is not in {folder}; choose a folder that has it (--from), "
                "or download its {size} MB (--download)",
                folder=folder or downloads(),
                size=named.megabytes,
            )
        )
    if root is None:
        root = folder or downloads()
        yield Note(
            tr(
                "Downloading {title} ({size} MB) to {folder}.",
                title=named.title,
                size=named.megabytes,
                folder=root,
            )
        )
        yield from _download(named, root)
    found = {}
    for part in parts:
        try:
            loaded = _loader(named)(root, train=part == "train")
        except Exception as error:  # torchvision has no error of its own for a bad file
            problem = tr("its files in {folder} are incomplete or damaged", folder=root)
            raise DigitpadError(f"{problem} ({error})") from error
        frames = yield from frames_of(
            np.asarray(loaded.data), is_emnist=named.is_emnist, reframe=named.is_handwriting
        )
        labels = np.asarray(loaded.targets).astype(np.int64) - named.first_label
        names = named.class_names or tuple(loaded.classes)
        if len(labels) != len(frames) or not np.isin(labels, range(len(names))).all():
            raise DigitpadError(tr("its files in {folder} are incomplete or damaged", folder=root))
        found[part] = Examples(frames, labels, "", names)
    return found


def _loader(named: NamedSet) -> Callable[..., Any]:
    from torchvision import datasets

    return partial(getattr(datasets, named.loader), **{"split": named.split} if named.split else {})


def _download(named: NamedSet, root: Path) -> Generator[Report]:
    """Into a folder of its own at first, so that a download which fails leaves no half of a set."""
    loader, done = _loader(named), Future[None]()

    def fetch(draft: str) -> None:
        try:
            for train in (True, False):
                loader(draft, train=train, download=True)
            done.set_result(None)
        except Exception as error:
            done.set_exception(error)

    with file_errors(tr("cannot write to {folder}", folder=root)):
        root.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=root, prefix=".download-", ignore_cleanup_errors=True) as draft:
            # torchvision cannot be interrupted, and must not keep the program from ending.
            threading.Thread(target=fetch, args=[draft], daemon=True).start()
            while wait([done], WAIT_SECONDS).not_done:
                yield PREPARING
            if error := done.exception():
                cause = " ".join(str(error).split())
                raise DigitpadError(tr("the download failed: {cause}", cause=cause))
            shutil.copytree(draft, root, copy_function=shutil.move, dirs_exist_ok=True)
