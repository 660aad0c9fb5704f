"""`digitpad teach`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import check_destination
from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import Commands, add_device_option, add_model_option, chosen_model
from digitpad.cli.data_options import add_data_options, chosen_data, data_help
from digitpad.cli.watch import Watcher
from digitpad.data.own_data import load_samples
from digitpad.model.modelfile import MODEL, save_model
from digitpad.store.personal import origin
from digitpad.training.events import Finished


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "teach",
        help=tr("adapt a model to your handwriting"),
        description=tr(
            "Add labelled examples to your saved samples, and adapt a copy of the model to "
            "all of them. The copy becomes the active model; the original is left as it is."
        ),
    )
    parser.add_argument(
        "path",
        type=Path,
        metavar="PATH",
        help=data_help(),
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help=tr("adapt to PATH alone and write the model here, not to your library"),
    )
    add_model_option(parser)
    add_device_option(parser)
    add_data_options(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    share_cores_politely()
    library, store, device = options.library, options.store, options.device
    model, watcher = chosen_model(options), Watcher(options.out, reports=False)
    source = chosen_data(options, options.path)
    assert source
    if options.out:
        check_destination(options.out, MODEL, [options.path, model.path])
    else:
        library.check_writable()
    samples = watcher.follow(load_samples(source, model.card.class_names))
    from digitpad.training.adapting import adapt
    from digitpad.training.teaching import teach
    from digitpad.training.trial import NoTrialError, try_out

    try:
        trial = watcher.follow(try_out(model, samples, device, library=library))
        print(
            tr(
                "Read right while kept out of the adaptation: {before:,} of {count:,} before, "
                "{after:,} after",
                before=trial.right_before,
                count=trial.count,
                after=trial.right_after,
            )
        )
    except NoTrialError as error:
        watcher.show(Note(tr("The gain cannot be measured: {error}.", error=error)))
    if options.out:
        # From the origin, or the saved samples would be in the file too.
        adapted = watcher.follow(adapt(origin(library, model), samples, device))
        save_model(adapted, options.out)
        watcher.show(Finished(adapted))
    else:
        store.of(model.card.class_names).add(samples)
        wanted = options.model or library.load_active().id
        if model.card.imported and not library.entry_at(model.path):
            wanted = library.import_model(model).id  # which keeps what was guessed of a checkpoint
        watcher.follow(teach(wanted, device, library=library, store=store))
    return watcher.status
