"""Own classes from a few drawings, data files as people have them, and a student's checkpoint."""

import json
import os
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from common import DIGITPAD, command, finish, main, row
from digitpad import Recognizer
from digitpad.data.datasets import load_mnist
from digitpad.data.own_data import load_dataset, load_examples

# The variations were tuned on fives of the letters A, E, F, H, K, N, R, V and W, these among them.
TUNED = ("AEHRV", "AFKNW", "EFHKR")
# None of these letters guided any tuning. Look-alikes such as X and x are never in one five.
UNSEEN = ("MXYkn", "Ykmnx", "MYknw", "Xkmnw", "Ymnwx")
MIXED = ("AMXnk", "EHYmw", "FRWkx")
DOODLES = ("fish", "house", "bicycle", "guitar", "car", "tree")
EACH = 10


def letters(data: Path) -> None:
    """Five letters from ten drawings of each, tested on all the other drawings of them"""
    lines, home = defaultdict(list), Path(os.environ["DIGITPAD_HOME"])
    for line in (data / "ink" / "not-digits.jsonl").read_text("utf-8").splitlines():
        lines[json.loads(line)["label"]].append(line)
    doodles = [json.loads(line)["strokes"] for name in DOODLES for line in lines[name]]
    for kind, fives in ("unseen", UNSEEN), ("mixed", MIXED), ("tuned", TUNED):
        accuracies, changes = [], []
        for five in fives:
            drawings = [random.Random(five).sample(lines[c], len(lines[c])) for c in five]
            for name, part in ("few", slice(EACH)), ("others", slice(EACH, None)):
                (home / f"{name}.jsonl").write_text("\n".join(x for d in drawings for x in d[part]))
            run = command(*DIGITPAD, "train", "--preset", "quick", "--data", home / "few.jsonl")
            found = json.loads(command(*DIGITPAD, "eval", "--json", home / "others.jsonl").stdout)
            sure, readings = found["verdicts"]["sure"], Recognizer().read_many(doodles)
            doubted = np.mean([reading.digits[0].verdict != "sure" for reading in readings])
            accuracies.append(found["accuracy"])
            row(
                f"{five}: sure {sure['right']}/{sure['count']}, doodles doubted {doubted:.0%}",
                f"{found['accuracy']:.1%} of {found['count']} in {run.seconds:.1f} s",
            )
            changes.append(_change_by_a_correction(home / "others.jsonl"))
        row(f"mean of the {kind} fives", f"{statistics.mean(accuracies):.1%}", "95%, in under 5 s")
        row(
            "points gained by teaching one mistake",
            f"mean {statistics.mean(changes):+.1f}, worst {min(changes):+.1f}",
        )


def _change_by_a_correction(others: Path) -> float:
    lines = others.read_text().splitlines()
    drawings = [json.loads(line) for line in lines]

    def are_right() -> np.ndarray:
        readings = Recognizer().read_many([drawing["strokes"] for drawing in drawings])
        return np.array(
            [r.digits[0].label == d["label"] for r, d in zip(readings, drawings, strict=True)]
        )

    before = are_right()
    mistake, correction = int(before.argmin()), others.with_name("correction.jsonl")
    correction.write_text(lines[mistake])
    command(*DIGITPAD, "teach", correction)
    return 100 * float(np.delete(are_right(), mistake).mean() - np.delete(before, mistake).mean())


def kaggle(data: Path) -> None:
    """Kaggle's train.csv: 42,000 rows with a header"""
    import pandas as pd

    path, digits = Path(os.environ["DIGITPAD_HOME"], "train.csv"), load_mnist().train
    table = np.column_stack([digits.labels, digits.frames.reshape(-1, 784)])[:42_000]
    header = ",".join(["label", *(f"pixel{n}" for n in range(784))])
    np.savetxt(path, table, "%d", ",", header=header, comments="")
    assert np.array_equal(finish(load_examples(path)).frames, digits.frames[:42_000])
    for name, read in {
        "Digitpad, to frames and labels": lambda: finish(load_examples(path)),
        "Digitpad, checked and split for training": lambda: finish(load_dataset(path)),
        "pandas.read_csv": lambda: pd.read_csv(path),
        "pandas.read_csv, told that they are bytes": lambda: pd.read_csv(path, dtype=np.uint8),
        "numpy.loadtxt": lambda: np.loadtxt(path, delimiter=",", skiprows=1),
        "numpy.loadtxt, told that they are bytes": lambda: np.loadtxt(
            path, "B", None, ",", skiprows=1
        ),
    }.items():
        times = []
        for _ in range(3):
            started = time.perf_counter()
            read()
            times.append(time.perf_counter() - started)
        row(name, f"{min(times):.2f} s", "under 2 s" * name.startswith("Digitpad"))


def checkpoint(data: Path) -> None:
    """A student's state_dict, with its activation and normalization found by trial"""
    run = command(*DIGITPAD, "models", "add", data / "reported" / "data" / "state-dict.pth")
    accuracy = json.loads(command(*DIGITPAD, "eval", "--json").stdout)["accuracy"]
    row("models add, then eval", f"{accuracy:.2%}; added in {run.seconds:.1f} s", "93.57%")


if __name__ == "__main__":
    main([letters, kaggle, checkpoint], needs_data=True)
