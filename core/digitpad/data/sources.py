"""Where a set comes from, and which reader its files need."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.language import tr
from digitpad.base.progress import Note, Report
from digitpad.data.array_file import ARRAY_SUFFIXES, read_arrays
from digitpad.data.csv_file import is_csv_file, read_csv
from digitpad.data.datasets import Examples
from digitpad.data.idx_folder import find_idx_parts, is_idx_file, read_idx_part
from digitpad.data.labelled import read_labelled, visible_entries
from digitpad.data.labels import Unlabelled
from digitpad.data.named_sets import NAMED_SETS, read_named, set_called
from digitpad.ink.failures import input_errors
from digitpad.ink.inkfile import is_ink_file
from digitpad.model.class_names import Names, listing
from digitpad.store.samples import SampleStore

NAMED_ENTRIES = 5  # in a note, which must stay one line
BOTH = ("train", "test")
_PARTS = {
    "train": ("train", "training", "trainingset"),
    "test": ("test", "testing", "testset", "val", "valid", "validation"),
}

type Parts = dict[str, Examples | Unlabelled]


@dataclass(frozen=True)
class DataSource:
    """A file or a folder, a named set, or the user's own drawings of some classes."""

    path: Path | None = None  # for a named set, the folder that has it, if the user gave one
    named: str = ""  # a key of `NAMED_SETS`
    drawn: Names = ()
    download: bool = False  # a named set that is not there
    # The user's word on its classes: some of its labels, new names for all, or none for digits.
    classes: Names | None = None

    @classmethod
    def of(cls, given: DataSource | Path | str) -> DataSource:
        """A set's name stands for that set, unless there is a file or a folder so called."""
        if isinstance(given, DataSource):
            return given
        path = Path(given)
        named = None if path.exists() or len(path.parts) > 1 else set_called(path.name)
        return cls(named=named) if named else cls(path)

    @property
    def title(self) -> str:
        if self.named:
            return NAMED_SETS[self.named].title
        if self.path is None:
            return tr("your drawings")
        return self.path.resolve().name.encode(errors="replace").decode()

    def __str__(self) -> str:
        """What a message about it begins with."""
        return str(self.path) if self.path and not self.named else listing(self.drawn) or self.title


def read_parts(source: DataSource, wanted: tuple[str, ...]) -> Generator[Report, None, Parts]:
    """The `wanted` ones of "train" and "test", or else whichever there is, with labels as found.

    A set of one part counts as "train".
    """
    if source.named:
        return dict((yield from read_named(source.named, source.path, source.download, wanted)))
    if source.path is None:
        samples = SampleStore(class_names=source.drawn).all()
        return {"train": Examples.of(samples, class_names=source.drawn)}
    paths = yield from _find_parts(source.path)
    parts: Parts = {}
    for part in [part for part in wanted if part in paths] or list(paths):
        with input_errors(paths[part]):
            found = yield from _read(paths[part])
        is_whole = list(paths) == ["train"]  # an .npz may have parts of its own
        parts |= found if is_whole else {part: next(iter(found.values()))}
    if "test" not in wanted and "test" in paths | parts and "train" in parts:
        yield Note(tr("{path}: its test part is left out, so that it stays a test.", path=source))
    return {part: parts[part] for part in wanted if part in parts} or parts


def _read(path: Path) -> Generator[Report, None, Parts]:
    if path.is_dir():
        return {"train": (yield from read_labelled(path))}
    if path.suffix.lower() in ARRAY_SUFFIXES:
        return (yield from read_arrays(path))
    if is_ink_file(path):
        return {"train": (yield from read_labelled(path))}
    if is_csv_file(path):
        return {"train": (yield from read_csv(path))}
    if is_idx_file(path):
        return {"train": (yield from read_idx_part(path))}
    if path.suffix.lower() in (".zip", ".xlsx", ".xls"):
        raise DigitpadError(tr("unpack an archive first, and save a workbook as CSV"))
    raise DigitpadError(
        tr("expected an ink file (.jsonl), a folder per label, or CSV, .npz or IDX files")
    )


def _find_parts(path: Path) -> Generator[Report, None, dict[str, Path]]:
    with file_errors(path):
        path.stat()
    if not path.is_dir():
        return {"train": path}
    if idx_parts := find_idx_parts(path):
        return idx_parts
    entries = visible_entries(path)
    named = {part: entry for entry in reversed(entries) if (part := _part_of(entry))}
    if not named and len(entries) == 1 and _is_table(entries[0]):
        return (yield from _find_parts(entries[0]))
    if named and (others := [entry.name for entry in entries if entry not in named.values()]):
        text = tr(
            "{path}: left out {count:,} beside its parts: {names}",
            path=path,
            count=len(others),
            names=listing(others, NAMED_ENTRIES),
        )
        yield Note(text, is_warning=True)
    return named or {"train": path}


def _is_table(path: Path) -> bool:
    """A .txt in a folder is more likely a note on the set."""
    suffix = path.suffix.lower()
    return path.is_file() and suffix != ".txt" and (is_csv_file(path) or suffix == ".npz")


def _part_of(entry: Path) -> str | None:
    """By its name: "train" or train.jsonl, and for a table also mnist_train.csv."""
    stem = Path(entry.name.lower().removesuffix(".gz")).stem
    if _is_table(entry):
        stem = stem.replace("-", "_").rpartition("_")[2]
    elif not (entry.is_dir() or is_ink_file(entry)):
        return None
    return next((part for part, names in _PARTS.items() if stem in names), None)
