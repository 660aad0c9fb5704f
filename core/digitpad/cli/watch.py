"""Shows a run's events: results on stdout, and the rest on stderr, with a bar on a terminal."""

import sys
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from digitpad.base.progress import Note, Progress
from digitpad.cli.common import DONE, FAILED, printable
from digitpad.model.reports import EpochReport, LossReport
from digitpad.training.events import Event, Finished


class Watcher:
    def __init__(self, out: Path | None = None, *, reports: bool = True) -> None:
        self.out, self.reports = out, reports
        self.status = DONE

    def follow[Result](self, events: Generator[Event, None, Result]) -> Result:
        with (
            closing(events),
            tqdm(desc="Preparing", bar_format="{desc}", leave=False, disable=None) as bar,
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
                        bar.desc, bar.bar_format, bar.unit = "Training", None, " batches"
                        bar.reset(event.batches)
                    bar.update(event.batches_done - bar.n)

    def show(self, event: Event) -> None:
        match event:
            case LossReport() if self.reports:
                print(event, flush=True)
            case EpochReport() if self.reports:
                print(event, file=sys.stderr)
            case Note():
                print(printable(event.text), file=sys.stderr)
                if event.is_failure:
                    self.status = FAILED
            case Finished():
                role = "now the active one" if event.is_active else "too poor to be made active"
                kept = self.out or f"model {event.model_id}, {role}"
                print(printable(f"Saved as {kept}"), file=sys.stderr)
                print(event, flush=True)
