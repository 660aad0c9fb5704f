"""The `digitpad` command. Each module adds one subcommand. Only training loads torch."""

import errno
import io
import os
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from digitpad.base import language
from digitpad.base.arguments import Parser
from digitpad.base.errors import DigitpadError, SettingError
from digitpad.base.language import tr
from digitpad.base.libraries import is_load_failure, why_it_cannot_load
from digitpad.base.system_language import system_language
from digitpad.cli import (
    compare,
    evaluate,
    export,
    forget,
    form,
    launcher,
    models,
    read,
    sets,
    teach,
    train,
)
from digitpad.cli.common import FAILED, INTERRUPTED, WRONG_USAGE, complain
from digitpad.ink.folders import expand_wildcards
from digitpad.model.modelfile import MODEL
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:  # redirected, Windows would give them its legacy encoding
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    language.use(system_language())
    parser = Parser(
        prog="digitpad",
        description=tr("Read handwritten digits, and train the network that reads them."),
        epilog=tr("The window is `digitpad-gui`."),
    )
    commands = parser.add_subparsers(title=tr("commands"), metavar="COMMAND", required=True)
    uses = train, read, form, evaluate, teach, forget
    for module in (*uses, models, sets, compare, export, launcher):
        module.add_command(commands)
    parser.set_defaults(library=Library(), store=SampleStore(complain))
    options = parser.parse_args(arguments)
    if "paths" in options:
        options.paths = expand_wildcards(options.paths)
    if "models" in options:
        options.models = [name for given in options.models for name in _model_files(given)]
    tqdm.set_lock(threading.RLock())  # its own lock would start a second Python process
    try:
        status = options.run(options)
        sys.stdout.flush()
        return status
    except DigitpadError as error:
        complain(error)
        return WRONG_USAGE if isinstance(error, SettingError) else FAILED
    except KeyboardInterrupt:
        complain(tr("interrupted"))
        return INTERRUPTED
    except (ImportError, OSError) as error:
        if is_load_failure(error):
            complain(why_it_cannot_load(error))
            return FAILED
        # The output cannot be written, so Python must not try again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not _is_closed_pipe(error):
            complain(error)
        return FAILED


def _model_files(given: str) -> list[str]:
    """A model may also go by its name, which is no path and must stay as it was typed."""
    if given.endswith(MODEL.suffix) and (paths := expand_wildcards([Path(given)])) != [Path(given)]:
        return list(map(str, paths))
    return [given]


def _is_closed_pipe(error: Exception) -> bool:
    """As after `| head`, which is no fault. Windows calls it an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")
