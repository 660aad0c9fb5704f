"""Opens piles and reads their pages, off the GUI thread."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note, Progress
from digitpad.ink.pictures import Page
from digitpad.paper.forms.form import Form
from digitpad.paper.sheets.sheet import Spot
from digitpad_gui.base.tasks import SerialQueue, Task, Tasks
from digitpad_gui.jobs.last_page import LastPage
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.sheets import Images, OpenSheets, image_of

if TYPE_CHECKING:  # the piles' code loads when it is first wanted, after the first paint
    from digitpad.paper.sheets.areas import Read
    from digitpad.store.pile import Pile
    from digitpad.store.piles import Piles

PAINTED_MS = 20  # by then a page is in view, and a worker no longer holds it up

type Change = Callable[[Pile, Read], Spot | Generator[Progress]]


class PileReader(QObject):
    """Pages stream in while the user checks. Work that replaces values holds the edits back."""

    progressed = Signal()
    listed = Signal(object)  # a PileInfo for each stored pile
    form_used = Signal()
    said = Signal(str)
    troubled = Signal(str)

    def __init__(
        self, sheets: OpenSheets, model: ModelInUse, last_page: LastPage, tasks: Tasks
    ) -> None:
        super().__init__()
        self._sheets, self._model, self._tasks = sheets, model, tasks
        self._last_page = last_page
        self._queue = SerialQueue(tasks)  # for opening and closing, which must keep their order
        self._held: Pile | None = None  # the queue's own view of which pile is open
        self._asked: object = None  # the last request to open one
        self._users: set[Task] = set()  # the tasks that work on the open pile
        self._reading: Task | None = None
        self._changing: Task | None = None
        self.is_opening = False
        self.progress = Progress(0, 0)
        sheets.shown_changed.connect(self._on_first_look)
        self._ahead_of: object = None  # the image that was in view when the next were last got
        sheets.sheet_changed.connect(lambda: QTimer.singleShot(PAINTED_MS, self, self._look_ahead))

    @cached_property
    def _piles(self) -> Piles:
        """For a worker."""
        from digitpad.store.piles import Piles

        return Piles(self.troubled.emit)

    @property
    def _read(self) -> Read:
        return partial(self._last_page.read, self._model.recognizer)

    @property
    def doing(self) -> str:
        """What the progress bar stands for, or "" when nothing is going on."""
        if self._changing:
            return tr("Reading again…")
        return tr("Reading…") if self._reading else tr("Opening…") if self.is_opening else ""

    @property
    def takes_pages(self) -> bool:
        """Whether a pile is in view, for a pasted picture to join."""
        return self._sheets.is_shown and self._sheets.pile is not None

    def open_files(self, paths: list[Path], form: Path | None = None) -> None:
        """A new pile is read as copies of `form`."""

        def work() -> Pile:
            pile = self._piles.for_files(paths)
            if form and not len(pile):
                with pile:
                    list(pile.use_form(Form.load(form), self._read))
                return self._piles.open(pile.id)  # so that Undo cannot take the form away
            return pile

        self._open(work)

    def open_picture(self, page: Callable[[], Page]) -> None:
        """A pasted picture as a pile of its own."""
        self._open(lambda: self._piles.for_files([]), then=partial(self.add_picture, page))

    def open_stored(self, id: str) -> None:
        self._open(lambda: self._piles.open(id))

    def put_away(self) -> None:
        self._open(lambda: None)

    def delete_stored(self, id: str) -> None:
        self._queue.put(lambda: self._piles.delete(id)).ended.connect(self._list)

    def count_stored(self, then: Callable[[int], object]) -> None:
        self._queue.put(lambda: len(self._piles.ids())).finished.connect(then)

    def delete_all(self) -> None:
        """The one that is open too."""

        def report(causes: list[str]) -> None:
            if causes:
                self.troubled.emit("\n".join([tr("These piles could not be deleted:"), *causes]))
            else:
                self.said.emit(tr("Your piles of pages are deleted."))

        self._open(lambda: None, show=False)
        deleting = self._queue.put(lambda: self._piles.delete_all())
        deleting.finished.connect(report)
        deleting.ended.connect(self._list)

    def close(self) -> None:
        """Once the window's tasks have ended."""
        if self._held:
            self._held.close()
        self._held = None

    def add_files(self, paths: list[Path]) -> None:
        if pile := self._sheets.pile:
            self.use(partial(pile.add_files, paths)).finished.connect(self.read_on)

    def add_picture(self, page: Callable[[], Page]) -> None:
        self.change(lambda pile, read: pile.add_picture(page(), read))

    def read_on(self) -> None:
        """Read the pages that are waiting, after a Stop or an exit too."""
        pile = self._sheets.pile
        if pile and pile.is_waiting and not self._reading:
            self.progress = Progress(0, 0)
            self._reading = task = self.use(partial(pile.read, self._read))
            task.yielded.connect(self._on_report)
            task.finished.connect(self._tell_of_failures)
            task.ended.connect(partial(self._on_read, task))
            self.progressed.emit()

    def stop(self) -> None:
        if task := self._changing or self._reading:
            task.stop()

    def change(self, change: Change) -> Task | None:
        """An edit that has to read something."""
        pile, sheets = self._sheets.pile, self._sheets
        if pile is None or self._changing:
            if pile:
                self.said.emit(tr("A page is still being read again. Try that once it is done."))
            return None
        sheets.set_busy(True)
        self.progress = Progress(0, 0)
        self._changing = task = self.use(partial(change, pile, self._read))
        task.yielded.connect(self._on_report)
        task.finished.connect(sheets.refresh)
        task.ended.connect(partial(self._on_changed, task))
        self.progressed.emit()
        return task

    def use_form(self, make: Callable[[Pile], Form | None]) -> None:
        if task := self.change(lambda pile, read: pile.use_form(make(pile), read)):
            task.finished.connect(self.form_used)

    def use(self, work: Callable[[], Any]) -> Task:
        """Work on the open pile, which is not closed before that has ended."""
        task = self._tasks.start(work)
        self._users.add(task)
        task.ended.connect(partial(self._users.discard, task))
        return task

    def _on_first_look(self, is_shown: bool) -> None:
        if is_shown and self._asked is None:
            self._open(lambda: self._piles.last())

    def _look_ahead(self) -> None:
        """Have the next page ready, and the next one with a doubt."""
        sheets = self._sheets
        pile, here, ready = sheets.pile, sheets.spot.page, sheets.images_ahead
        if pile is None or pile is not self._held or self._ahead_of is sheets.image:
            return
        self._ahead_of = sheets.image

        def work() -> Images:
            later = list(enumerate(pile.pages))[here + 1 :]
            doubted = [(page, info) for page, info in later if info.checked < info.doubts]
            with suppress(DigitpadError):  # it is reported if the user goes there
                coming = map(pile.sheet, {page for page, _ in later[:1] + doubted[:1]})
                return {(s.origin, s.rotation): image_of(pile, s, ready) for s in coming}
            return {}

        self.use(work).finished.connect(partial(setattr, sheets, "images_ahead"))

    def _open(
        self,
        work: Callable[[], Pile | None],
        then: Callable[[], None] | None = None,
        *,
        show: bool = True,
    ) -> None:
        self._asked, self.is_opening = work, True
        self._sheets.use(None)
        self._sheets.set_busy(False)
        if show:
            self._sheets.show()
        users, self._reading, self._changing = list(self._users), None, None
        for task in users:
            task.abandon()

        def swap() -> Pile | None:
            for task in users:
                task.wait()
            self.close()
            self._held = work()
            return self._held

        def on_opened(pile: Pile | None) -> None:
            if self._asked is work:
                self._sheets.use(pile)
                self.read_on()
                if then:
                    then()

        def on_ended() -> None:
            if self._asked is work:
                self.is_opening = False
                self.progressed.emit()
                if self._sheets.pile is None:
                    self._list()

        opening = self._queue.put(swap)
        opening.finished.connect(on_opened)
        opening.ended.connect(on_ended)
        self.progressed.emit()

    def _list(self) -> None:
        self._queue.put(lambda: self._piles.all()).finished.connect(self.listed)

    def _on_report(self, report: object) -> None:
        if isinstance(report, Note):
            self.said.emit(report.text)
        elif isinstance(report, Progress):
            self.progress = report
            self.progressed.emit()
        if not self._changing:
            self._sheets.refresh()

    def _tell_of_failures(self) -> None:
        failures = self._sheets.pile.failures if self._sheets.pile else ()
        if len(failures) == 1:
            self.troubled.emit(str(failures[0]))
        elif failures:
            self.troubled.emit(
                tr(
                    "{count:,} inputs could not be read. The list is under the pages.",
                    count=len(failures),
                )
            )

    def _on_read(self, task: Task) -> None:
        if task is self._reading:
            self._reading = None
            self._sheets.refresh()
            self.progressed.emit()

    def _on_changed(self, task: Task) -> None:
        if task is self._changing:
            self._changing = None
            self._sheets.set_busy(False)
            self.progressed.emit()
