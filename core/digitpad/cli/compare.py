"""`digitpad compare`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import CSV, PNG, check_destination
from digitpad.cli.common import DONE, Commands, printable
from digitpad.explain.comparing import CLOCKS, MEASURES, export_history, export_plot
from digitpad.training.presets import describe


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="set runs side by side",
        description="Print each run's time, accuracy and recipe, and export their curves.",
    )
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="a model's ID, name or file")
    add("--csv", type=Path, metavar="FILE.csv", help="write every loss report and epoch")
    add("--png", type=Path, metavar="FILE.png", help="draw the curves (needs matplotlib)")
    add("--measure", choices=MEASURES, default="loss", help="what to draw (default: %(default)s)")
    add("--over", choices=CLOCKS, default="epochs", help="its x axis (default: %(default)s)")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    for path, kind in ((options.csv, CSV), (options.png, PNG)):
        if path:
            check_destination(path, kind)
    cards = [options.library.load(wanted).card for wanted in options.models]
    runs = [(card.name, card) for card in cards]
    print(f"{'Accuracy':>9}{'Time':>10}  Model: recipe")
    for wanted, card in zip(options.models, cards, strict=True):
        figures = f"{100 * card.accuracy:7.2f} %{card.seconds:8.1f} s"
        print(printable(f"{figures}  {wanted}: {describe(card.recipe)}"))
    if options.csv:
        export_history(runs, options.csv)
    if options.png:
        export_plot(runs, options.measure, options.over, options.png)
    return DONE
