"""`digitpad train`."""

from argparse import Namespace
from pathlib import Path

from digitpad.cli.common import Commands, add_device_option
from digitpad.cli.watch import Watcher
from digitpad.model.card import ACTIVATION_NAMES, LOSS_NAMES
from digitpad.training.presets import (
    DEFAULT_PRESET,
    NO_SYNTHETIC,
    PRESET_SUMMARIES,
    PRESETS,
    make_recipe,
    parse_hidden,
)

RECIPE_OPTIONS = ("epochs", "batch_size", "lr", "momentum", "seed", "activation", "loss")


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="train a new model",
        description="Train a model, keep it in the library and make it the active one. "
        "A setting that is left out takes the preset's value.",
        epilog=" ".join(f"{name}: {summary}" for name, summary in PRESET_SUMMARIES.items()),
    )
    add = parser.add_argument
    add("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="default: %(default)s")
    add("--epochs", type=int, metavar="N", help="passes over the data")
    add("--batch-size", type=int, metavar="N", help="examples in each step")
    add("--lr", type=float, metavar="RATE", help="the learning rate")
    add("--momentum", type=float, metavar="M", help="at least 0 and below 1")
    add("--seed", type=int, metavar="N", help="the same seed gives the same model (default: 0)")
    add("--hidden", metavar="SIZES", help="hidden layers, such as 512,256, or none for Wx + b")
    add("--activation", choices=ACTIVATION_NAMES, help="default: relu")
    add("--loss", choices=LOSS_NAMES, help="default: cross-entropy")
    add("--data", type=Path, metavar="PATH", help="an ink file, a folder per label, or IDX files")
    add("--no-synthetic", action="store_true", help="leave out the generated handwriting")
    add("--no-samples", action="store_true", help="leave out the handwriting that you taught it")
    add("--out", type=Path, metavar="FILE", help="write the model here, and not to the library")
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    recipe = make_recipe(
        options.preset,
        hidden=None if options.hidden is None else parse_hidden(options.hidden),
        **{name: getattr(options, name) for name in RECIPE_OPTIONS},
        **(NO_SYNTHETIC if options.no_synthetic else {}),
    )
    from digitpad.training.runs import train_and_keep

    watcher = Watcher(options.out)
    watcher.follow(
        train_and_keep(
            recipe,
            data=options.data,
            device=options.device,
            use_samples=not options.no_samples,
            out=options.out,
        )
    )
    return watcher.status
