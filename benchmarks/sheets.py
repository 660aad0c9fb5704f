"""From paper to a checked spreadsheet: python benchmarks/sheets.py DATA [--only SECTION...]"""

import csv
import resource
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
from numpy.random import Generator

import mark_sheets
from common import finish, main, row
from digitpad import Recognizer
from digitpad.ink.pictures import open_pages
from digitpad.ink.strokes import bounding_box
from digitpad.paper.sheets.sheet import LOOSE, Spot
from digitpad.store.pile import Pile
from digitpad.store.piles import Piles
from paper import _lines, real_digits

COPIES, PAGES = 30, 500
type Cells = dict[tuple[int, int], str]


def _plain(text: str) -> str:
    """A comma and a point count as one sign, as the labels do not always tell them apart."""
    return text.replace(",", ".")


def _best_fit(wanted: Cells, tables: list[Cells]) -> tuple[int, tuple[int, int], int]:
    """Which table, shifted by how much, has most cells right, and how many those are.

    Labels count a table's headings in several ways, so the table may be shifted as a whole.
    """
    fits = Counter(
        (index, (at[0] - place[0], at[1] - place[1]))
        for index, table in enumerate(tables)
        for place, text in wanted.items()
        for at, other in table.items()
        if _plain(other) == _plain(text)
    )
    (index, shift), right = fits.most_common(1)[0] if fits else ((-1, (0, 0)), 0)
    return index, shift, right


def _exported_tables(pile: Pile) -> list[Cells]:
    """As a spreadsheet shows them, from the workbook itself."""
    with tempfile.TemporaryDirectory() as folder:
        pile.export(path := Path(folder, "out.xlsx"))
        lines = list(openpyxl.load_workbook(path)["Tables"].iter_rows())
    tables: list[Cells] = [{}]
    for y, line in enumerate(lines):
        if str(line[0].value).startswith(Path(pile.sheet(0).file).name):
            tables.append({})
        for x, cell in enumerate(line):
            if isinstance(cell.value, str):
                tables[-1][y, x] = cell.value
            elif cell.value is not None:
                tables[-1][y, x] = f"{cell.value:.{len(cell.number_format.partition('.')[2])}f}"
    return tables


def _check(pile: Pile, wanted: Cells) -> int:
    """Visit only the doubts, and count the keys: Enter accepts, and a value is typed before it."""
    tables: dict[tuple[int, int], Cells] = {}
    for page in range(len(pile)):
        sheet = pile.sheet(page)
        for y, x, value in sheet.values():
            if sheet.rows[y].table != LOOSE:
                tables.setdefault((page, sheet.rows[y].table), {})[y, x] = value.text
    index, (down, across), _ = _best_fit(wanted, list(tables.values()))
    page, cells = (list(tables)[index][0], list(tables.values())[index]) if index >= 0 else (-1, {})
    keys, spot = 0, None
    while spot := pile.next_doubt(spot):
        is_labelled = spot.page == page and spot[1:] in cells
        truth = wanted.get((spot.row - down, spot.column - across)) if is_labelled else None
        if truth is None or _plain(truth) == _plain(cells[spot[1:]]):
            pile.accept(spot)  # one key, whether that is Enter or, for a false number, Delete
        else:
            pile.type(spot, truth)
            keys += len(truth)
        keys += 1
    return keys


def tables(data: Path) -> None:
    """Real tables, as read and after a perfect checker has visited only the doubts"""
    read, totals = Recognizer("built-in").read, Counter[str]()
    for labels in sorted((data / "paper").glob("*.cells.csv")):
        with labels.open(encoding="utf-8") as file:
            lines = enumerate(csv.reader(file))
            wanted = {(y, x): text for y, line in lines for x, text in enumerate(line) if text}
        [picture] = set(labels.parent.glob(labels.name.replace("cells.csv", "*"))) - {labels}
        with Piles().for_files([picture]) as pile:
            finish(pile.read(read))
            totals.update(tables=1, cells=len(wanted), doubts=pile.tally.left)
            totals["read"] += _best_fit(wanted, _exported_tables(pile))[2]
            totals["keys"] += _check(pile, wanted)
            totals["checked"] += _best_fit(wanted, _exported_tables(pile))[2]
            totals["typing"] += sum(len(text) + 1 for text in wanted.values())
    cells, keys, typing = totals["cells"], totals["keys"], totals["typing"]
    row("tables, filled cells and doubts", f"{totals['tables']}, {cells}, {totals['doubts']}")
    row("right and in place, unchecked", f"{totals['read'] / cells:.1%}", "80%")
    row("after checking the doubts", f"{totals['checked'] / cells:.1%}", "98%")
    row("keys, against typing every cell", f"{keys} of {typing}, {keys / typing:.0%}", "under 50%")


def _real_hand(data: Path) -> mark_sheets.Hand:
    digits: dict[int, list] = {}
    for drawing in real_digits(data):
        _, _, width, height = bounding_box(drawing.strokes)
        if width < 1.1 * height:  # wider ones were written small, as in exponents
            digits.setdefault(int(drawing.label), []).append(drawing.strokes)

    def write(rng: Generator, digit: int, height: int) -> mark_sheets.Shades:
        strokes = digits[digit][rng.integers(len(digits[digit]))]
        left, top, width, tall = bounding_box(strokes)
        strokes = [(stroke - (left, top)) * height / tall + 3 for stroke in strokes]
        return _lines((height + 6, int(width * height / tall) + 7), strokes, rng.uniform(2.5, 4))

    return write


def forms(data: Path, seed: int = 0) -> None:
    """Thirty copies of a mark sheet, filled with real ink and photographed askew"""
    rng, hand, recognizer = np.random.default_rng(seed), _real_hand(data), Recognizer("built-in")
    form = mark_sheets.form_from(mark_sheets.filled_copy(rng, hand), recognizer)
    counts, truths = Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(COPIES):
            copy = mark_sheets.filled_copy(rng, hand)
            photo = mark_sheets.photographed(rng, copy.paper, turn=rng.integers(4) * (number % 2))
            Path(folder, f"{number}.jpg").write_bytes(photo)
            truths.append(copy.texts)
        started = time.perf_counter()
        sheets = list(recognizer.read_sheets(folder, form=form))
        seconds = time.perf_counter() - started
    for sheet, truth in zip(sheets, truths, strict=True):
        counts["aligned"] += sheet.is_form
        for name, value in (line.cells for line in sheet.rows if sheet.is_form):
            is_right = value.text == truth[name.text]
            counts.update(right=is_right, doubts=value.is_doubt)
            counts["silent"] += not (is_right or value.is_doubt)
    fields = COPIES * len(form.fields)
    row("pages aligned", f"{counts['aligned']} of {COPIES}, {seconds / COPIES:.2f} s each")
    row(
        "fields right, unchecked",
        f"{counts['right']} of {fields}, {counts['right'] / fields:.1%}",
        "97%",
    )
    row(
        "doubts, and wrong fields that are not among them",
        f"{counts['doubts']}, {counts['silent']}",
    )


def _timed(step: Callable[[], object], times: list[float]) -> None:
    started = time.perf_counter()
    step()
    times.append(1000 * (time.perf_counter() - started))


def _megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def pile(data: Path) -> None:
    """A pile of 500 photos of a full table. It is read once, and that reading stands for each"""
    photo = next((data / "paper").glob("table-14.[jp]*"))
    reading = Recognizer("built-in").read(next(open_pages(photo)))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(PAGES):  # bytes after its end make each a different file
            Path(folder, f"{number}{photo.suffix}").write_bytes(photo.read_bytes() + b"%d" % number)
        with Piles().for_files([folder]) as stored:
            finish(stored.read(lambda page: reading))
    started = time.perf_counter()
    with Piles().open(stored.id) as opened:
        row("opening it", f"{1000 * (time.perf_counter() - started):.0f} ms")

        def next_page(page: int) -> None:
            opened.go_to(Spot(page, 0, 0))
            opened.sheet(page), opened.picture(page), opened.picture_problem(page)

        last = opened.next_doubt(backwards=True)

        def next_doubt(page: int) -> None:
            """Accept a page's last doubt, so that the next is always on another page."""
            opened.go_to(spot := opened.next_doubt(opened.accept(last._replace(page=page))))
            opened.crop(spot), opened.tally

        memory = []
        for name, step in ("next page", next_page), ("accept, store and next doubt", next_doubt):
            times: list[float] = []
            for page in range(PAGES - 1):
                _timed(partial(step, page), times)
                memory += [_megabytes()] * (page in (20, PAGES - 2))
            median, slow = statistics.median(times), np.percentile(times, 95)
            row(f"{name}: median, 95%", f"{median:.0f} ms, {slow:.0f} ms", "50 ms")
        row(
            "memory early and late in each walk",
            ", ".join(f"{m:.0f}" for m in memory) + " MB",
            "flat",
        )


if __name__ == "__main__":
    main([tables, forms, pile], needs_data=True)
