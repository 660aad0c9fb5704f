"""`digitpad sets`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.columns import padded
from digitpad.base.language import tr, trn
from digitpad.cli.common import DONE, Commands, printable
from digitpad.cli.data_options import chosen_classes
from digitpad.cli.watch import Watcher
from digitpad.data.labels import merged, relabelled
from digitpad.data.own_data import load_examples
from digitpad.data.sources import DataSource
from digitpad.model.class_names import checked_names, listing, parse_names
from digitpad.store.class_sets import change_classes, delete_set, find_set
from digitpad.store.set_folders import set_id

NAMES_IN_LIST = 20


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "sets",
        help=tr("list, merge, export and delete your sets of own classes"),
        description=tr(
            "With no action, list the sets. A SET is an ID from that list, or the name of a class "
            "that only it has. `digitpad train --set SET` trains on one."
        ),
    )
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(title=tr("actions"), metavar="ACTION")
    for name, run, arguments, summary in (
        ("list", _list, (), tr("list the sets")),
        ("add", _add, (), tr("merge labelled files or folders into the set of their classes")),
        ("export", _export, ("set", "file"), tr("write a set's samples to an ink file")),
        ("rename", _rename, ("set", "names"), tr("give a set's classes new names, or add some")),
        ("delete", _delete, ("set",), tr("delete a set with its samples")),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        for argument in arguments:
            action.add_argument(argument, metavar=argument.upper())
        action.set_defaults(run=run)
    add = actions.choices["add"].add_argument
    add("paths", type=Path, nargs="+", metavar="PATH")
    add("--classes", metavar="A,B,C", help=tr("the set's classes (default: the files' labels)"))


def _list(options: Namespace) -> int:
    print(f"{padded(tr('ID'), 9)}{padded(tr('Samples'), 8, right=True)}  {tr('Classes')}")
    for store in options.store.every()[1:]:
        names = listing(store.class_names, NAMES_IN_LIST)
        print(printable(f"{set_id(store.class_names):<9}{len(store.all()):8,}  {names}"))
    return DONE


def _add(options: Namespace) -> int:
    watcher, wanted = Watcher(), chosen_classes(options)
    found = merged([watcher.follow(load_examples(DataSource(path))) for path in options.paths])
    names = wanted or checked_names(found.class_names)
    samples = relabelled(found, names).samples()
    store = options.store.of(names)
    before = len(store.all())
    store.add(samples)
    added = len(store.all()) - before
    print(trn("Added {count} new sample.", "Added {count:,} new samples.", added))
    if left_out := len(found) - len(samples):
        print(tr("Left out, for being of other classes: {count:,}.", count=left_out))
    _list(options)
    return watcher.status


def _export(options: Namespace) -> int:
    count = find_set(options.store, options.set).export(Path(options.file))
    print(trn("Wrote {count} sample.", "Wrote {count:,} samples.", count))
    return DONE


def _rename(options: Namespace) -> int:
    store, names = find_set(options.store, options.set), parse_names(options.names)
    change_classes(store, names)
    return _list(options)


def _delete(options: Namespace) -> int:
    delete_set(find_set(options.store, options.set).path.parent)
    return _list(options)
