"""The user's own labelled digits.

They are rows in SQLite, whose transactions keep them through a kill, a full disk or a second
window. A sample's ID is the hash of its ink, so adding one twice keeps one, and damage shows.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from digitpad.base.errors import DigitpadError, NewerFormatError, file_errors
from digitpad.base.files import LOCK_WAIT_SECONDS, home, write_atomically
from digitpad.data.datasets import Examples
from digitpad.ink.framing import SIZE, Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Drawing, encode_ink_file
from digitpad.ink.strokes import Strokes, as_strokes

FORMAT = 1
_TABLE = """CREATE TABLE IF NOT EXISTS samples (
    id TEXT PRIMARY KEY,
    label INTEGER NOT NULL CHECK (label BETWEEN 0 AND 9),
    frame BLOB NOT NULL,
    strokes BLOB NOT NULL
)"""


@dataclass(frozen=True, eq=False)
class Sample:
    label: int
    frame: Frames  # [28, 28]
    strokes_json: bytes = b"[]"  # left encoded: a gallery or a run needs only the frame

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


def as_examples(samples: Iterable[Sample], name: str = "your samples") -> Examples:
    pairs = [(sample.frame, sample.label) for sample in samples]
    frames = np.array([frame for frame, _ in pairs], np.uint8).reshape(-1, SIZE, SIZE)
    return Examples(frames, np.array([label for _, label in pairs], np.int64), name)


class SampleStore:
    """Each call is one transaction on a connection of its own, so any thread may make it."""

    def __init__(self) -> None:
        self.path = home() / "samples.sqlite"

    def all(self) -> list[Sample]:
        return self.read()[0]

    def read(self) -> tuple[list[Sample], int]:
        """The samples, oldest first, and how many rows are left out for not matching their ID."""
        rows = self._rows()
        return [sample for sample in rows if sample], rows.count(None)

    def add(self, samples: Iterable[Sample]) -> None:
        """Keep the samples. One that is already kept takes the new label."""
        rows = [(s.id, s.label, s.frame.tobytes(), s.strokes_json) for s in samples]
        self._write(
            "INSERT INTO samples VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET label = excluded.label, frame = excluded.frame, strokes = excluded.strokes",
            rows,
        )

    def relabel(self, ids: Iterable[str], label: int) -> None:
        self._write("UPDATE samples SET label = ? WHERE id = ?", [(label, i) for i in ids])

    def delete(self, ids: Iterable[str]) -> None:
        self._write("DELETE FROM samples WHERE id = ?", [(i,) for i in ids])

    def export(self, path: Path) -> int:
        """Write every sample to an ink file, and say how many there were."""
        drawings = [
            Drawing(
                "", strokes := sample.strokes, str(sample.label), None if strokes else sample.frame
            )
            for sample in self.all()
        ]
        write_atomically(path, encode_ink_file(drawings))
        return len(drawings)

    def _rows(self) -> list[Sample | None]:
        with file_errors(self.path):
            if not self.path.exists():
                return []
        with self._connect() as (database, version):
            query = "SELECT id, label, frame, strokes FROM samples ORDER BY rowid"
            return [_checked(*row) for row in database.execute(query)] if version else []

    def _write(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with file_errors(f"cannot write to {self.path.parent}"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connect() as (database, _), database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(_TABLE)
            database.execute(f"PRAGMA user_version = {FORMAT}")
            database.executemany(statement, rows)

    @contextmanager
    def _connect(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise NewerFormatError(self.path, version)
                if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    # Another window may have made the table since the version was read.
                    (version,) = database.execute("PRAGMA user_version").fetchone()
                    if not version:
                        raise DigitpadError(f"{self.path}: not a file of Digitpad samples")
                yield database, version
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise DigitpadError(f"cannot use the samples in {self.path}: {error}") from error


def _checked(stored_id: object, label: object, frame: object, strokes: object) -> Sample | None:
    if not (isinstance(label, int) and isinstance(frame, bytes) and isinstance(strokes, bytes)):
        return None
    if len(frame) != SIZE * SIZE or not 0 <= label <= 9:
        return None
    sample = Sample(label, np.frombuffer(frame, np.uint8).reshape(SIZE, SIZE), strokes)
    return sample if sample.id == stored_id else None
