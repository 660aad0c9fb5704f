"""`digitpad teach`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.files import check_writable
from digitpad.cli.common import Commands, add_device_option, add_model_option, chosen_model
from digitpad.cli.watch import Watcher
from digitpad.model.modelfile import save_model
from digitpad.store.library import Library
from digitpad.training.events import Finished


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "teach",
        help="adapt a model to your handwriting",
        description="Add labelled digits to your saved samples, and adapt a copy of the model to "
        "all of them. The copy becomes the active model; the original is left as it is.",
    )
    parser.add_argument("path", type=Path, metavar="PATH", help="an ink file or a folder per label")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="adapt to PATH alone and write the model here, not to your library",
    )
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from digitpad.data.own_data import load_samples
    from digitpad.store.samples import SampleStore

    model, watcher = chosen_model(options), Watcher(options.out, reports=False)
    if options.out:
        check_writable(options.out)
    else:
        Library().check_writable()
    samples = watcher.follow(load_samples(options.path))
    from digitpad.training.teaching import adapt, teach, try_out

    if len(samples) > 1:
        trial = watcher.follow(try_out(model, samples, options.device))
        print(
            f"Read right while kept out of the adaptation: {trial.right_before:,} of "
            f"{trial.count:,} before, {trial.right_after:,} after"
        )
    if options.out:
        adapted = watcher.follow(adapt(model, samples, options.device))
        save_model(adapted, options.out)
        watcher.show(Finished(adapted))
    else:
        SampleStore().add(samples)
        watcher.follow(teach(options.model or Library().load_active()[0], options.device))
    return watcher.status
