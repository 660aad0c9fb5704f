"""The `digitpad` command. Each module adds one subcommand. Only training loads torch."""

import io
import os
import sys
import threading
from collections.abc import Sequence

from tqdm import tqdm

from digitpad.base import language
from digitpad.base.arguments import Parser
from digitpad.base.errors import DigitpadError, SettingError
from digitpad.base.system_language import system_language
from digitpad.cli import compare, evaluate, export, forget, form, models, read, teach, train
from digitpad.cli.common import FAILED, INTERRUPTED, WRONG_USAGE, complain
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    language.use(system_language())
    parser = Parser(
        prog="digitpad",
        description="Read handwritten digits, and train the network that reads them.",
        epilog="The window is `digitpad-gui`.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (train, read, form, evaluate, teach, forget, models, compare, export):
        module.add_command(commands)
    parser.set_defaults(library=Library(), store=SampleStore(complain))
    options = parser.parse_args(arguments)
    tqdm.set_lock(threading.RLock())  # its own lock would start a second Python process
    try:
        status = options.run(options)
        sys.stdout.flush()
        return status
    except DigitpadError as error:
        complain(error)
        return WRONG_USAGE if isinstance(error, SettingError) else FAILED
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except OSError as error:
        # The output cannot be written, so Python must not try again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(error)
        return FAILED
