"""What the commands share: exit statuses, options and ways of speaking."""

import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction

from digitpad.base.devices import DEVICES
from digitpad.base.language import tr
from digitpad.model.modelfile import Model
from digitpad.recognizer import Recognizer, open_model

type Commands = _SubParsersAction[ArgumentParser]
DONE, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130


def printable(text: object) -> str:
    """Escape control characters, so that a name cannot steer the terminal or break a line."""
    return "".join(repr(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in str(text))


def complain(message: object) -> None:
    print(f"digitpad: {printable(message)}", file=sys.stderr)


def add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        choices=DEVICES,
        default="auto",
        help=tr("auto reads on the CPU, and trains on a GPU if there is one"),
    )


def add_model_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", help=tr("a model's ID, name or file (default: the active model)")
    )


def chosen_model(options: Namespace) -> Model:
    return open_model(options.model, options.library, complain)


def chosen_recognizer(options: Namespace) -> Recognizer:
    return Recognizer(chosen_model(options), options.device)
