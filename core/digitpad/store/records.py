"""A pile's file: numbered records in SQLite, each with a checksum so that damage shows."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from digitpad.base.errors import DigitpadError, NewerFormatError, file_errors
from digitpad.base.files import LOCK_WAIT_SECONDS, exists, write_atomically
from digitpad.base.language import tr
from digitpad.store.salvage import PAGE_BYTES, salvage_rows

FORMAT = 1
_TABLE = """CREATE TABLE records (
    key INTEGER NOT NULL UNIQUE,
    checksum INTEGER NOT NULL,
    summary BLOB NOT NULL,
    content BLOB NOT NULL
)"""
_PUT = (
    "INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE"
    " SET checksum = excluded.checksum, summary = excluded.summary, content = excluded.content"
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class DamagedError(DigitpadError):
    def __init__(self, path: Path) -> None:
        super().__init__(tr("{path} is damaged; open the pile again to recover it", path=path))


class Record(NamedTuple):
    summary: bytes  # small enough to keep in memory for every record
    content: bytes


class Records:
    """Each call is one transaction on a connection of its own, so any thread may make it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def create(self, records: Mapping[int, Record]) -> None:
        """Whole from its first moment, so that an empty file can only be a damaged one."""
        with closing(sqlite3.connect(":memory:")) as database:
            with database:
                database.execute(f"PRAGMA page_size = {PAGE_BYTES}")
                database.execute(_TABLE)
                database.execute(f"PRAGMA user_version = {FORMAT}")
                database.executemany(_PUT, (_row(*each) for each in records.items()))
            write_atomically(self.path, database.serialize())

    def summaries(self) -> dict[int, bytes]:
        """In the order of their keys. Every record is checked on the way."""
        with self._open() as database:
            if database.execute("PRAGMA integrity_check(1)").fetchone() != (b"ok",):
                raise DamagedError(self.path)
            rows = database.execute("SELECT * FROM records ORDER BY key")
            return {row[0]: self._checked(row).summary for row in rows}

    def get(self, key: int) -> Record | None:
        with self._open() as database:
            row = database.execute("SELECT * FROM records WHERE key = ?", [key]).fetchone()
        return row and self._checked(row)

    def write(self, changes: Mapping[int, Record | None]) -> None:
        """All or none of them. None removes a record."""
        with self._open() as database, database:
            database.execute("BEGIN IMMEDIATE")
            for key, record in changes.items():
                if record:
                    database.execute(_PUT, _row(key, record))
                else:
                    database.execute("DELETE FROM records WHERE key = ?", [key])

    def recover(self) -> Path:
        """Keep the records that are whole, and give the path where the damaged file now is."""
        with file_errors(self.path):
            content = self.path.read_bytes()
            names = (f"damaged{f'-{n}' if n > 1 else ''}.sqlite" for n in count(1))
            aside = next(path for name in names if not exists(path := self.path.with_name(name)))
        write_atomically(aside, content)
        self.create({row[0]: Record(*row[2:]) for row in salvage_rows(content) if _is_whole(row)})
        return aside

    def _checked(self, row: tuple[int, int, bytes, bytes]) -> Record:
        if not _is_whole(row):
            raise DamagedError(self.path)
        return Record(*row[2:])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode=rw"  # so that a lost file is not made anew
        try:
            with closing(sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, uri=True)) as database:
                database.text_factory = bytes
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise NewerFormatError(self.path, version)
                database.execute("PRAGMA secure_delete = ON")  # or old records might be salvaged
                yield database
        except (sqlite3.Error, UnicodeDecodeError) as error:
            # The code's low byte is its kind. An emptied file gives the plain "no such table".
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise DamagedError(self.path) from error
            raise DigitpadError(
                tr("cannot use the pile in {path}: {error}", path=self.path, error=error)
            ) from error


def _row(key: int, record: Record) -> tuple[int, int, bytes, bytes]:
    checksum = zlib.crc32(record.content, zlib.crc32(b"%d %s" % (key, record.summary)))
    return key, checksum, *record


def _is_whole(row: tuple[object, ...]) -> bool:
    match row:
        case int(key), _, bytes(summary), bytes(content):
            return _row(key, Record(summary, content)) == row
    return False
