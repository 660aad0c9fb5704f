"""Reading the rows out of a damaged SQLite file of one table.

SQLite keeps rows on leaf pages, and finds those through other pages. So that the loss of a page
costs only the rows on it, each leaf is handed to SQLite as if it were a whole table.
"""

import sqlite3
from contextlib import closing, suppress
from typing import Any

PAGE_BYTES = 4096  # SQLite's default
TABLE_LEAF = 0x0D  # the first byte of such a page
# Places in the file's header.
PAGE_COUNT, FIRST_FREE_LIST = slice(28, 32), slice(32, 36)


def salvage_rows(content: bytes) -> list[tuple[Any, ...]]:
    """The rows of four columns that can be read, in their order. Text comes as bytes."""
    content += bytes(-len(content) % PAGE_BYTES)
    starts = range(0, len(content), PAGE_BYTES)
    pages = {number: content[at : at + PAGE_BYTES] for number, at in enumerate(starts, 1)}
    leaves = {number for number, page in pages.items() if number > 1 and page[0] == TABLE_LEAF}
    rows: dict[int, tuple[Any, ...]] = {}
    with closing(sqlite3.connect(":memory:", autocommit=True)) as database:
        database.text_factory = bytes
        database.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, False)
        database.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        database.execute("CREATE TABLE leaf (a, b, c, d)")
        first_page = bytearray(database.serialize()[:PAGE_BYTES])
        first_page[PAGE_COUNT] = bytes(4)  # SQLite then goes by the size
        database.deserialize(bytes(first_page) + content[PAGE_BYTES:])
        database.execute("PRAGMA cell_size_check = ON")
        for number in sorted(leaves - _free_pages(pages)):
            with suppress(sqlite3.Error):
                rows |= _rows_of_leaf(database, number)
    return [rows[rowid] for rowid in sorted(rows)]


def _rows_of_leaf(database: sqlite3.Connection, page: int) -> dict[int, tuple[Any, ...]]:
    database.execute("PRAGMA writable_schema = ON")
    database.execute("UPDATE sqlite_master SET rootpage = ?", [page])
    database.execute("PRAGMA writable_schema = RESET")
    rows = {}
    for (rowid,) in database.execute("SELECT rowid FROM leaf").fetchall():
        with suppress(sqlite3.Error):  # a long row goes on in other pages, which may be lost
            for row in database.execute("SELECT * FROM leaf WHERE rowid = ?", [rowid]):
                rows[rowid] = row
    return rows


def _free_pages(pages: dict[int, bytes]) -> set[int]:
    """These may still hold rows that were deleted, which must not come back.

    They are listed on a chain of pages, each with the next one's number, a count and the list.
    """
    free: set[int] = set()
    number = int.from_bytes(pages.get(1, b"")[FIRST_FREE_LIST])
    while number in pages and number not in free:
        page = pages[number]
        following, count, *listed = (
            int.from_bytes(page[at : at + 4]) for at in range(0, PAGE_BYTES, 4)
        )
        free |= {number, *listed[:count]}
        number = following
    return free
