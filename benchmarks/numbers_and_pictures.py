"""Measure reading against its targets.

Accuracy, throughput and memory go through the `digitpad read` command, and latency through
`Recognizer`. Run it on an idle machine.
"""

import csv
import io
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from common import DIGITPAD, main, row
from digitpad import Recognizer
from digitpad.base.files import home
from digitpad.ink.inputs import open_files
from digitpad.ink.lone import lone_glyph
from digitpad.ink.numbers import is_several
from paper import KINDS, make_photo, real_digits

PAGES_PER_KIND = 30
FIRST_PAGE = 1_000_000 * len(KINDS)  # far from the seeds that `paper.py` gives for tuning


class Run(NamedTuple):
    results: list[dict[str, Any]]
    seconds: float  # from the first result to the last, which leaves out start-up
    megabytes: float  # the process's peak


def read(*arguments: object) -> Run:
    command = [*DIGITPAD, "read", "--json", *map(str, arguments)]
    with TemporaryFile() as output, subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output.write(process.stdout.readline())
        started = finished = time.perf_counter()
        while chunk := process.stdout.read1():
            output.write(chunk)
            finished = time.perf_counter()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)
        output.seek(0)
        keys = ("source", "text", "error")  # the rest would swell this process, and so the next
        results = [
            {key: line.get(key) for key in keys}
            | {"top": "".join(str(digit["digit"]) for digit in line.get("digits", ()))}
            for line in map(json.loads, output)
        ]
    return Run(results, finished - started, peak)


def share(right: Iterable[bool]) -> str:
    flags = list(right)
    return f"{sum(flags)}/{len(flags)} = {100 * sum(flags) / len(flags):.1f}%"


def digits_right(pairs: Iterable[tuple[str, str]]) -> str:
    """Each wrong, missing or invented digit counts as one error."""
    errors = total = 0
    for texts in pairs:
        label, text = ("".join(text.split()) for text in texts)
        changes = SequenceMatcher(None, label, text, autojunk=False).get_opcodes()
        errors += sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal")
        total += len(label)
    return f"{total - errors}/{total} = {100 * (1 - errors / total):.1f}%"


def median_seconds(work: Callable[[], object], repeats: int = 7) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def accuracy(data: Path) -> None:
    path = data / "ink" / "numbers.jsonl"
    labels = [json.loads(line)["label"] for line in path.read_text().splitlines()]
    pairs = list(zip(labels, read(path).results, strict=True))
    row("ink/numbers, text exact", share(r["text"] == label for label, r in pairs), "95%")
    row("ink/numbers, by top class", share(r["top"] == label for label, r in pairs))
    for name in ("canvas", "usps"):
        for option, key in (((), "text"), (("--single",), "top")):
            results = read(data / "images" / name, *option).results
            right = share(r[key] == Path(r["source"]).parent.name for r in results)
            has_target = bool(option) == (name == "usps")
            what = "--single, by top class" if option else "text exact"
            row(f"images/{name}, {what}", right, "98.5%" * has_target)

    texts = {Path(r["source"]).name: r["text"] or "" for r in read(data / "photos").results}
    whole, crops = [], []
    with (data / "photos" / "labels.csv").open(encoding="utf-8") as file:
        for entry in csv.DictReader(file):
            pair = entry["text"].replace("|", "\n"), texts[entry["file"]]
            (crops if "crop" in entry["kind"] else whole).append(pair)
    row("photos, whole pictures, digits", digits_right(whole), "98%")
    row("photos, whole pictures, text exact", share(a == b for a, b in whole), "13")
    row("photos, crops, text exact", share(a == b for a, b in crops), "90%")
    opened = (not result["error"] for result in read(data / "pngsuite").results)
    row("pngsuite, files that open", share(opened), "all")


def one_or_several(data: Path) -> None:
    """Which inputs are taken for one digit."""
    for name in ("numbers", "pendigits", "crohme", "unipen"):
        drawings = open_files([data / "ink" / f"{name}.jsonl"], print)
        flagged = share(is_several(drawing.strokes) for drawing in drawings)
        row(f"ink/{name}, clearly several digits", flagged, "most" if name == "numbers" else "few")
    score = Recognizer().score
    for name in ("images/canvas", "images/usps", "strings", "reported/pictures"):
        pages = open_files([data / name], lambda note: None)
        taken = share(lone_glyph(page, score) is not None for page in pages)
        row(f"{name}, taken for a lone digit", taken, "all" if "images" in name else "none")


def generated(data: Path) -> None:
    labels = []
    for seed in range(FIRST_PAGE, FIRST_PAGE + PAGES_PER_KIND * len(KINDS)):
        photo = make_photo(data, seed)
        (home() / f"{seed}.jpg").write_bytes(photo.jpeg)
        labels.append((photo.kind, photo.text))
    by_kind = defaultdict(list)
    for (kind, text), result in zip(labels, read(home()).results, strict=True):
        by_kind[kind].append((text, result["text"] or ""))
    for kind, pairs in by_kind.items():
        row(f"generated pages, {kind}, text exact", share(a == b for a, b in pairs))
    everything = [pair for pairs in by_kind.values() for pair in pairs]
    row("generated pages, all, text exact", share(a == b for a, b in everything))
    row("generated pages, all, characters", digits_right(everything))


def throughput(data: Path) -> None:
    def measure(name: str, target: str, *arguments: object) -> None:
        run = read(*arguments)
        found = f"{len(run.results) / run.seconds:,.0f}/s, {run.megabytes:.0f} MB"
        row(f"{len(run.results):,} {name}", found, target)

    def repeated_lines(name: str, count: int) -> Path:
        lines = (data / "ink" / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
        with (home() / "ink.jsonl").open("wb") as file:
            file.writelines(islice(cycle(lines), count))
        return home() / "ink.jsonl"

    def repeated_files(pattern: str, count: int) -> Path:
        folder = Path(mkdtemp(dir=home()))
        for index, file in enumerate(islice(cycle(sorted(data.glob(pattern))), count)):
            (folder / f"{index}{file.suffix}").symlink_to(file.resolve())
        return folder

    for count in (1_000, 10_000):
        measure("crops of scans", "300/s, flat memory", repeated_files("photos/*crop*", count))
    measure("16x16 pictures", "300/s", repeated_files("images/usps/*/*", 10_000))
    measure("canvas pictures, up to 680x590", "", repeated_files("images/canvas/*/*", 1_000))
    for count in (10_000, 100_000):
        measure("ink digits, --single", "3,000/s", repeated_lines("crohme", count), "--single")
    measure("ink digits", "3,000/s", repeated_lines("crohme", 100_000))
    measure("ink numbers, 2.6 digits each", "", repeated_lines("numbers", 20_000))


def latency(data: Path) -> None:
    recognizer, rng = Recognizer(), np.random.default_rng(0)
    for kind in ("plain", "squared", "desk"):
        page = Image.open(io.BytesIO(make_photo(data, KINDS.index(kind)).jpeg))
        pixels = np.asarray(page.resize((4032, 3024), Image.Resampling.BICUBIC), np.int16)
        noisy = (pixels + rng.integers(-6, 7, pixels.shape, np.int16)).clip(0, 255)
        path = home() / "photo.jpg"
        Image.fromarray(noisy.astype(np.uint8)).save(path, quality=90)
        seconds = median_seconds(lambda path=path: recognizer.read(path))
        row(f"a 12-megapixel JPEG, {kind} paper", f"{seconds:.3f} s", "0.3 s")

    strokes = []
    for place, digit in enumerate(real_digits(data)[:21]):
        points = np.concatenate(digit.strokes)
        scale = 100 / np.ptp(points, axis=0).max()
        strokes += [(s - points.min(axis=0)) * scale + (95 * place, 0) for s in digit.strokes]
    reader, moves = recognizer.number_reader(), []
    for done in range(len(strokes) - 4, len(strokes)):
        reader.read(strokes[:done])
        for end in range(1, len(strokes[done]) + 1):
            growing = [*strokes[:done], strokes[done][:end]]
            moves.append(1000 * median_seconds(lambda ink=growing: reader.read(ink), 1))
    found = f"{statistics.median(moves):.1f} ms, {max(moves):.1f} ms"
    row("a pen move with 20 digits, median and worst", found, "16 ms")


if __name__ == "__main__":
    # A child's peak memory counts its parent's, so the sections that read here come last.
    main([accuracy, throughput, generated, one_or_several, latency], needs_data=True)
