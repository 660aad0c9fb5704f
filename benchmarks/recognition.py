"""Accuracy, doubt and calibration on real handwriting, and what teaching gains."""

import json
import os
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from common import DIGITPAD, command, finish, main, row
from digitpad import Recognizer
from digitpad.data.datasets import Examples
from digitpad.explain.evaluation import evaluate
from digitpad.store.samples import Sample

INK_SETS = {"pendigits": "98.8 %", "crohme": "98.8 %", "unipen": "98.3 %"}
TAUGHT = 3  # samples of each digit


def _lines(data: Path, name: str) -> list[dict]:
    return [json.loads(line) for line in (data / "ink" / f"{name}.jsonl").read_text().splitlines()]


def _read(data: Path, name: str, *options: object) -> list[dict]:
    run = command(*DIGITPAD, "read", "--single", "--json", *options, data / "ink" / f"{name}.jsonl")
    return [json.loads(line)["digits"][0] for line in run.stdout.splitlines()]


def _evaluate(*options: object) -> dict:
    return json.loads(command(*DIGITPAD, "eval", "--json", *options).stdout)


def _score(data: Path, *options: object) -> None:
    """The targets shown are the built-in model's."""
    outcomes = []
    for name, target in INK_SETS.items():
        pairs = zip(_read(data, name, *options), _lines(data, name), strict=True)
        own = [(digit["verdict"], str(digit["digit"]) == line["label"]) for digit, line in pairs]
        error = _evaluate(*options, data / "ink" / f"{name}.jsonl")["calibration_error"]
        row(name, f"{fmean(right for _, right in own):.2%}", target)
        row("  calibration error", f"{error:.2%}", "under 1.5 %")
        row('  right when "sure"', f"{fmean(right for v, right in own if v == 'sure'):.2%}")
        outcomes += own
    row("MNIST's test set", f"{_evaluate(*options)['accuracy']:.2%}", "99.5 %")
    flagged = fmean(d["verdict"] == "not_a_digit" for d in _read(data, "not-digits", *options))
    row("non-digits flagged", f"{flagged:.2%}", "90 %")
    row("real digits flagged", f"{fmean(v == 'not_a_digit' for v, _ in outcomes):.2%}", "under 1 %")
    row('"sure" on real digits', f"{fmean(v == 'sure' for v, _ in outcomes):.2%}", "92 %")
    row("  and right", f"{fmean(right for v, right in outcomes if v == 'sure'):.2%}", "99.5 %")


def built_in(data: Path) -> None:
    """The built-in model, through `digitpad read --single`"""
    _score(data)


def standard(data: Path) -> None:
    """A model from `standard`, which should be within 0.5 points of it on each ink set"""
    model = Path(os.environ["DIGITPAD_HOME"], "standard.safetensors")
    command(*DIGITPAD, "train", "--out", model)
    _score(data, "--model", model)


def teaching(data: Path) -> None:
    """Adapting to each writer of pendigits, from the first three of each of their digits"""
    from digitpad.training.adapting import adapt  # torch loads after the threads are set up

    parent = Recognizer("built-in", "cpu")

    def samples_of(lines: list[dict], label: int | None = None) -> list[Sample]:
        readings = parent.read_many([line["strokes"] for line in lines], single=True)
        return [
            Sample.of(reading.digits[0].glyph, int(line["label"]) if label is None else label)
            for reading, line in zip(readings, lines, strict=True)
        ]

    non_digits = Examples.of(samples_of(_lines(data, "not-digits"), 0))

    def measure(recognizer: Recognizer, test: list[Sample]) -> tuple[float, float, float]:
        flagged = evaluate(recognizer, non_digits).verdicts["not_a_digit"][0] / len(non_digits)
        errors = (~evaluate(recognizer, Examples.of(test)).right).sum()
        return errors, recognizer.model.card.accuracy, flagged

    writers, lines = defaultdict(lambda: defaultdict(list)), _lines(data, "pendigits")
    for line, sample in zip(lines, samples_of(lines), strict=True):
        writers[line["writer"]][sample.label].append(sample)
    before, after, seconds, harms = [], [], [], []
    for number, by_digit in enumerate(writers.values()):
        taught = [sample for samples in by_digit.values() for sample in samples[:TAUGHT]]
        test = [sample for samples in by_digit.values() for sample in samples[TAUGHT:]]
        started = time.perf_counter()
        adapted = finish(adapt(parent.model, taught, "cpu"))
        seconds.append(time.perf_counter() - started)
        before.append(measure(parent, test))
        after.append(measure(Recognizer(adapted, "cpu"), test))
        wrong = Sample((taught[number].label + 1 + number % 9) % 10, taught[number].frame)
        harms.append(before[-1][1] - finish(adapt(parent.model, [wrong], "cpu")).card.accuracy)
    errors = f"{sum(b[0] for b in before)} before, {sum(a[0] for a in after)} after"
    row("errors on the writers' other digits", errors, "halved")
    drops = np.subtract(before, after).T[1:]
    for name, drop, target in zip(("MNIST", "non-digits flagged"), drops, (0.2, 3), strict=True):
        row(f"{name} down by", _points(drop), f"{target} points")
    row("MNIST down by, for one wrong label", _points(harms), "0.3 points")
    row("an adaptation", f"{fmean(seconds):.2f} s, at most {max(seconds):.2f}", "1 s")


def _points(shares: list[float]) -> str:
    return f"{100 * fmean(shares):.2f} points, at most {100 * max(shares):.2f}"


if __name__ == "__main__":
    main([built_in, standard, teaching], needs_data=True)
