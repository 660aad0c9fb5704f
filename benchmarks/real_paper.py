"""Real paper: how much is read, whether "sure" can be trusted, and the time beside RapidOCR's."""

import csv
import json
import os
import re
import resource
import sys
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image

from common import DIGITPAD, command, main, row
from digitpad.base.files import home

# RapidOCR with its defaults, which are the bundled models. It is given a PDF's pages at 200 dpi.
RAPIDOCR = """
import json, pathlib, re, sys
import numpy, pypdfium2
from rapidocr import RapidOCR
engine = RapidOCR()
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    if path.suffix != ".csv":
        book = pypdfium2.PdfDocument(path) if path.suffix == ".pdf" else None
        for page in [p.render(200 / 72).to_numpy() for p in book] if book else [path]:
            numbers = re.findall(r"-?[0-9]+(?:[.,/:][0-9]+)*", " ".join(engine(page).txts or ()))
            print(json.dumps({"source": str(path), "text": " ".join(numbers)}))
"""
CONFIDENCES = (0, 0.5, 0.8, 0.95, 0.99, 1.01)


def labelled(folder: Path, output: str) -> list[tuple[dict[str, str], list[dict]]]:
    """Each row of the folder's labels.csv, with the readings of that file's pages."""
    pages = defaultdict(list)
    for reading in map(json.loads, output.splitlines()):
        pages[re.sub(r":\d+$", "", Path(reading["source"]).name)].append(reading)
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        return [(label, pages[label["file"]]) for label in csv.DictReader(file)]


def read(folder: Path) -> list[tuple[dict[str, str], list[dict]]]:
    return labelled(folder, command(*DIGITPAD, "read", "--json", folder).stdout)


def split(text: str) -> list[str]:
    """Its numbers, with a point and a comma as one mark."""
    return re.split(r"[\s|]+", text.strip().replace(",", ".")) if text.strip() else []


def counts(label: dict[str, str], pages: list[dict]) -> Counter:
    """On a page marked "loose" the grouping is unclear, so each character counts alone."""
    wanted, got = split(label["text"]), [n for page in pages for n in split(page["text"])]
    numbers = (number for page in pages for number in page.get("numbers", ()))
    sure = [split(n["text"])[0] for n in numbers if n["verdict"] == "sure" and not n["printed"]]
    if "loose" in label.get("note", ""):
        wanted, got, sure = (list("".join(each)) for each in (wanted, got, sure))
        right = sum(m.size for m in SequenceMatcher(None, wanted, got, False).get_matching_blocks())
    else:
        right = (Counter(wanted) & Counter(got)).total()
    wrong = (Counter(sure) - Counter(wanted)).total()
    return Counter(
        wanted=len(wanted),
        got=len(got),
        right=right,
        sure=len(sure),
        wrong=wrong,
        exact=wanted == got,
    )


def mean_score(files: list[tuple[dict[str, str], list[dict]]]) -> str:
    each = [counts(*file) for file in files]
    return f"{np.mean([200 * c['right'] / (c['wanted'] + c['got']) for c in each]):.1f}"


def cells_in_place(grid: Path, pages: list[dict]) -> tuple[int, int]:
    """Right, and filled. A table may be shifted as a whole, since headings count in many ways."""

    def filled(rows: list[list[str]]) -> list[tuple[int, int, list[str]]]:
        return [(y, x, split(c)) for y, line in enumerate(rows) for x, c in enumerate(line) if c]

    wanted, best = filled(list(csv.reader(grid.read_text("utf-8").splitlines()))), 0
    for table in (filled(table["cells"]) for page in pages for table in page["tables"]):
        shifts = Counter((y - v, x - u) for y, x, a in wanted for v, u, b in table if a == b)
        best = max(best, *shifts.values(), 0)
    return best, len(wanted)


def pages(data: Path) -> None:
    """paper/: all of it, then every third file, which no tuning looked at, and the rest."""
    files = read(data / "paper")
    unseen = files[2::3]
    for name, part in (
        ("all", files),
        ("unseen", unseen),
        ("tuned on", [f for f in files if f not in unseen]),
    ):
        total = sum((counts(*file) for file in part), Counter())
        grids = ((data / "paper" / f"{Path(label['file']).stem}.cells.csv", p) for label, p in part)
        placed, filled = np.sum(
            [cells_in_place(*pair) for pair in grids if pair[0].exists()], axis=0
        )
        row(f"{name}, {len(part)} files: mean score of a file", mean_score(part), "85")
        row("  called sure, and wrong", f"{total['wrong'] / total['sure']:.1%}", "2% at most")
        row("  right and sure", f"{(total['sure'] - total['wrong']) / total['wanted']:.1%}", "60%")
        row("  cells right and in place", f"{placed / filled:.1%}", "80%")
    judged = []
    for label, readings in (file for file in files if "loose" not in file[0]["note"]):
        wanted = Counter(split(label["text"]))
        numbers = [n for page in readings for n in page["numbers"] if not n["printed"]]
        for number in sorted(numbers, key=lambda number: -number["confidence"]):
            wanted[text := split(number["text"])[0]] -= 1
            judged.append((number["confidence"], wanted[text] >= 0))
    confidences, right = np.array(judged).T
    for low, high in pairwise(CONFIDENCES):
        inside = (low <= confidences) & (confidences < high)
        said, was = confidences[inside].mean(), right[inside].mean()
        figures = f"{inside.sum()}, mean {said:.1%}, right {was:.1%}"
        row(f"confidence from {low:.0%}", figures)


def strings(data: Path) -> None:
    """Cheques, words, and the kinds of page that other readers are reported to fail on."""
    cheques = [(label["text"], page["text"]) for label, [page] in read(data / "strings/cheques")]
    digits = np.mean([wanted == re.sub(r"\D", "", got) for wanted, got in cheques])
    row("cheques, digits exact (the labels have no signs)", f"{digits:.1%}", "92%")
    row(
        "cheques, text exact (a written point counts as wrong)",
        f"{np.mean([a == b for a, b in cheques]):.1%}",
    )
    words = np.mean([not page["text"] for _, [page] in read(data / "strings/words")])
    row("words that give no digit", f"{words:.1%}", "98%")
    kinds = defaultdict(list)
    for label, readings in read(data / "reported/pictures"):
        kinds[label["kind"]].append(counts(label, readings)["exact"])
    row("reported pictures, exact", f"{np.mean(list(kinds.values())):.1%}", "90%")
    missed = ", ".join(f"{kind} {sum(each)}" for kind, each in kinds.items() if not all(each))
    row("  kinds with under 5 of 5", missed, "4 in each")


def rival(data: Path) -> None:
    """Whole processes over paper/, one after the other."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    seconds = {}
    for name, words in (
        ("Digitpad", (*DIGITPAD, "read", "--json")),
        ("RapidOCR", (sys.executable, "-c", RAPIDOCR)),
    ):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = command(*words, data / "paper")
        seconds[name] = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        score = mean_score(labelled(data / "paper", run.stdout))
        times = f"{seconds[name]:.1f} s of processor time, {run.seconds:.1f} s in all"
        row(name, f"{times}, {run.megabytes:.0f} MB, score {score}")
    row(
        "processor time against RapidOCR's",
        f"{seconds['Digitpad'] / seconds['RapidOCR']:.2f}",
        "0.5 at most",
    )


def memory(data: Path) -> None:
    """A mark sheet tiled over A4 at 600 dpi, and as each page of a PDF."""
    with Image.open(data / "paper/table-12.png") as file:
        sheet = file.convert("RGB")
    page, large = Image.new("RGB", (4961, 7016), "white"), sheet.resize((1650, 1560))
    for index in range(12):
        page.paste(large, (index % 3 * 1650, index // 3 * 1700))
    page.save(home() / "a4.png", compress_level=1)
    run = command(*DIGITPAD, "read", home() / "a4.png")
    row(
        f"600 dpi, {len(run.stdout.split()):,} numbers",
        f"{run.megabytes:.0f} MB, {run.seconds:.1f} s",
        "1 GB",
    )
    part = sheet.crop((0, 0, 300, 140))
    for count in 50, 500:
        part.save(home() / "book.pdf", save_all=True, append_images=[part] * (count - 1))
        run = command(*DIGITPAD, "read", home() / "book.pdf")
        row(f"a PDF of {count} pages", f"{run.megabytes:.0f} MB, {run.seconds:.1f} s", "flat")


if __name__ == "__main__":
    main([pages, strings, rival, memory], needs_data=True)
