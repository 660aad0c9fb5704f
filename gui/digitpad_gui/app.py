"""`digitpad-gui`. All else is imported late, so that even a failed import gets its message."""

import ctypes
import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib.util import find_spec
from pathlib import Path

from digitpad_gui.last_resort import tell


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        tell(_explained(error))
        return 1


def _run(arguments: Sequence[str] | None) -> int:
    from digitpad.base import language
    from digitpad.base.system_language import system_language
    from digitpad.base.threads import share_cores_politely

    language.use(system_language())
    if isinstance(sys.stdout, io.TextIOWrapper):  # a redirected help may hold any language
        sys.stdout.reconfigure(encoding="utf-8")
    files = _parse(arguments) if sys.stdout else _parse_without_a_console(arguments)
    share_cores_politely()
    if sys.platform == "win32":
        _prepare_for_torch()
    from digitpad_gui.wiring import run

    return run(files)


def _parse(arguments: Sequence[str] | None) -> list[Path]:
    from digitpad.base.arguments import Parser
    from digitpad.base.language import tr
    from digitpad.ink.folders import expand_wildcards

    parser = Parser(
        prog="digitpad-gui",
        description=tr("Draw a digit and watch a neural network read it."),
        epilog=tr("The commands that need no window are under `digitpad --help`."),
    )
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help=tr("a picture, a folder of pictures, an ink file or a model to open"),
    )
    return expand_wildcards(parser.parse_args(arguments).files)


def _parse_without_a_console(arguments: Sequence[str] | None) -> list[Path]:
    """On Windows the program has none, so its help and its complaints go into a box."""
    said = io.StringIO()
    # Libraries' progress bars write without asking whether there is anything to write to.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    try:
        with redirect_stdout(said), redirect_stderr(said):
            return _parse(arguments)
    except SystemExit:
        tell(said.getvalue())
        raise


def _prepare_for_torch() -> None:
    """Qt brings a part of the C++ runtime, and torch can fail to start once that one is loaded.

    So the system's runtime and torch's first library go before Qt. They take milliseconds, where
    all of torch would hold the window back for seconds.
    """
    from digitpad.base.language import tr
    from digitpad.base.libraries import missing_runtime

    if remedy := missing_runtime():
        tell(tr("Digitpad can read, but cannot train or learn: {remedy}.", remedy=remedy))
    elif (torch := find_spec("torch")) and torch.origin:
        with suppress(OSError):  # importing torch will say what is wrong
            ctypes.CDLL(str(Path(torch.origin).with_name("lib") / "c10.dll"))


def _explained(error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}"
    try:
        from digitpad.base.errors import DigitpadError
        from digitpad.base.language import tr
        from digitpad.base.libraries import is_load_failure, why_it_cannot_load
    except Exception:  # core cannot be imported, and the translations are part of it
        return f"Digitpad cannot start ({cause}). Install it again."
    if isinstance(error, DigitpadError):
        cause = str(error)
    elif is_load_failure(error):
        cause = why_it_cannot_load(error)
    elif sys.stderr:
        traceback.print_exception(error)
    return tr("Digitpad cannot start: {cause}", cause=cause)
