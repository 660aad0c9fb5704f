"""Find the pictures, PDFs and ink files in folders."""

import glob
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from natsort import natsorted, ns

from digitpad.base.language import joined_names, tr, trn
from digitpad.ink.failures import Failure, InputError, input_errors
from digitpad.ink.inkfile import INK_SUFFIX, INK_SUFFIXES, mentions_strokes
from digitpad.ink.pictures import PICTURE_SUFFIXES

SUFFIXES = (*PICTURE_SUFFIXES, *INK_SUFFIXES)
NAMED_KINDS = 5  # in a note, which must stay one line
# Hidden on their own systems, and so too on a stick or in an archive that has left them.
_SYSTEM_NAMES = {
    "thumbs.db",
    "desktop.ini",
    "__macosx",
    "$recycle.bin",
    "recycler",
    "system volume information",
}
_NATURAL = ns.PATH | ns.IGNORECASE

type PassOver = Callable[[Path], object]  # is told of each entry that will not be read


def expand_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Do for `*` and `?` what a shell would, since cmd and PowerShell leave that to the program."""
    expanded: list[Path] = []
    for path in paths:
        if os.name == "nt":  # PowerShell 5.1 hands over 'my scans\' with a quote for its last sign
            path = Path(str(path).removesuffix('"'))
        pattern = str(path).replace("[", "[[]")  # on Windows a bracket is just part of a name
        found = map(Path, glob.glob(pattern)) if _is_pattern(path) else []  # noqa: PTH207
        visible = sorted(match for match in found if not is_hidden(match))
        expanded += natsorted(visible, alg=_NATURAL) or [path]
    return expanded


def _is_pattern(path: Path) -> bool:
    return any(sign in str(path) for sign in "*?") and not os.path.lexists(path)


def is_hidden(entry: Path | os.DirEntry[str]) -> bool:
    """By its name, or by the mark that Windows and macOS keep on a file."""
    if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_NAMES:
        return True
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError:  # reading it will give the cause
        return False
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def list_files(
    paths: Iterable[str | Path], pass_over: PassOver = lambda _: None
) -> Iterator[Path | Failure]:
    """The paths in the order given, with each folder replaced by what can be read within it."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield Failure(str(path), tr("no file matches")) if _is_pattern(path) else path
            continue
        files = files_within(path, pass_over)
        yield next(files, Failure(str(path), tr("the folder holds no pictures or ink files")))
        yield from files


def files_within(folder: Path, pass_over: PassOver) -> Iterator[Path | Failure]:
    """In natural order (2 before 10), with subfolders, without hidden files or linked folders."""
    try:
        with input_errors(folder), os.scandir(folder) as entries:
            is_folder = {
                entry.name: entry.is_dir(follow_symlinks=False) and not entry.is_junction()
                for entry in entries
                if not is_hidden(entry)
            }
    except InputError as error:
        yield error.failure
        return
    for name in natsorted(sorted(is_folder), alg=_NATURAL):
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
        tr("linked folder") if path.is_dir() else path.suffix.lower() or tr("without an ending")
        for path in paths
    )
    named = kinds.most_common(NAMED_KINDS)
    if others := len(paths) - sum(count for _, count in named):
        named.append((tr("other"), others))
    return trn(
        "passed over {count} file that is no picture, PDF or ink file: {kinds}",
        "passed over {count:,} files that are no picture, PDF or ink file: {kinds}",
        len(paths),
        kinds=joined_names(tr("{count:,} {kind}", count=n, kind=kind) for kind, n in named),
    )
