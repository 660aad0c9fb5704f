"""`digitpad train`."""

from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from digitpad.base.errors import SettingError
from digitpad.base.language import tr, tr_later
from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import Commands, add_device_option, complain
from digitpad.cli.data_options import add_data_options, data_help, required_data
from digitpad.cli.watch import Watcher
from digitpad.model.recipe import OPTIONS, Recipe
from digitpad.training.events import DivergedError
from digitpad.training.presets import (
    AUGMENTATION,
    DEFAULT_PRESET,
    PRESET_SUMMARIES,
    PRESETS,
    SAMPLES,
    SYNTHETIC,
    describe,
)
from digitpad.training.setups import Setup


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help=tr("train a new model"),
        description=tr(
            "Train a model, keep it in the library and make it active if it learned. "
            "A setting that is left out takes the preset's value. Several values, such as "
            "--lr 0.01,0.1,1, make a sweep: one run for each."
        ),
        epilog=" ".join(f"{name}: {tr(summary)}" for name, summary in PRESET_SUMMARIES.items()),
    )
    add = parser.add_argument
    add("--preset", choices=PRESETS, default=DEFAULT_PRESET, help=tr("default: %(default)s"))
    for option in OPTIONS.values():
        add(option.flag, metavar=option.values.metavar, help=tr(option.help))
    add("--augment", action=BooleanOptionalAction, help=tr("switch the augmentation on or off"))
    add("--data", type=Path, metavar="PATH", help=data_help())
    for each in (SYNTHETIC, SAMPLES):
        summary = tr('switch off "{label}" ({help})', label=tr(each.label), help=tr(each.help))
        add(each.flag, action="store_true", help=summary)
    add("--out", type=Path, metavar="FILE", help=tr("write the model here, and not to the library"))
    add_device_option(parser)
    add_data_options(parser, with_set=True)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    share_cores_politely()
    recipes = _setup(options).recipes()
    if options.out and len(recipes) > 1:
        raise SettingError(tr("--out takes one model, and a sweep makes several; leave it out"))
    watcher = Watcher(options.out)
    if len(recipes) == 1:
        _train(recipes[0], options, watcher)
    else:
        _sweep(recipes, options, watcher)
    return watcher.status


def _setup(options: Namespace) -> Setup:
    given = {field: text for field in OPTIONS if (text := getattr(options, field)) is not None}
    if options.augment is not None:
        if "augmentation" in given:
            raise SettingError(tr("give --augmentation or --[no-]augment, and not both"))
        strength = PRESETS[options.preset].augmentation or AUGMENTATION
        given["augmentation"] = str(strength if options.augment else 0)
    return Setup(options.preset, given, not options.no_synthetic, not options.no_samples)


def _sweep(recipes: list[Recipe], options: Namespace, watcher: Watcher) -> None:
    """A run that diverges is a result too, so its curves are kept and the rest go on."""
    from digitpad.training.runs import keep_unfinished

    for number, recipe in enumerate(recipes, 1):
        title = tr_later("Run {number} of {runs}: {recipe}")
        print(tr(title, number=number, runs=len(recipes), recipe=describe(recipe)), flush=True)
        try:
            _train(recipe, options, watcher)
        except DivergedError:
            assert watcher.run
            kept = keep_unfinished(watcher.run, options.library, has_diverged=True)
            complain(tr("the loss diverged; its curves are saved as model {id}", id=kept.model_id))


def _train(recipe: Recipe, options: Namespace, watcher: Watcher) -> None:
    from digitpad.training.runs import train_and_keep

    watcher.follow(
        train_and_keep(
            recipe,
            library=options.library,
            store=options.store,
            data=required_data(options, options.data),
            device=options.device,
            use_samples=not options.no_samples,
            out=options.out,
        )
    )
