"""`digitpad train`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import Commands, add_device_option
from digitpad.cli.watch import Watcher
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import (
    DEFAULT_PRESET,
    NO_SYNTHETIC,
    PRESET_SUMMARIES,
    PRESETS,
    SAMPLES,
    SYNTHETIC,
    make_recipe,
)


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="train a new model",
        description="Train a model, keep it in the library and make it active if it learned. "
        "A setting that is left out takes the preset's value.",
        epilog=" ".join(f"{name}: {summary}" for name, summary in PRESET_SUMMARIES.items()),
    )
    add = parser.add_argument
    add("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="default: %(default)s")
    for field, option in OPTIONS.items():
        flag, values = f"--{field.replace('_', '-')}", option.values
        add(flag, choices=values.choices or None, metavar=values.metavar, help=option.help)
    add("--data", type=Path, metavar="PATH", help="an ink file, a folder per label, or IDX files")
    for ingredient in (SYNTHETIC, SAMPLES):
        summary = f'switch off "{ingredient.label}" ({ingredient.help})'
        add(ingredient.flag, action="store_true", help=summary)
    add("--out", type=Path, metavar="FILE", help="write the model here, and not to the library")
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    share_cores_politely()
    given = {field: text for field in OPTIONS if (text := getattr(options, field)) is not None}
    recipe = make_recipe(
        options.preset,
        **{field: OPTIONS[field].parse(text) for field, text in given.items()},
        **(NO_SYNTHETIC if options.no_synthetic else {}),
    )
    from digitpad.training.runs import train_and_keep

    watcher = Watcher(options.out)
    watcher.follow(
        train_and_keep(
            recipe,
            library=options.library,
            store=options.store,
            data=options.data,
            device=options.device,
            use_samples=not options.no_samples,
            out=options.out,
        )
    )
    return watcher.status
