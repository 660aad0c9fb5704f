"""The user's piles: a folder each, in the folder of their models and samples."""

import os
import shutil
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import exists, home, names_in, patiently
from digitpad.base.language import tr
from digitpad.paper.sheets.sheet import as_text
from digitpad.store.pile import Pile
from digitpad.store.pile_file import FILE_NAME, HEADER, Header, lock_pile, read_summaries
from digitpad.store.pile_pages import path_key
from digitpad.store.records import DamagedError, Records


class PileInfo(NamedTuple):
    id: str
    name: str
    pages: int = 0
    checked: int = 0
    doubts: int = 0
    problem: str = ""  # why nothing more is known of it


class Piles:
    """Opening a damaged pile sets its file aside, recovers what it can and tells `notify`."""

    def __init__(self, notify: Callable[[str], object] = warnings.warn) -> None:
        self.folder = home() / "piles"
        self._notify = notify

    def all(self) -> list[PileInfo]:
        """The last used first."""
        return list(map(self._info, self.ids()))

    def last(self) -> Pile | None:
        return next(map(self.open, self.ids()), None)

    def open(self, id: str) -> Pile:
        folder = self._folder_of(id)
        lock = lock_pile(folder)
        try:
            try:
                pile = Pile(folder, lock)
            except DamagedError:
                aside = Records(folder / FILE_NAME).recover()
                pile = Pile(folder, lock)
                # Pages that were lost are read again, though what was typed on them is gone.
                pile.add_files(map(os.fsdecode, pile.inputs))
                self._notify(
                    tr(
                        "The file of the pile {name} was damaged; {pages:,} of its pages "
                        "could be recovered. The damaged file is kept as {path}",
                        name=pile.name,
                        pages=len(pile),
                        path=aside,
                    )
                )
        except BaseException:
            lock.release()
            raise
        with suppress(OSError):
            os.utime(folder)  # it is now the last used
        return pile

    def for_files(self, paths: Iterable[str | Path]) -> Pile:
        """The pile of just these files and folders, or a new one, with their new pages waiting."""
        inputs = tuple(map(path_key, paths))
        pile = self.open(self.id_for(map(os.fsdecode, inputs)) or self._create(inputs))
        try:
            pile.add_files(map(os.fsdecode, inputs))
        except DigitpadError:
            pile.close()
            raise
        return pile

    def id_for(self, paths: Iterable[str | Path]) -> str | None:
        """Of the pile of just these files and folders, if there is one."""
        inputs = set(map(path_key, paths))
        return next((id for id in self.ids() if inputs and set(self._inputs(id)) == inputs), None)

    def delete(self, id: str) -> None:
        """With its previews. The user's own pictures stay."""
        folder = self._folder_of(id)
        lock_pile(folder).release()
        with file_errors(tr("cannot delete {path}", path=folder)):
            patiently(lambda: shutil.rmtree(folder))

    def delete_all(self) -> list[str]:
        """Gives the cause for each pile that is left."""
        causes = []
        for id in self.ids():
            try:
                self.delete(id)
            except DigitpadError as error:
                causes.append(f"{self._info(id).name}: {error}")
        return causes

    def ids(self) -> list[str]:
        ids = [name for name in names_in(self.folder) if exists(self.folder / name / FILE_NAME)]
        with file_errors(self.folder):
            return sorted(ids, key=lambda id: -(self.folder / id).stat().st_mtime_ns)

    def _folder_of(self, id: str) -> Path:
        if id not in self.ids():
            raise DigitpadError(tr("there is no pile {id}", id=id))
        return self.folder / id

    def _info(self, id: str) -> PileInfo:
        try:
            header, pages = read_summaries(Records(self.folder / id / FILE_NAME))
        except DigitpadError as error:
            return PileInfo(id, id, problem=str(error))
        checked, doubts = (
            sum(getattr(p, n) for p in pages.values()) for n in ("checked", "doubts")
        )
        return PileInfo(id, header.name, len(pages), checked, doubts)

    def _inputs(self, id: str) -> tuple[bytes, ...]:
        """A pile that cannot be read is nobody's; the list of piles says what is wrong with it."""
        with suppress(DigitpadError):
            if record := Records(self.folder / id / FILE_NAME).get(HEADER):
                return Header.of(record.summary).inputs
        return ()

    def _create(self, inputs: tuple[bytes, ...]) -> str:
        names = [as_text(Path(os.fsdecode(path)).name) for path in inputs] or [
            tr("Pasted pictures")
        ]
        name, more = names[0], len(names) - 1
        if more:
            name = tr("{name} and {count:,} more", name=name, count=more)
        folder = self.folder / os.urandom(6).hex()
        with file_errors(tr("cannot write to {folder}", folder=self.folder)):
            folder.mkdir(0o700, parents=True)
        Records(folder / FILE_NAME).create({HEADER: Header(name, inputs).record()})
        return folder.name
