"""`digitpad models`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from digitpad.base.columns import padded
from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr
from digitpad.cli.common import DONE, Commands, complain, printable
from digitpad.cli.data_options import add_data_options, chosen_classes, chosen_data, data_help
from digitpad.cli.watch import Watcher
from digitpad.data.sources import DataSource
from digitpad.model.assumptions import NORMALIZATIONS, Assumptions, Normalization
from digitpad.model.card import Card
from digitpad.model.checkpoint_kind import is_checkpoint
from digitpad.model.class_names import brief
from digitpad.model.modelfile import save_model
from digitpad.model.recipe import Activation


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "models",
        help=tr("list, choose, rename and delete models"),
        description=tr(
            "With no action, list the models. A MODEL is an ID or a name from that list."
        ),
    )
    parser.set_defaults(run=_list)
    actions = parser.add_subparsers(title=tr("actions"), metavar="ACTION")
    for name, run, arguments, summary in (
        ("list", _list, (), tr("list the models; * marks the active one")),
        ("choose", _choose, ("model",), tr("make a model the active one")),
        ("rename", _rename, ("model", "name"), tr("give a model a new name")),
        ("delete", _delete, ("model",), tr("delete a model")),
        ("save", _save, ("model", "file"), tr("copy a model to a .safetensors file, to share it")),
        (
            "add",
            _add,
            ("file",),
            tr("keep a model file or a PyTorch checkpoint, and make it active"),
        ),
        ("set", _set, ("model",), tr("correct what was guessed of a checkpoint's model")),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        for argument in arguments:
            action.add_argument(argument, metavar=argument.upper())
        action.set_defaults(run=run)
    for name in ("add", "set"):
        _add_assumptions(actions.choices[name])


def _add_assumptions(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--activation", choices=get_args(Activation), help=tr("a checkpoint's activation"))
    summary = tr("of its pixels: {names}, or MEAN,STD", names=joined_names(NORMALIZATIONS))
    add("--normalization", metavar="KIND", help=summary)
    summary = tr("what it was trained on, if not MNIST: {kinds}", kinds=data_help())
    add("--data", type=Path, metavar="PATH", help=summary)
    add_data_options(parser)


def _assumptions(options: Namespace) -> tuple[Assumptions, DataSource | None]:
    normalization = options.normalization and Normalization.parse(options.normalization)
    given = Assumptions(options.activation, normalization or None, chosen_classes(options))
    return given, chosen_data(options, options.data)


def _list(options: Namespace) -> int:
    entries, active = options.library.overview()
    if active.notice:
        complain(active.notice)
    heads = [
        padded(tr("ID"), 9),
        *(padded(text, 9, right=True) for text in (tr("Accuracy"), tr("Time"))),
    ]
    print(f"  {''.join(heads)}  {padded(tr('Trained'), 16)}  {tr('Name')}")
    for entry in entries:
        if card := entry.card:
            accuracy = f"{100 * card.accuracy:7.2f} %" if card.is_scored else f"{'-':>9}"
            seconds = f"{'-':>9}" if card.imported else f"{card.seconds:7.1f} s"
            figures = f"{accuracy}{seconds}  {entry.made:<16}"
        else:
            figures = " " * 36
            complain(entry.problem)
        mark = "*" if entry.id == active.id else " "
        print(printable(f"{mark} {entry.id:<9}{figures}  {entry.name}{_aside(entry.card)}"))
    return DONE


def _aside(card: Card | None) -> str:
    if card is None:
        return ""
    facts = [brief(card.class_names)] if card.class_names else []
    if card.imported:
        facts.append(f"{card.recipe.activation}, {Normalization(card.mean, card.std)}")
    return f"  [{'; '.join(facts)}]" if facts else ""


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
    path, (given, data) = Path(options.file), _assumptions(options)
    if is_checkpoint(path):
        from digitpad.training.checkpoints import add_checkpoint

        Watcher().follow(add_checkpoint(path, options.library, given, data))
    elif given or data:
        raise SettingError(tr("{path}: these options are for a PyTorch checkpoint", path=path))
    else:
        options.library.import_file(path)
    return _list(options)


def _set(options: Namespace) -> int:
    given, data = _assumptions(options)
    if not (given or data):
        raise SettingError(tr("give --activation, --normalization, --classes or --data"))
    from digitpad.training.checkpoints import reconsider

    Watcher().follow(reconsider(options.model, options.library, given, data))
    return _list(options)
