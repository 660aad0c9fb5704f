"""Shows a run's events: results on stdout, and the rest on stderr, with a bar on a terminal."""

import sys
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from digitpad.base.language import tr
from digitpad.base.progress import Note, Progress
from digitpad.cli.common import DONE, FAILED, printable
from digitpad.model.reports import EpochReport, LossReport
from digitpad.training.events import Began, Event, Finished
from digitpad.training.ingredients import learned_from

if TYPE_CHECKING:
    from digitpad.training.preparing import Run


class Watcher:
    def __init__(self, out: Path | None = None, *, reports: bool = True) -> None:
        self.out, self.reports = out, reports
        self.status = DONE
        self.run: Run | None = None  # the last that began

    def follow[Result](self, events: Generator[Event, None, Result]) -> Result:
        with (
            closing(events),
            tqdm(desc=tr("Preparing"), bar_format="{desc}", leave=False, disable=None) as bar,
        ):
            while True:
                try:
                    event = next(events)
                except StopIteration as end:
                    return end.value
                if not isinstance(event, Progress):
                    with bar.external_write_mode():
                        self.show(event)
                elif event.batches and not bar.disable:
                    if bar.total != event.batches:
                        bar.desc, bar.bar_format = tr("Training"), None
                        bar.unit = " " + tr("batches")
                        bar.reset(event.batches)
                    bar.update(event.batches_done - bar.n)

    def show(self, event: Event) -> None:
        match event:
            case Began() if not event.run.card.parent:
                self.run = event.run
                print(learned_from(event.run.card), file=sys.stderr)
            case LossReport() if self.reports:
                print(event, flush=True)
            case EpochReport() if self.reports:
                print(event, file=sys.stderr)
            case Note():
                print(printable(event.text), file=sys.stderr)
                if event.is_failure:
                    self.status = FAILED
            case Finished():
                print(printable(self._saved(event)), file=sys.stderr)
                print(event, flush=True)

    def _saved(self, event: Finished) -> str:
        if self.out:
            return tr("Saved as {path}", path=self.out)
        if event.is_active:
            return tr("Saved as model {id}, now the active one", id=event.model_id)
        return tr("Saved as model {id}, too poor to be made active", id=event.model_id)
