"""The user's own labelled drawings: of the digits, and of each set of their own classes.

They are rows in SQLite, whose transactions keep them through a kill, a full disk or a second
window. A sample's ID is the hash of its ink, so adding one twice keeps one, and damage shows.
"""

import hashlib
import sqlite3
import warnings
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

import msgspec
import numpy as np

from digitpad.base.destinations import FileKind, write_file
from digitpad.base.errors import DigitpadError, NewerFormatError, file_errors
from digitpad.base.files import (
    LOCK_WAIT_SECONDS,
    exists,
    home,
    locked,
    names_in,
    patiently,
    write_atomically,
)
from digitpad.base.language import tr, tr_later
from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import INK_SUFFIX, Drawing, encode_ink_file, mentions_strokes
from digitpad.ink.strokes import Strokes, as_strokes
from digitpad.model.checksums import Checksums, pack, unpack
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.store.salvage import PAGE_BYTES, salvage_rows
from digitpad.store.set_folders import save_set, saved_sets, set_folder

FORMAT = 1
NO_STROKES = b"[]"
SET_ASIDE = "samples.damaged"  # how the name of a file that was set aside begins
_TABLE = """CREATE TABLE IF NOT EXISTS samples (
    id TEXT PRIMARY KEY,
    label INTEGER NOT NULL CHECK (label BETWEEN 0 AND {last}),
    frame BLOB NOT NULL,
    strokes BLOB NOT NULL
)"""
_ADD = (
    "INSERT INTO samples VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
    " SET label = excluded.label, frame = excluded.frame, strokes = excluded.strokes"
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


INK = FileKind(tr_later("an ink file"), INK_SUFFIX, mentions_strokes)


class _DamagedError(DigitpadError):
    """The file as a whole cannot be used."""


@dataclass(frozen=True, eq=False)
class Sample:
    label: int
    frame: Frames  # [28, 28]
    strokes_json: bytes = NO_STROKES  # left encoded: a gallery or a run needs only the frame

    @classmethod
    def of(cls, ink: Glyph, label: int) -> Sample:
        return cls(label, ink.frame, encode_strokes(ink.strokes))

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.frame.tobytes() + self.strokes_json).hexdigest()[:32]

    @property
    def strokes(self) -> Strokes:
        """Empty for a digit that was cut from a picture."""
        return as_strokes(msgspec.json.decode(self.strokes_json))


def encode_strokes(strokes: Strokes) -> bytes:
    return msgspec.json.encode([stroke.tolist() for stroke in strokes])


class SampleStore:
    """Each call is one transaction on a connection of its own, so any thread may make it.

    Whichever call finds the file damaged sets it aside, recovers what it can and tells `notify`.
    With `class_names` it holds that set's samples, and a label is a place among those names.
    """

    def __init__(
        self, notify: Callable[[str], object] = warnings.warn, class_names: Names = ()
    ) -> None:
        self.class_names, self.labels = class_names, class_names or DIGIT_NAMES
        self.path = (set_folder(class_names) if class_names else home()) / "samples.sqlite"
        self._forgotten = home() / "forgotten.checksums"
        self._notify = notify
        # A row's label is its place among the sorted names, whatever order a model has them in.
        self._label_of_row = [self.labels.index(name) for name in sorted(self.labels)]

    def of(self, class_names: Names) -> SampleStore:
        """The samples of these classes, or of the digits."""
        return SampleStore(self._notify, class_names)

    def every(self) -> list[SampleStore]:
        """The digits' store, then each set's."""
        return [self.of(names) for names in ((), *saved_sets(self._notify))]

    def all(self) -> list[Sample]:
        return self.read()[0]

    def read(self) -> tuple[list[Sample], int]:
        """The samples, oldest first, and how many rows are left out for not matching their ID."""
        rows = self._recovering(self._select) if exists(self.path) else []
        return [sample for sample in rows if sample], rows.count(None)

    def add(self, samples: Iterable[Sample]) -> None:
        """Keep the samples. One that is already kept takes the new label."""
        self._write(_ADD, self._rows(samples))

    def relabel(self, ids: Iterable[str], label: int) -> None:
        stored = self._stored(label)
        self._write("UPDATE samples SET label = ? WHERE id = ?", [(stored, i) for i in ids])

    def delete(self, ids: Iterable[str]) -> None:
        self._write("DELETE FROM samples WHERE id = ?", [(i,) for i in ids])

    def erase(self) -> int:
        """Leave no ink in any file, those set aside included. Gives how many samples there were."""
        erased = len(self.all())
        with locked(self.path.parent):
            if exists(self.path):
                # A new file, because an old one keeps deleted rows in its unused pages.
                write_atomically(self.path, self._new_file([]))
            for path in self._set_aside():
                patiently(path.unlink)
        return erased

    def forgotten(self) -> Checksums:
        """The checksums of erased frames that a model may still have learned from."""
        with file_errors(self._forgotten):
            return unpack(self._forgotten.read_bytes() if exists(self._forgotten) else b"")

    def set_forgotten(self, checksums: Checksums) -> None:
        with locked(home()):
            if len(checksums):
                write_atomically(self._forgotten, pack(checksums))
            else:
                self._forgotten.unlink(missing_ok=True)

    def damaged_since(self, path: Path) -> bool:
        """Whether samples may have been lost since the file at `path` was written."""
        with file_errors(path):
            return any(old.stat().st_mtime >= path.stat().st_mtime for old in self._set_aside())

    def export(self, path: Path) -> int:
        """Write every sample to an ink file, and say how many there were."""
        drawings = [
            Drawing("", strokes := s.strokes, self.labels[s.label], None if strokes else s.frame)
            for s in self.all()
        ]
        write_file(path, encode_ink_file(drawings), INK)
        return len(drawings)

    def _write(self, statement: str, rows: list[tuple[object, ...]]) -> None:
        def write(database: sqlite3.Connection) -> None:
            database.execute("PRAGMA secure_delete = ON")  # or deleted ink stays in the file
            with database:
                database.execute("BEGIN IMMEDIATE")
                database.executemany(statement, rows)

        if self.class_names:
            save_set(self.class_names)
        # The lock keeps a write from going into a file that is just being replaced.
        with locked(self.path.parent):
            if not exists(self.path):
                # Whole from its first moment, so that an empty file can only be a damaged one.
                write_atomically(self.path, self._new_file([]))
            self._use_or_recover(write)

    def _recovering[T](self, use: Callable[[sqlite3.Connection], T]) -> T:
        """Reading takes the lock only if it must, so that it works in a read-only folder."""
        try:
            return self._use(use)
        except _DamagedError:
            with locked(self.path.parent):
                return self._use_or_recover(use)

    def _use_or_recover[T](self, use: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return self._use(use)
        except _DamagedError:
            self._recover()
            return self._use(use)

    def _use[T](self, use: Callable[[sqlite3.Connection], T]) -> T:
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as database:
                database.text_factory = bytes  # a damaged ID need not be text
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise NewerFormatError(self.path, version)
                if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    raise DigitpadError(
                        tr("{path}: not a file of Digitpad samples", path=self.path)
                    )
                return use(database)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            # The code's low byte is its kind. An emptied file gives the plain "no such table".
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            kind = _DamagedError if code in _DAMAGE else DigitpadError
            raise kind(
                tr("cannot use the samples in {path}: {error}", path=self.path, error=error)
            ) from error

    def _recover(self) -> None:
        content = self.path.read_bytes()
        samples = [sample for row in salvage_rows(content) if (sample := self._checked(*row))]
        names = (f"{SET_ASIDE}{f'-{n}' if n > 1 else ''}.sqlite" for n in count(1))
        aside = next(path for name in names if not exists(path := self.path.with_name(name)))
        aside.touch(self.path.stat().st_mode)  # as private as the original
        write_atomically(aside, content)
        write_atomically(self.path, self._new_file(samples))
        self._notify(
            tr(
                "The file of your samples was damaged; {count:,} could be recovered. "
                "The damaged file is kept as {path}",
                count=len({s.id for s in samples}),
                path=aside,
            )
        )

    def _set_aside(self) -> list[Path]:
        folder = self.path.parent
        return [folder / name for name in names_in(folder) if name.startswith(SET_ASIDE)]

    def _stored(self, label: int) -> int:
        if label not in self._label_of_row:
            raise DigitpadError(tr("there is no class {label}", label=label))
        return self._label_of_row.index(label)

    def _rows(self, samples: Iterable[Sample]) -> list[tuple[object, ...]]:
        return [(s.id, self._stored(s.label), s.frame.tobytes(), s.strokes_json) for s in samples]

    def _new_file(self, samples: list[Sample]) -> bytes:
        with closing(sqlite3.connect(":memory:")) as database:
            with database:
                database.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                database.execute(_TABLE.format(last=len(self.labels) - 1))
                database.execute(f"PRAGMA user_version = {FORMAT}")
                database.executemany(_ADD, self._rows(samples))
            return database.serialize()

    def _select(self, database: sqlite3.Connection) -> list[Sample | None]:
        query = "SELECT id, label, frame, strokes FROM samples ORDER BY rowid"
        return [self._checked(*row) for row in database.execute(query)]

    def _checked(
        self, row_id: object, label: object, frame: object, strokes: object
    ) -> Sample | None:
        if not (isinstance(label, int) and isinstance(frame, bytes) and isinstance(strokes, bytes)):
            return None
        if len(frame) != SIZE * SIZE or not 0 <= label < len(self.labels):
            return None
        pixels = np.frombuffer(frame, np.uint8).reshape(SIZE, SIZE)
        sample = Sample(self._label_of_row[label], pixels, strokes)
        return sample if sample.id.encode() == row_id else None
