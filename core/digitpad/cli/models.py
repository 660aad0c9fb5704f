"""`digitpad models`."""

from argparse import Namespace
from pathlib import Path

from digitpad.cli.common import DONE, Commands, complain, printable
from digitpad.model.modelfile import save_model


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "models",
        help="list, choose, rename and delete models",
        description="With no action, list the models. A MODEL is an ID or a name from that list.",
    )
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    for name, run, arguments, summary in (
        ("list", _list, (), "list the models; * marks the active one"),
        ("choose", _choose, ("model",), "make a model the active one"),
        ("rename", _rename, ("model", "name"), "give a model a new name"),
        ("delete", _delete, ("model",), "delete a model"),
        ("save", _save, ("model", "file"), "copy a model to a .safetensors file, to share it"),
        ("add", _add, ("file",), "copy a model file into the library and make it active"),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        for argument in arguments:
            action.add_argument(argument, metavar=argument.upper())
        action.set_defaults(run=run)


def _list(options: Namespace) -> int:
    entries, active = options.library.overview()
    if active.notice:
        complain(active.notice)
    print(f"  {'ID':<9}{'Accuracy':>9}{'Time':>9}  {'Trained':<16}  Name")
    for entry in entries:
        if card := entry.card:
            figures = f"{100 * card.accuracy:7.2f} %{card.seconds:7.1f} s  {entry.made:<16}"
        else:
            figures = " " * 36
            complain(entry.problem)
        mark = "*" if entry.id == active.id else " "
        print(printable(f"{mark} {entry.id:<9}{figures}  {entry.name}"))
    return DONE


def _choose(options: Namespace) -> int:
    options.library.choose(options.model)
    return _list(options)


def _rename(options: Namespace) -> int:
    options.library.rename(options.model, options.name)
    return _list(options)


def _delete(options: Namespace) -> int:
    options.library.delete(options.model)
    return _list(options)


def _save(options: Namespace) -> int:
    save_model(options.library.load(options.model), Path(options.file))
    return DONE


def _add(options: Namespace) -> int:
    options.library.import_file(Path(options.file))
    return _list(options)
