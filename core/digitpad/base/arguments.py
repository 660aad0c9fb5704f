"""A parser of the command line whose own words are in the user's language too."""

import argparse
from typing import Any

from digitpad.base.columns import width, wrapped
from digitpad.base.language import ENGLISH, current, tr, tr_later

# Python ships no translations, so those of argparse's words that users meet are in our catalogue.
ARGPARSE_WORDS = (
    tr_later("%(heading)s:"),
    tr_later("positional arguments"),
    tr_later("options"),
    tr_later("subcommands"),
    tr_later("show this help message and exit"),
    tr_later("show program's version number and exit"),
    tr_later("%(prog)s: error: %(message)s\n"),
    tr_later("argument %(argument_name)s: %(message)s"),
    tr_later("unrecognized arguments: %s"),
    tr_later("not allowed with argument %s"),
    tr_later("ambiguous option: %(option)s could match %(matches)s"),
    tr_later("ignored explicit argument %r"),
    tr_later("the following arguments are required: %s"),
    tr_later("one of the arguments %s is required"),
    tr_later("expected one argument"),
    tr_later("expected at most one argument"),
    tr_later("expected at least one argument"),
    tr_later("invalid %(type)s value: %(value)r"),
    tr_later("invalid choice: %(value)r (choose from %(choices)s)"),
    tr_later("invalid choice: %(value)r, maybe you meant %(closest)r? (choose from %(choices)s)"),
)


class Parser(argparse.ArgumentParser):
    """The parsers of its subcommands are of this class too."""

    def __init__(self, **settings: Any) -> None:
        if current() != ENGLISH:
            vars(argparse)["_"] = tr  # argparse would ask gettext, which reads only compiled files
            settings.setdefault("formatter_class", _WideFormatter)
        super().__init__(**settings)


class _WideFormatter(argparse.HelpFormatter):
    """argparse counts characters, but a terminal counts columns."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return wrapped(text, width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in wrapped(text, width - len(indent)))

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None) -> str:
        prefix = tr("usage: ") if prefix is None else prefix
        stand_in = "_" * width(prefix)
        return super()._format_usage(usage, actions, groups, stand_in).replace(stand_in, prefix, 1)
