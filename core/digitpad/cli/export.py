"""`digitpad export`."""

import sys
from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import check_destination
from digitpad.base.errors import SettingError
from digitpad.base.language import tr
from digitpad.cli.common import DONE, Commands, add_model_option, chosen_model
from digitpad.model.onnx_export import ONNX, export_onnx


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "export",
        help=tr("write a model as ONNX, or its run as plain PyTorch"),
        description=tr(
            "FILE.py and FILE.ipynb get the run that made the model, as a script or a notebook "
            "that needs only PyTorch. FILE.onnx gets the model itself, with normalization and "
            "calibration inside. Its input `image` is float32 [batch, 1, 28, 28], ink 1 on "
            "paper 0; its output is `probabilities`."
        ),
    )
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("ends in .onnx, .py or .ipynb"))
    add_model_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from digitpad.explain.takehome import command, writing

    path, suffix = options.file, options.file.suffix.lower()
    if suffix == ONNX.suffix:
        check_destination(path, ONNX)
        export_onnx(chosen_model(options), path)
        return DONE
    writers = {".py": writing.export_script, ".ipynb": writing.export_notebook}
    if suffix not in writers:
        raise SettingError(tr("{path}: the name must end in .onnx, .py or .ipynb", path=path))
    card = chosen_model(options).card
    writers[suffix](card, path)
    if omissions := command.left_out(card):
        heading = tr("The code leaves out the following, so its accuracy will differ:")
        print(heading, *(f"- {tr(each)}" for each in omissions), sep="\n", file=sys.stderr)
    return DONE
