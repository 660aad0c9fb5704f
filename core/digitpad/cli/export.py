"""`digitpad export`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import check_destination
from digitpad.cli.common import DONE, Commands, add_model_option, chosen_model
from digitpad.model.onnx_export import ONNX, export_onnx


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "export",
        help="write a model as ONNX",
        description="Write one ONNX file, with normalization and calibration inside. Its input "
        "`image` is float32 [batch, 1, 28, 28], ink 1 on paper 0; its output is `probabilities`.",
    )
    parser.add_argument("file", type=Path, metavar="FILE.onnx")
    add_model_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    check_destination(options.file, ONNX)
    export_onnx(chosen_model(options), options.file)
    return DONE
