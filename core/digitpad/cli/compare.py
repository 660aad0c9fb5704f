"""`digitpad compare`."""

import sys
from argparse import Namespace
from pathlib import Path

from digitpad.base.columns import width
from digitpad.base.destinations import CSV, PNG, check_destination
from digitpad.base.language import tr
from digitpad.cli.common import DONE, Commands, complain, printable
from digitpad.explain.comparing import CLOCKS, MEASURES, export_history, export_plot
from digitpad.explain.differences import caveats
from digitpad.model.card import Card
from digitpad.training.presets import describe


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help=tr("set runs side by side"),
        description=tr("Print each run's time, accuracy and recipe, and export their curves."),
    )
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help=tr("a model's ID, name or file"))
    add("--csv", type=Path, metavar="FILE.csv", help=tr("write every loss report, epoch and point"))
    add("--png", type=Path, metavar="FILE.png", help=tr("draw the curves (needs matplotlib)"))
    add(
        "--measure",
        choices=MEASURES,
        default="loss",
        help=tr("what to draw (default: %(default)s)"),
    )
    add("--over", choices=CLOCKS, default="epochs", help=tr("its x axis (default: %(default)s)"))
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    for path, kind in ((options.csv, CSV), (options.png, PNG)):
        if path:
            check_destination(path, kind)
    cards = [options.library.load(wanted).card for wanted in options.models]
    runs = [(card.name, card) for card in cards]
    print(_line(tr("Accuracy"), tr("Time"), tr("Model: recipe")))
    for wanted, card in zip(options.models, cards, strict=True):
        accuracy = f"{100 * card.accuracy:.2f} %" if card.is_scored else "-"
        time = "-" if card.imported else f"{card.seconds:.1f} s"
        print(printable(_line(accuracy, time, f"{wanted}: {_story(card)}")))
    for caveat in caveats(cards, of_loss=bool(options.png) and options.measure == "loss"):
        print(caveat, file=sys.stderr)
    if options.csv:
        export_history(runs, options.csv)
    if options.png and not export_plot(runs, options.measure, options.over, options.png):
        complain(
            tr(
                "no font here has all the letters, so the picture has English words for some; "
                "for Chinese, install a font such as Noto Sans CJK"
            )
        )
    return DONE


def _line(accuracy: str, time: str, rest: str) -> str:
    return f"{' ' * (9 - width(accuracy))}{accuracy}{' ' * (10 - width(time))}{time}  {rest}"


def _story(card: Card) -> str:
    recipe = describe(card.recipe)
    if card.ending == "diverged":
        return tr("{recipe} (diverged)", recipe=recipe)
    if card.train_accuracy is None:
        return recipe
    percent = 100 * card.train_accuracy
    if card.ending == "stopped":
        return tr(
            "{recipe} (stopped at {percent:.2f} % on the training set)",
            recipe=recipe,
            percent=percent,
        )
    return tr("{recipe} ({percent:.2f} % on the training set)", recipe=recipe, percent=percent)
