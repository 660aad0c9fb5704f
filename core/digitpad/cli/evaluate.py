"""`digitpad eval`."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from digitpad.base.columns import padded, width
from digitpad.base.errors import SettingError
from digitpad.base.language import tr, trc
from digitpad.base.progress import Note
from digitpad.cli.common import (
    Commands,
    add_device_option,
    add_model_option,
    chosen_recognizer,
    printable,
)
from digitpad.cli.data_options import add_data_options, data_help, required_data
from digitpad.cli.watch import Watcher
from digitpad.data.labels import Unlabelled
from digitpad.data.own_data import examples_for, load_test_set
from digitpad.explain.evaluation import Evaluation, answers_csv, evaluate
from digitpad.model.set_names import shown_set
from digitpad.model.verdicts import Verdict

WIDEST_MATRIX = 100  # columns of text; past that, each row names its commonest mistakes instead
NAMED_MISTAKES = 3


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "eval",
        help=tr("score a model on labelled examples"),
        description=tr(
            "Print a model's accuracy, confusion matrix, verdicts and calibration. For pictures "
            "without labels, such as Kaggle's test.csv, print its answers as ImageId,Label."
        ),
    )
    summary = tr("{kinds} (default: MNIST's test set, or your samples)", kinds=data_help())
    parser.add_argument("path", type=Path, nargs="?", metavar="PATH", help=summary)
    parser.add_argument(
        "--json", action="store_true", help=tr("print the figures as one JSON line")
    )
    add_model_option(parser)
    add_device_option(parser)
    add_data_options(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    watcher, source = Watcher(), required_data(options, options.path)
    recognizer = chosen_recognizer(options)
    card = recognizer.model.card
    if source:
        examples = watcher.follow(load_test_set(source, card.class_names))
    elif not (examples := examples_for(card, options.store)):
        raise SettingError(tr("the model's classes are not digits; give a PATH to score it on"))
    if isinstance(examples, Unlabelled):
        if options.json:
            raise SettingError(
                tr("its pictures have no labels, so there are no figures for --json")
            )
        print(answers_csv(recognizer, examples).replace("\r\n", "\n"), end="")
        return watcher.status
    evaluation = evaluate(recognizer, examples)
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
            **({"labels": names} if (names := evaluation.card.class_names) else {}),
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
    total, right = len(evaluation.examples), int(evaluation.right.sum())
    lines = [
        tr("Tested on {name}", name=printable(shown_set(evaluation.examples.name))),
        tr(
            "Accuracy: {percent:.2f} % ({right:,} of {total:,})",
            percent=100 * evaluation.accuracy,
            right=right,
            total=total,
        ),
        "",
        *_confusion(evaluation),
        "",
        _headings((tr("Verdict"), -11), (tr("Share"), 10), (trc("correct", "Right"), 10)),
    ]
    names = trc("a verdict", "sure"), trc("a verdict", "unsure"), trc("a verdict", "not_a_digit")
    words = dict(zip(Verdict, names, strict=True))
    for verdict, (count, right) in evaluation.verdicts.items():
        accuracy = right / count if count else None
        lines.append(
            f"{padded(words[verdict], 11)}  {_percent(count / total)}  {_percent(accuracy)}"
        )
    means = (tr("Count"), 9), (tr("Mean"), 10), (trc("correct", "Right"), 10)
    lines += ["", _headings((tr("Confidence"), -10), *means)]
    for bin_ in evaluation.bins:
        span = f"{100 * bin_.low:3.0f}-{100 * bin_.high:3.0f} %"
        lines.append(
            f"{span} {bin_.count:9d}  {_percent(bin_.confidence)}  {_percent(bin_.accuracy)}"
        )
    error = 100 * evaluation.calibration_error
    return [*lines, tr("Expected calibration error: {percent:.2f} %", percent=error)]


def _headings(*columns: tuple[str, int]) -> str:
    """A negative width sets its text to the left."""
    return "".join(padded(text, abs(room), right=room > 0) for text, room in columns)


def _confusion(evaluation: Evaluation) -> list[str]:
    names = [printable(name) for name in evaluation.card.labels]
    first, rooms = max(5, *map(width, names)), [max(7, width(name) + 2) for name in names]
    kind = tr("Digit") if evaluation.card.reads_digits else tr("Class")
    is_matrix = sum(rooms) <= WIDEST_MATRIX
    heads = zip(names, rooms, strict=True) if is_matrix else ()
    lines = [_headings((kind, first), (tr("Accuracy"), 10), (tr("Read as"), 9), *heads)]
    for label, accuracy in enumerate(evaluation.per_digit_accuracy):
        counts = evaluation.confusion[label].tolist()
        if is_matrix:
            cells = (f"{count or '.':>{room}}" for count, room in zip(counts, rooms, strict=True))
            answers = " " * 9 + "".join(cells)
        else:
            wrong = Counter({name: n for name, n in zip(names, counts, strict=True) if n})
            del wrong[names[label]]
            answers = "".join(f"  {name} ×{n}" for name, n in wrong.most_common(NAMED_MISTAKES))
        lines.append(f"{padded(names[label], first, right=True)}  {_percent(accuracy)}{answers}")
    return lines
