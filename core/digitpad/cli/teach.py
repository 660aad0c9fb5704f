"""`digitpad teach`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import check_destination
from digitpad.base.progress import Note
from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import Commands, add_device_option, add_model_option, chosen_model
from digitpad.cli.watch import Watcher
from digitpad.data.own_data import load_samples
from digitpad.model.modelfile import MODEL, save_model
from digitpad.store.personal import origin
from digitpad.training.events import Finished


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "teach",
        help="adapt a model to your handwriting",
        description="Add labelled digits to your saved samples, and adapt a copy of the model to "
        "all of them. The copy becomes the active model; the original is left as it is.",
    )
    parser.add_argument(
        "path",
        type=Path,
        metavar="PATH",
        help="a labelled ink file, a folder per label or IDX files",
    )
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
    share_cores_politely()
    library, store, device = options.library, options.store, options.device
    model, watcher = chosen_model(options), Watcher(options.out, reports=False)
    if options.out:
        check_destination(options.out, MODEL, [options.path, model.path])
    else:
        library.check_writable()
    samples = watcher.follow(load_samples(options.path))
    from digitpad.training.adapting import adapt
    from digitpad.training.teaching import teach
    from digitpad.training.trial import NoTrialError, try_out

    try:
        trial = watcher.follow(try_out(model, samples, device, library=library))
        print(
            f"Read right while kept out of the adaptation: {trial.right_before:,} of "
            f"{trial.count:,} before, {trial.right_after:,} after"
        )
    except NoTrialError as error:
        watcher.show(Note(f"The gain cannot be measured: {error}."))
    if options.out:
        # From the origin, or the saved samples would be in the file too.
        adapted = watcher.follow(adapt(origin(library, model), samples, device))
        save_model(adapted, options.out)
        watcher.show(Finished(adapted))
    else:
        store.add(samples)
        wanted = options.model or library.load_active().id
        watcher.follow(teach(wanted, device, library=library, store=store))
    return watcher.status
