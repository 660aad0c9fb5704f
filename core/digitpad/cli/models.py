"""`digitpad models`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.errors import DigitpadError
from digitpad.cli.common import DONE, Commands, complain, printable
from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import BUILT_IN, Library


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


def _list(_: Namespace) -> int:
    library = Library()
    entries = library.entries()
    try:
        active = library.find(library.active_id()).id
    except DigitpadError as error:
        complain(f"using the built-in model: {error}")
        active = BUILT_IN
    print(f"  {'ID':<9}{'Accuracy':>9}{'Time':>9}  {'Trained':<16}  Name")
    for entry in entries:
        if card := entry.card:
            created = card.created[:16].replace("T", " ")
            figures = f"{100 * card.accuracy:7.2f} %{card.seconds:7.1f} s  {created:<16}"
        else:
            figures = " " * 36
            complain(entry.problem)
        print(
            printable(f"{'*' if entry.id == active else ' '} {entry.id:<9}{figures}  {entry.name}")
        )
    return DONE


def _choose(options: Namespace) -> int:
    Library().choose(options.model)
    return _list(options)


def _rename(options: Namespace) -> int:
    Library().rename(options.model, options.name)
    return _list(options)


def _delete(options: Namespace) -> int:
    Library().delete(options.model)
    return _list(options)


def _save(options: Namespace) -> int:
    save_model(Library().load(options.model), Path(options.file))
    return DONE


def _add(options: Namespace) -> int:
    Library().add(load_model(Path(options.file)))
    return _list(options)
