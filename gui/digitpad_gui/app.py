"""`digitpad-gui`. It imports next to nothing itself, because the order of imports matters."""

import sys
from collections.abc import Sequence
from pathlib import Path

from digitpad.base import language
from digitpad.base.arguments import Parser
from digitpad.base.system_language import system_language
from digitpad.base.threads import share_cores_politely


def main(arguments: Sequence[str] | None = None) -> int:
    language.use(system_language())
    parser = Parser(
        prog="digitpad-gui",
        description="Draw a digit and watch a neural network read it.",
        epilog="The commands that need no window are under `digitpad --help`.",
    )
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a picture, a folder of pictures, an ink file or a model to open",
    )
    options = parser.parse_args(arguments)
    share_cores_politely()
    try:
        if sys.platform == "win32":
            import torch  # noqa: F401 (its libraries can fail to load after Qt's)
        from digitpad_gui.wiring import run

        return run(options.files)
    except KeyboardInterrupt:
        return 130
