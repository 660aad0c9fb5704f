"""What a pile stores, and the history by which each change to it is undone."""

import threading
import zlib
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct, msgpack

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.language import tr, tr_later
from digitpad.ink.failures import Failure
from digitpad.paper.forms.form import Form
from digitpad.paper.sheets.sheet import Origin, Sheet, Spot, Tally
from digitpad.store.records import DamagedError, Record, Records

RECOVERED = tr_later("Recovered pile")
FILE_NAME, PLACE_NAME = "pile.sqlite", "place.json"
HEADER, FORM = -1, -2  # keys; those of pages run from 0, in the pile's order
RECENT_SHEETS = 4  # the one in view, and those that may come next
UNDO_STEPS = 500
UNDO_BYTES = 10_000_000  # over a hundred steps on the densest pages


class Header(Struct, frozen=True, omit_defaults=True):
    name: str = RECOVERED
    inputs: tuple[bytes, ...] = ()  # the files and folders that it was opened with
    waiting: tuple[bytes, ...] = ()  # files and folders that are not yet read to their end
    failures: tuple[Failure, ...] = ()
    removed: tuple[tuple[bytes, int], ...] = ()  # the digests and numbers of pages taken out

    @classmethod
    def of(cls, summary: bytes) -> Header:
        return msgpack.decode(summary, type=cls)

    def record(self) -> Record:
        return Record(msgpack.encode(self), b"")


class PageInfo(Struct, frozen=True):
    name: str
    checked: int
    doubts: int
    notes: tuple[str, ...]
    origin: Origin


class _Step(NamedTuple):
    records: dict[int, Record | None]  # to write, in order to take the step
    spot: Spot

    @property
    def size(self) -> int:
        return sum(len(record.content) for record in self.records.values() if record)


def page_record(sheet: Sheet) -> Record:
    summary = PageInfo(sheet.name, *sheet.tally, sheet.notes, sheet.origin)
    return Record(msgpack.encode(summary), zlib.compress(msgpack.encode(sheet), 1))


def sheet_in(record: Record) -> Sheet:
    return msgpack.decode(zlib.decompress(record.content), type=Sheet)


def form_record(form: Form | None) -> Record | None:
    return Record(b"", msgpack.encode(form)) if form else None


def read_summaries(records: Records) -> tuple[Header, dict[int, PageInfo]]:
    summaries = records.summaries()
    header = Header.of(summaries[HEADER]) if HEADER in summaries else Header(tr(RECOVERED))
    return header, {k: msgpack.decode(s, type=PageInfo) for k, s in summaries.items() if k >= 0}


def lock_pile(folder: Path) -> FileLock:
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    with file_errors(tr("cannot open the pile in {folder}", folder=folder)):
        try:
            lock.acquire()
        except Timeout:
            raise DigitpadError(tr("that pile is open in another window")) from None
    return lock


class PileFile:
    """Only a summary of each page is in memory, and the few sheets that were last asked for."""

    def __init__(self, folder: Path, lock: FileLock) -> None:
        self.id, self._folder, self._file_lock = folder.name, folder, lock
        self._records, self._lock = Records(folder / FILE_NAME), threading.RLock()
        self._header, self._pages = read_summaries(self._records)
        self._next_key = max(self._pages, default=-1) + 1
        self._form = self._decoded_form(self._records.get(FORM))
        self._undo: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[_Step] = deque()
        self._recent: dict[int, Sheet] = {}
        self._place = Spot(0, 0, 0)
        with suppress(OSError, msgspec.DecodeError):
            self._place = msgspec.json.decode((folder / PLACE_NAME).read_bytes(), type=Spot)

    def __len__(self) -> int:
        return len(self._pages)

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._file_lock.release()

    @property
    def name(self) -> str:
        return self._header.name

    @property
    def inputs(self) -> tuple[bytes, ...]:
        return self._header.inputs

    @property
    def form(self) -> Form | None:
        return self._form

    @property
    def failures(self) -> list[Failure]:
        return list(self._header.failures)

    @property
    def pages(self) -> list[PageInfo]:
        return list(self._pages.values())

    @property
    def tally(self) -> Tally:
        pages = self.pages
        return Tally(sum(page.checked for page in pages), sum(page.doubts for page in pages))

    def sheet(self, page: int) -> Sheet:
        with self._lock:
            return self._sheet(self._key(page))

    @property
    def place(self) -> Spot:
        return self._nearest(self._place)

    def go_to(self, spot: Spot) -> None:
        """The place is kept apart, and never waits for the disk: losing it loses no work."""
        self._place = Spot(*spot)
        with suppress(OSError):
            draft = self._folder / f"{PLACE_NAME}.tmp"
            draft.write_bytes(msgspec.json.encode(self._place))
            draft.replace(self._folder / PLACE_NAME)

    def next_doubt(self, after: Spot | None = None, backwards: bool = False) -> Spot | None:
        """The nearest one that is unchecked, going round from the pile's end to its start."""
        with self._lock:
            pages = self.pages
            if after is None:
                after = Spot(len(pages), 0, 0) if backwards else Spot(-1, 0, 0)
            order = [i for i, page in enumerate(pages) if page.checked < page.doubts]
            sign = -1 if backwards else 1
            ahead = [page for page in order[::sign] if sign * page >= sign * after.page]
            for lap, candidates in enumerate((ahead, order[::sign])):
                for page in candidates:
                    spots = [
                        Spot(page, r, c) for r, c, v in self.sheet(page).values() if v.is_doubt
                    ]
                    for spot in spots[::sign]:
                        if lap or (spot < after if backwards else spot > after):
                            return spot
            return None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> Spot | None:
        return self._take_step(self._undo, self._redo)

    def redo(self) -> Spot | None:
        return self._take_step(self._redo, self._undo)

    def _take_step(self, steps: deque[_Step], opposite: deque[_Step]) -> Spot | None:
        with self._lock:
            if not steps:
                return None
            records, spot = steps[-1]
            opposite.append(_Step(self._swap(records), spot))
            steps.pop()
            return self._land(spot)

    def _commit(self, changes: Mapping[int, Record | None], spot: Spot) -> Spot:
        """Store an undoable change, and go to `spot`."""
        with self._lock:
            if (before := self._swap(changes)) != changes:
                self._undo.append(_Step(before, spot))
                self._redo.clear()
                excess = sum(step.size for step in self._undo) - UNDO_BYTES
                while excess > 0 and len(self._undo) > 1:
                    excess -= self._undo.popleft().size
            return self._land(spot)

    def _land(self, spot: Spot) -> Spot:
        """After a change. On a form that is at a value, where the user can type."""
        spot = self._nearest(spot)
        is_form = len(self) and self.sheet(spot.page).is_form
        self.go_to(spot._replace(column=1) if is_form else spot)
        return self._place

    def _swap(self, changes: Mapping[int, Record | None]) -> dict[int, Record | None]:
        """A page that is taken out is remembered, so that reading its folder again passes it by."""
        before = {key: self._records.get(key) for key in changes}
        removed = set(self._header.removed)
        for key, new in changes.items():
            if key >= 0 and not (new and before[key]) and (only := new or before[key]):
                origin = msgpack.decode(only.summary, type=PageInfo).origin
                (removed.discard if new else removed.add)((origin.digest, origin.page))
        header = msgspec.structs.replace(self._header, removed=tuple(sorted(removed)))
        self._store(changes, header)
        return before

    def _store(self, changes: Mapping[int, Record | None], header: Header) -> None:
        """Memory follows only once the disk has it."""
        with self._lock:
            if not self._file_lock.is_locked:
                raise DigitpadError(tr("the pile has been closed"))
            own = {HEADER: header.record()} if header != self._header else {}
            self._records.write({**changes, **own})
            pages = dict(self._pages)
            for key, record in changes.items():
                if key == FORM:
                    self._form = self._decoded_form(record)
                elif record:
                    pages[key] = msgpack.decode(record.summary, type=PageInfo)
                else:
                    pages.pop(key, None)
            self._header, self._pages = header, dict(sorted(pages.items()))
            self._recent = {k: sheet for k, sheet in self._recent.items() if k not in changes}

    def _key(self, page: int) -> int:
        keys = list(self._pages)
        if not 0 <= page < len(keys):
            raise DigitpadError(tr("the pile has no page {number}", number=page + 1))
        return keys[page]

    def _page(self, key: int) -> int:
        if key not in self._pages:
            raise DigitpadError(tr("that page has been removed"))
        return list(self._pages).index(key)

    def _sheet(self, key: int) -> Sheet:
        with self._lock:
            self._page(key)
            if not (sheet := self._recent.pop(key, None)):
                if not (record := self._records.get(key)):
                    raise DamagedError(self._records.path)
                sheet = sheet_in(record)
            self._recent = dict([*self._recent.items(), (key, sheet)][-RECENT_SHEETS:])
            return sheet

    def _nearest(self, spot: Spot) -> Spot:
        """The cell nearest to one that may be gone."""

        def within(index: int, count: int) -> int:
            return max(min(index, count - 1), 0)

        with self._lock:
            page = within(spot.page, len(self))
            rows = self.sheet(page).rows if len(self) else ()
            row = within(spot.row, len(rows))
            return Spot(page, row, within(spot.column, len(rows[row].cells) if rows else 0))

    @staticmethod
    def _decoded_form(record: Record | None) -> Form | None:
        return msgpack.decode(record.content, type=Form) if record else None
