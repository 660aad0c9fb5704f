"""Time the real window: python benchmarks/window.py [--only SECTION ...].

It needs a display; `xvfb-run -s "-screen 0 1280x720x24"` gives one.
"""

import io
import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QCoreApplication

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from PySide6.QtWidgets import QApplication

import driver
from common import command, main, row
from digitpad.data.datasets import mnist_test_set
from digitpad.model.modelfile import save_model
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.ink import Mode
from handwriting import DIGITS, placed
from known_pages import draw_page, reading_of, store_pile
from latency import fresh_window, longest_freeze
from papers import photographed

MOVE_SECONDS = 0.008  # a mouse reports 125 times a second
PILE_PAGES = 500
EXPLAIN_PAGES = ("Input", "Weights", "Layers", "Softmax", "Losses", "Evidence")


def time_moves(name: str, target: int, window: Window, drawings: list, wipe: Callable) -> None:
    """From when each move is due until the bars are painted, with any wait for other work."""
    driver.pause(0.3)
    bars, delays = window.pad_panel.probabilities.bars, []
    for strokes in drawings:
        due, shown = time.perf_counter(), bars.probabilities
        for _ in driver.pen_moves(driver.pad_of(window), strokes):
            QCoreApplication.processEvents()  # reads the ink
            QCoreApplication.sendPostedEvents()  # paints, and sends the picture to the display
            if bars.probabilities is not shown:  # a move inside a digit's box may be a click
                delays.append(1000 * (time.perf_counter() - due))
            due = time.perf_counter() + MOVE_SECONDS
            driver.pause(MOVE_SECONDS)
            due, shown = min(due, time.perf_counter()), bars.probabilities
        wipe(strokes)
        driver.pause(0.02)
    middle, tail = np.percentile(delays, [50, 99])
    row(name, f"median {middle:.1f} ms, p99 {tail:.1f} ms", f"p99 under {target} ms")


def time_digits(name: str, target: int, window: Window, rounds: int = 2) -> None:
    drawings = [driver.dense(strokes) for strokes in DIGITS.values()] * rounds
    time_moves(name, target, window, drawings, lambda _: window.ink.clear())


def time_freeze(name: str, window: Window, action: Callable[[], object]) -> None:
    longest, _ = longest_freeze(window, lambda: (action(), driver.pause(0.2)))
    row(name, f"{longest:.0f} ms", "under 100 ms")


def train(window: Window) -> float:
    started = time.perf_counter()
    driver.click(window.model_bar.train)
    while window.trainer.is_training:
        driver.pause(0.05)
    assert window.trainer.kept, window.trainer.failure
    return time.perf_counter() - started


def launch() -> None:
    """Launch, as the median of five"""
    runs = []
    for _ in range(5):
        started = time.time()
        times = json.loads(
            command(sys.executable, Path(__file__).with_name("window_launch.py")).stdout
        )
        assert not times["has_torch"]
        runs.append((times["painted"] - started, times["answered"] - times["painted"]))
    painted, answered = map(median, zip(*runs, strict=True))
    row("window painted", f"{painted:.2f} s", "under 0.5 s")
    row("first answer, after the first paint", f"{answered:.3f} s", "under 0.1 s")


def first_train() -> None:
    """The first press of Train, which loads torch"""
    assert "torch" not in sys.modules, "this section must come before any other that trains"
    with fresh_window() as window:

        def start() -> None:
            driver.click(window.model_bar.train)
            driver.wait_until(lambda: window.trainer.progress.batches_done)
            window.trainer.stop()

        longest, total = longest_freeze(window, start)
        row("the longest freeze", f"{longest:.0f} ms", "under 100 ms")
        row("until the first batch", f"{total / 1000:.1f} s")


def pen() -> None:
    """Pen move to painted bars"""
    with fresh_window() as window:
        time_digits("one digit", 4, window)
        window.ink.set_mode(Mode.NUMBER)
        places = [(22 * (index % 10) - 15, 50 * (index // 10)) for index in range(20)]
        number = [
            driver.dense(placed(DIGITS[i % 10], *at, 0.27), 1.5) for i, at in enumerate(places)
        ]
        driver.pause(0.1)
        driver.draw(window, [stroke for digit in number[:-1] for stroke in digit])
        last = [
            driver.dense(placed(strokes, *places[-1], 0.27), 1.5) for strokes in DIGITS.values()
        ]

        def take_back(strokes: list) -> None:
            for _ in strokes:
                window.ink.undo()

        time_moves("the 20th digit of a number", 16, window, last * 2, take_back)


def explain() -> None:
    """Pen move to painted bars, with Explain open"""
    with fresh_window() as window:
        for page in EXPLAIN_PAGES:
            driver.open_tab(window, "Explain").views.open(page)
            driver.pause(0.1)
            time_digits(page, 16, window, rounds=1)


def training() -> None:
    """Drawing during a run, and Stop"""
    with fresh_window() as window:
        for preset in "standard", "classic":
            driver.set_recipe(window, preset, epochs=100)
            driver.click(window.model_bar.train)
            time_digits(f"pen move during {preset}", 16, window, rounds=3)
            window.trainer.stop()
            driver.idle(window)
            waits = []
            for delay in np.geomspace(0.02, 4, 12):
                driver.click(window.model_bar.train)
                driver.pause(delay)
                asked = time.perf_counter()
                driver.click(window.model_bar.train)
                driver.wait_until(lambda: not window.trainer.is_training)
                waits.append(time.perf_counter() - asked)
            row(f"Stop during {preset}, worst of 12", f"{max(waits):.3f} s", "under 0.2 s")


def freezes() -> None:
    """The longest freeze, with 100 models and 5,000 samples"""
    library, digits = Library(), mnist_test_set().take(slice(5000))
    library.folder.mkdir()
    model = library.load("built-in")
    for number in range(1, 101):
        named = replace(model, card=replace(model.card, name=f"model {number}"))
        save_model(named, library.folder / f"{number}.safetensors")
    SampleStore().add(map(Sample, digits.labels.tolist(), digits.frames, strict=False))
    with fresh_window() as window:

        def freeze(name: str, action: Callable[[], object]) -> None:
            time_freeze(name, window, action)

        driver.draw(window, DIGITS[4])
        for title in list(Tab)[1:]:
            freeze(f"first opening {title}", partial(window.show_tab, title))
        freeze(
            "showing the samples",
            lambda: driver.open_tab(window, Tab.HANDWRITING).views.open("Samples"),
        )
        for page in EXPLAIN_PAGES:
            freeze(
                f"Explain: {page}",
                lambda page=page: driver.open_tab(window, "Explain").views.open(page),
            )
        freeze("choosing a model", lambda: window.library.choose("50"))
        freeze("the list of models", window.model_bar.picker.showPopup)
        window.model_bar.picker.hidePopup()
        freeze("the table of models", window.model_menu.all_models.trigger)
        QApplication.activeModalWidget().close()
        freeze("a correction", window.pad_panel.correction.digits[9].click)
        freeze("the dark theme", lambda: window.set_theme("dark"))
        for title in Tab:
            driver.open_tab(window, title)
            freeze(f"resizing, on {title}", lambda: resize(window))
        window.show_tab("Training")
        for mode in Mode.DIGIT, Mode.NUMBER:
            window.ink.set_mode(mode)
            freeze(f"a 20,000-point scribble: {mode.value}", lambda: scribble(window))
            freeze("  resizing it", lambda: resize(window))
            window.ink.clear()
        for rows, per_row in (1, 6), (25, 40):
            path = photo(library.folder.parent / "photo.jpg", rows, per_row)
            name = f"a 12-megapixel photo of {rows * per_row:,} digits"
            freeze(name, lambda path=path: window.opener.open_paths([path]))
            assert window.sheets.sheet if rows > 1 else window.reading.current.digits
            freeze("  resizing it", lambda: resize(window))
        freeze("  the same in Picture mode", window.view_menu.modes[Mode.PICTURE].trigger)
        freeze("  resizing it", lambda: resize(window))


def sheets() -> None:
    """Checking a pile of 500 A4 pages, each a table of 100 numbers of which 4 are in doubt"""
    rows = [[f"{37 * r + 11 * c}" + "?" * (r % 5 == 2 == c) for c in range(5)] for r in range(20)]
    folder = Library().folder.parent / "pile"
    folder.mkdir(parents=True)
    jpeg = io.BytesIO()
    photographed(draw_page(rows, (1654, 2339))).save(jpeg, "JPEG")
    for number in range(PILE_PAGES):  # each differs, so that no preview is shared
        (folder / f"{number}.jpg").write_bytes(jpeg.getvalue() + str(number).encode())
    store_pile(folder, lambda _: reading_of(rows))

    def time_key(name: str, keys: str, times: int, rest: float = 0.1) -> None:
        """From the key until all is painted. The user rests for some seconds before the next."""
        delays = []
        for _ in range(times):
            before, started = window.sheets.spot, time.perf_counter()
            driver.press(window, keys)
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents()
            delays.append(1000 * (time.perf_counter() - started))
            assert window.sheets.spot != before
            driver.pause(rest)
        middle, tail = np.percentile(delays, [50, 99])
        row(name, f"median {middle:.0f} ms, p99 {tail:.0f} ms", "under 50 ms")

    with fresh_window() as window:
        time_freeze("the longest freeze while it opens", window, window.sheets.show)
        time_key("Enter: accept, and the next doubt", "Return", 120)
        time_key("F8: the next doubt", "F8", 80)
        sizes = [megabytes()]
        for name, rest in ("next page", 0.1), *[("next page, with the key held", 0.01)] * 2:
            time_key(name, "PgDown", (PILE_PAGES - 60) // 3, rest)
            sizes.append(megabytes())
        row("memory, after each third of the pages", f"{', '.join(sizes)} MB", "flat")
        time_freeze("resizing", window, lambda: resize(window))
        export = partial(window.sheets.pile.export, folder.with_suffix(".xlsx"))
        time_freeze("exporting a workbook", window, partial(window.piles.use, export))
        time_freeze("while the example pile is read", window, window.help_menu.example.trigger)


def resize(window: Window) -> None:
    size = window.size()
    for step in (*range(10), *range(10, -1, -1)):
        window.resize(size.width() - 20 * step, size.height() - 10 * step)
        driver.pause(0.016)


def scribble(window: Window) -> None:
    turns = np.linspace(0, 1500, 20_000)
    points = np.c_[50 + 60 * np.sin(turns), 50 + 60 * np.sin(1.37 * turns)].tolist()
    for count, _ in enumerate(driver.pen_moves(driver.pad_of(window), [points])):
        if count % 20 == 0:
            driver.pause(0.001)


def photo(path: Path, rows: int, per_row: int) -> Path:
    image, step = Image.new("RGB", (4000, 3000), (225, 220, 210)), 3600 / per_row
    for index in range(rows * per_row):
        line, place = divmod(index, per_row)
        for stroke in placed(
            DIGITS[index % 10], 200 + place * step, 100 + line * 1.25 * step, step / 130
        ):
            ImageDraw.Draw(image).line(
                np.ravel(stroke).tolist(), (30, 30, 70), round(step / 15), "curve"
            )
    image.save(path)
    return path


def megabytes() -> str:
    driver.pause(0.1)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.0f}"


def memory() -> None:
    """Memory in use, which should stay flat (Linux only)"""
    with fresh_window() as window:
        sizes = []
        for count in range(1, 10_001):
            driver.draw(window, [[*DIGITS[count % 10][0][::8], [0, 0]]])
            if count % 3 == 0:
                window.ink.clear()
            if count % 2500 == 0:
                sizes.append(megabytes())
        row("after each 2,500 strokes", f"{', '.join(sizes)} MB", "flat")
        driver.set_recipe(window, "quick", epochs=1)
        sizes = [(train(window), megabytes())[1] for _ in range(20)]
        row("after 5, 10, 15 and 20 runs", f"{', '.join(sizes[4::5])} MB", "flat")


if __name__ == "__main__":
    main([launch, first_train, pen, explain, training, freezes, sheets, memory])
