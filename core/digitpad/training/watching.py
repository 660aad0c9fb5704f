"""Watching a run: pausing it, stepping it, and copying its model as it learns.

A run only moves when it is asked for its next event, so none of this can change what it learns.
"""

import math
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from digitpad.base.progress import Progress
from digitpad.model import forward
from digitpad.model.modelfile import Model
from digitpad.model.recipe import Recipe
from digitpad.training.events import Began, Event

if TYPE_CHECKING:  # it imports torch, which only the run's own thread needs
    from digitpad.training.preparing import Run

LOOK_SECONDS = 0.3  # between copies of a model that learns at full speed
SLOW_SECONDS = 0.125  # between batches in slow motion
BREATH_SECONDS = 0.1  # a paused run still yields this often, so that it can be stopped
TIMELINE_BYTES, MOST_MOMENTS = 100_000_000, 40
CROWDING = 3  # a timeline's moments are spaced by this power, since learning is fastest at first
LARGEST_LOGIT = 1e6  # past this a model has exploded, and its sums may overflow


@dataclass(frozen=True, eq=False)
class Moment:
    """The model as it was after so many batches."""

    batches_done: int
    model: Model
    is_on_timeline: bool = False


@dataclass(frozen=True)
class Paused:
    """The run has come to rest."""

    progress: Progress


type Sight = Event | Moment | Paused


def timeline_steps(recipe: Recipe, batches: int) -> set[int]:
    """After which batches to keep the model. With the last one, they fit `TIMELINE_BYTES`."""
    count = min(max(TIMELINE_BYTES // (4 * recipe.weight_count) - 1, 1), MOST_MOMENTS)
    steps = (max(place, round(batches * (place / count) ** CROWDING)) for place in range(count))
    return {step for step in steps if step < batches}


class Watch:
    """One thread drives `follow`, and any other may call the rest."""

    def __init__(self, *, paused: bool = False) -> None:
        self.run: Run | None = None  # for whoever keeps its model, once `follow` has ended
        self.last: Moment | None = None  # likewise: where the run ended, unless it exploded
        self._orders = threading.Condition()
        self._done, self._per_epoch = 0, 1
        self._until: float = 0 if paused else math.inf  # batches, after which the run rests
        self._is_slow = False

    def pause(self) -> None:
        self._order(0)

    def resume(self, *, slowly: bool = False) -> None:
        self._order(math.inf, is_slow=slowly)

    def step(self) -> None:
        """One more batch, also where the last step is not yet done."""
        with self._orders:
            self._order(self._resting_place() + 1)

    def step_epoch(self) -> None:
        """On to the end of an epoch."""
        with self._orders:
            self._order((self._resting_place() // self._per_epoch + 1) * self._per_epoch)

    def follow(self, events: Generator[Event]) -> Generator[Sight]:
        """The run's events, at the pace that is ordered, with its moments among them."""
        self.run = self.last = None
        kept: set[int] = set()
        next_look = 0.0
        try:
            with closing(events):
                for event in events:
                    if isinstance(event, Began):
                        self.run, history = event.run, event.run.history
                        self._per_epoch = history.per_epoch
                        kept = timeline_steps(history.recipe, history.total)
                    yield event
                    if not (self.run and isinstance(event, Progress)):
                        continue
                    done = self._done = event.batches_done
                    if done == event.batches:
                        continue
                    is_held = self._is_slow or done >= self._until
                    if is_held or done in kept or time.monotonic() >= next_look:
                        next_look = time.monotonic() + LOOK_SECONDS
                        if moment := _moment(self.run, done in kept):
                            yield moment
                    if is_held:
                        yield from self._hold(self.run, event)
        finally:
            self.last = _moment(self.run, is_on_timeline=True) if self.run else None

    def _hold(self, run: Run, progress: Progress) -> Iterator[Sight]:
        """There is time to spare here, so the curves get a point for this very batch."""
        history, since = run.history, time.perf_counter()
        try:
            if not (history.points and history.points[-1].batches_done == history.done):
                yield history.gauge.point(history.done, history.seconds)
            with self._orders:
                left = since + SLOW_SECONDS - time.perf_counter()
                self._orders.wait_for(lambda: not self._is_slow, left)
            if self._done >= self._until:
                yield Paused(progress)
            while not self._may_go_on():
                yield progress
        finally:
            history.leave_out(time.perf_counter() - since)

    def _may_go_on(self) -> bool:
        with self._orders:
            return self._orders.wait_for(lambda: self._done < self._until, BREATH_SECONDS)

    def _resting_place(self) -> int:
        return self._done if self._until == math.inf else max(int(self._until), self._done)

    def _order(self, until: float, *, is_slow: bool = False) -> None:
        with self._orders:
            self._until, self._is_slow = until, is_slow
            self._orders.notify()


def _moment(run: Run, is_on_timeline: bool) -> Moment | None:
    # It is not calibrated yet, so its flat bars mean doubt, and not that the ink is no digit.
    model = run.model().with_card(recipe=replace(run.card.recipe, non_digits=0))
    with np.errstate(all="ignore"):
        logits = forward.logits(model, run.history.gauge.train.frames[:1])
    is_sound = bool((np.abs(logits) < LARGEST_LOGIT).all())
    return Moment(run.history.done, model, is_on_timeline) if is_sound else None
