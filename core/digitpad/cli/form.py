"""`digitpad form`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.language import tr
from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import (
    DONE,
    Commands,
    add_device_option,
    add_model_option,
    chosen_recognizer,
    printable,
)


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "form",
        help=tr("make a form from a filled copy, for read --form"),
        description=tr(
            "Make a field of each number that is written on the first page, named by the "
            "print beside it. Further copies let the form keep only what they share, the print. "
            "The file is JSON: edit it to rename fields and to add rules."
        ),
    )
    parser.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help=tr("a picture, a PDF or a folder")
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.digitpad-form")
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    # These would slow the start of every other command.
    from digitpad.base.destinations import check_destination
    from digitpad.paper.forms.form import FORM

    share_cores_politely()
    check_destination(options.out, FORM, options.paths)
    form = chosen_recognizer(options).make_form(options.paths)
    form.save(options.out)
    for field in form.fields:
        parts = f" = {' + '.join(field.sum_of)}" if field.sum_of else ""
        print(printable(field.name + parts))
    return DONE
