"""The options by which a command is told of a data set."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from digitpad.base.errors import DigitpadError, SettingError
from digitpad.base.language import joined_names, tr
from digitpad.data.named_sets import NAMED_SETS, set_called
from digitpad.data.sources import DataSource
from digitpad.model.class_names import Names, parse_classes
from digitpad.store.class_sets import find_set


def data_help() -> str:
    return tr(
        "an ink file, a folder per label, CSV, .npz, IDX or Quick, Draw! files, or one of {names}",
        names=joined_names(NAMED_SETS),
    )


def add_data_options(parser: ArgumentParser, *, with_set: bool = False) -> None:
    add = parser.add_argument_group(tr("data")).add_argument
    if with_set:
        add("--set", help=tr("your drawings of a set that `digitpad sets` lists"))
    summary = tr("keep only these classes, or give all of them these names, or the word digits")
    add("--classes", metavar="A,B,C", help=summary)
    add("--from", dest="root", type=Path, metavar="FOLDER", help=tr("where a named set is"))
    add("--download", action="store_true", help=tr("download a named set that is not there"))


def chosen_classes(options: Namespace) -> Names | None:
    try:
        return None if options.classes is None else parse_classes(options.classes)
    except DigitpadError as error:
        raise SettingError(f"--classes: {error}") from error


def chosen_data(options: Namespace, given: Path | None) -> DataSource | None:
    """None if no data is given."""
    named = given and (set_called(str(given)) if options.root or options.download else None)
    if (options.root or options.download) and not named:
        message = tr("--from and --download are for {names}", names=joined_names(NAMED_SETS))
        raise SettingError(message)
    if wanted := getattr(options, "set", None):
        if given or options.classes:
            raise SettingError(tr("--set takes the place of other data, and has its own classes"))
        return DataSource(drawn=find_set(options.store, wanted).class_names)
    if given is None:
        return None
    source = DataSource(options.root, named, download=options.download) if named else given
    return replace(DataSource.of(source), classes=chosen_classes(options))


def required_data(options: Namespace, given: Path | None) -> DataSource | None:
    """`chosen_data`, for a command in which --classes means nothing without data."""
    if (source := chosen_data(options, given)) is None and options.classes:
        raise SettingError(tr("--classes needs data whose classes it names"))
    return source
