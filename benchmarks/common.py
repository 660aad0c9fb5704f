"""What the benchmarks share: choosing sections, running commands and printing figures."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, NamedTuple

from digitpad.base.threads import share_cores_politely

DIGITPAD = (sys.executable, "-m", "digitpad")
# A child inherits its parent's peak in memory, so a small process starts it and takes the measures.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("", time.perf_counter() - started, peak, file=sys.stderr)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak in memory
    stdout: str


def main(sections: list[Callable[..., None]], *, needs_data: bool = False) -> None:
    """Run the sections that the command line names, or all, each with an empty library."""
    by_name = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    if needs_data:
        parser.add_argument("data", type=Path, help="the folder of real handwriting")
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name)
    options = parser.parse_args()
    share_cores_politely()
    print(f"{platform.platform()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in options.only:
        print(f"\n{(by_name[name].__doc__ or name).splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory() as home:
            os.environ["DIGITPAD_HOME"] = home
            by_name[name](*([options.data] if needs_data else []))


def row(measure: str, figure: str, target: str = "") -> None:
    print(f"  {measure:<52}{figure:<36}{target and f'target: {target}'}".rstrip(), flush=True)


def command(*words: object, environment: dict[str, str] | None = None) -> Run:
    """Run a program to its end. It must succeed."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)]
    done = subprocess.run(launcher, capture_output=True, text=True, env=environment)
    if done.returncode:
        raise SystemExit(f"{words} failed:\n{done.stderr}")
    seconds, kilobytes = map(float, done.stderr.split()[-2:])
    return Run(seconds, kilobytes / 1024, done.stdout)


def finish(events: Generator[Any, None, Any]) -> Any:
    """Run a generator of events to its end, and give what it returns."""
    while True:
        try:
            next(events)
        except StopIteration as end:
            return end.value
