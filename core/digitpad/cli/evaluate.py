"""`digitpad eval`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from digitpad.base.progress import Note
from digitpad.cli.common import (
    Commands,
    add_device_option,
    add_model_option,
    chosen_recognizer,
    printable,
)
from digitpad.cli.watch import Watcher
from digitpad.data.datasets import mnist_test_set
from digitpad.data.own_data import load_test_set
from digitpad.explain.evaluation import Evaluation, evaluate


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "eval",
        help="score a model on labelled digits",
        description="Print a model's accuracy, confusion matrix, verdicts and calibration.",
    )
    parser.add_argument(
        "path",
        type=Path,
        nargs="?",
        metavar="PATH",
        help="a labelled ink file, a folder per label or IDX files (default: MNIST's test set)",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON line")
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    watcher = Watcher()
    examples = watcher.follow(load_test_set(options.path)) if options.path else mnist_test_set()
    evaluation = evaluate(chosen_recognizer(options), examples)
    if evaluation.caveat:
        watcher.show(Note(evaluation.caveat))
    print(_as_json(evaluation) if options.json else "\n".join(_report(evaluation)))
    return watcher.status


def _as_json(evaluation: Evaluation) -> str:
    verdicts = evaluation.verdicts.items()
    return json.dumps(
        {
            "test_set": evaluation.examples.name,
            "count": len(evaluation.examples),
            "learned": None if evaluation.learned is None else int(evaluation.learned.sum()),
            "accuracy": evaluation.accuracy,
            "per_digit_accuracy": evaluation.per_digit_accuracy,
            "confusion": evaluation.confusion.tolist(),
            "verdicts": {
                name: {"count": count, "right": right} for name, (count, right) in verdicts
            },
            "calibration_error": evaluation.calibration_error,
            "calibration_bins": [asdict(bin_) for bin_ in evaluation.bins],
        }
    )


def _percent(share: float | None) -> str:
    return f"{'-':>8}" if share is None else f"{100 * share:6.2f} %"


def _report(evaluation: Evaluation) -> list[str]:
    total, classes = len(evaluation.examples), len(evaluation.confusion)
    lines = [
        f"Tested on {printable(evaluation.examples.name)}",
        f"Accuracy: {100 * evaluation.accuracy:.2f} % ({evaluation.right.sum():,} of {total:,})",
        "",
        "Digit  Accuracy  Read as" + "".join(f"{digit:7d}" for digit in range(classes)),
    ]
    for digit, accuracy in enumerate(evaluation.per_digit_accuracy):
        counts = "".join(f"{count or '.':>7}" for count in evaluation.confusion[digit].tolist())
        lines.append(f"{digit:5d}  {_percent(accuracy)}{'':9}{counts}")
    lines += ["", "Verdict         Share     Right"]
    for verdict, (count, right) in evaluation.verdicts.items():
        accuracy = right / count if count else None
        lines.append(f"{verdict:<11}  {_percent(count / total)}  {_percent(accuracy)}")
    lines += ["", "Confidence    Count      Mean     Right"]
    for bin_ in evaluation.bins:
        span = f"{100 * bin_.low:3.0f}-{100 * bin_.high:3.0f} %"
        lines.append(
            f"{span} {bin_.count:9d}  {_percent(bin_.confidence)}  {_percent(bin_.accuracy)}"
        )
    return [*lines, f"Expected calibration error: {100 * evaluation.calibration_error:.2f} %"]
