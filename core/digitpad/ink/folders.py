"""Find the pictures, PDFs and ink files in folders."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from natsort import natsorted, ns

from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.inkfile import INK_SUFFIX, INK_SUFFIXES, mentions_strokes
from digitpad.ink.pictures import PICTURE_SUFFIXES

SUFFIXES = (*PICTURE_SUFFIXES, *INK_SUFFIXES)
NAMED_KINDS = 5  # in a note, which must stay one line
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}  # hidden, like names with a leading dot

type PassOver = Callable[[Path], object]  # is told of each entry that will not be read


def list_files(
    paths: Iterable[str | Path], pass_over: PassOver = lambda _: None
) -> Iterator[Path | Failure]:
    """The paths in the order given, with each folder replaced by what can be read within it."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
            continue
        files = files_within(path, pass_over)
        yield next(files, Failure(str(path), "the folder holds no pictures or ink files"))
        yield from files


def files_within(folder: Path, pass_over: PassOver) -> Iterator[Path | Failure]:
    """In natural order (2 before 10), with subfolders, without hidden files or linked folders."""
    try:
        with input_errors(folder), os.scandir(folder) as entries:
            is_folder = {
                entry.name: entry.is_dir(follow_symlinks=False)
                for entry in entries
                if not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FILES
            }
    except InputError as error:
        yield error.failure
        return
    for name in natsorted(sorted(is_folder), alg=ns.PATH | ns.IGNORECASE):
        path = folder / name
        if is_folder[name]:
            yield from files_within(path, pass_over)
        elif _is_for_reading(path):
            yield path
        else:
            pass_over(path)


def _is_for_reading(path: Path) -> bool:
    if not path.is_file() and path.exists():  # a linked folder may loop, and a pipe never end
        return False
    suffix = path.suffix.lower()
    if suffix == INK_SUFFIX or suffix in PICTURE_SUFFIXES:
        return True
    return suffix in INK_SUFFIXES and mentions_strokes(path)


def passed_over_note(paths: Sequence[Path]) -> str:
    """One line that counts the entries by kind."""
    kinds = Counter(
        "linked folder" if path.is_dir() else path.suffix.lower() or "without an ending"
        for path in paths
    )
    named = kinds.most_common(NAMED_KINDS)
    if others := len(paths) - sum(count for _, count in named):
        named.append(("other", others))
    listed = ", ".join(f"{count:,} {kind}" for kind, count in named)
    files = "1 file that is" if len(paths) == 1 else f"{len(paths):,} files that are"
    return f"passed over {files} no picture, PDF or ink file: {listed}"
