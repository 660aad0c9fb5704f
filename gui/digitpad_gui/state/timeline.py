"""The moments of the last run, and which of them the views show."""

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.training.watching import Moment
from digitpad_gui.state.model import ShownModel

REPLAY_MS = 250  # for each moment, so that a whole run passes in about ten seconds


class Timeline(QObject):
    changed = Signal()

    def __init__(self, shown: ShownModel) -> None:
        super().__init__()
        self._shown = shown
        self.moments: list[Moment] = []  # in order; `timeline_steps` bounds their memory
        self._ends_in_use = False
        self._replay = QTimer(self, interval=REPLAY_MS)
        self._replay.timeout.connect(self._advance)

    @property
    def moment(self) -> Moment | None:
        """What the views show, unless that is the active model."""
        return self._shown.moment

    @property
    def place(self) -> int:
        """In `moments`: the one that is shown, or else the last."""
        moment = self.moment
        return self.moments.index(moment) if moment in self.moments else len(self.moments) - 1

    @property
    def is_replaying(self) -> bool:
        return self._replay.isActive()

    def follow(self, moment: Moment, *, show: bool = True) -> None:
        """Take a run's newest moment."""
        if moment.is_on_timeline:
            self.moments = [m for m in self.moments if m.batches_done < moment.batches_done]
            self.moments.append(moment)
        if show:
            self._show(moment)

    def leave(self, *, ends_in_use: bool = False) -> None:
        """Go back to the active model, which may be the very one that the run ended on."""
        self._replay.stop()
        self._ends_in_use = ends_in_use
        self._show(None)

    def clear(self) -> None:
        self.moments = []
        self.leave()

    def scrub(self, place: int) -> None:
        self._replay.stop()
        self._go_to(place)

    def toggle_replay(self) -> None:
        if self.is_replaying:
            self._replay.stop()
            self.changed.emit()
        elif len(self.moments) > 1:
            self._replay.start()
            self._go_to((self.place + 1) % len(self.moments))

    def _advance(self) -> None:
        self._go_to(self.place + 1)

    def _go_to(self, place: int) -> None:
        is_last = place == len(self.moments) - 1
        if is_last:
            self._replay.stop()
        self._show(None if is_last and self._ends_in_use else self.moments[place])

    def _show(self, moment: Moment | None) -> None:
        self._shown.show(moment)
        self.changed.emit()
