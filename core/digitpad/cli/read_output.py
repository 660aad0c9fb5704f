"""`digitpad read --out`. PowerShell 5.1 re-encodes whatever is redirected with `>`."""

from argparse import Namespace
from pathlib import Path

from digitpad.base.destinations import CSV, FileKind, head
from digitpad.base.errors import SettingError
from digitpad.base.language import tr, tr_later

# Ink files share this ending, so only results of this command count as the same kind.
RESULTS = FileKind(
    tr_later("an earlier result of `read --json`"),
    ".jsonl",
    lambda path: head(path).startswith(b'{"source":') and b'"strokes"' not in head(path),
    needs_suffix=False,
)
TEXT = FileKind(tr_later("a text file"), ".txt", CSV.matches)


def settle_format(options: Namespace) -> FileKind | None:
    """Lets the ending of `--out` choose a format that no option names, and gives the file's kind.

    A workbook is written by the code for `--xlsx`, so it has no kind here.
    """
    out: Path | None = options.out
    if out is None:
        return None
    if options.xlsx:
        raise SettingError(tr("--out cannot go with --xlsx, which names its own file"))
    if not (options.json or options.csv or options.tables):
        match out.suffix.lower():
            case ".xlsx":
                options.xlsx, options.out = out, None
                return None
            case ".json" | ".jsonl":
                options.json = True
            case ".csv":
                options.csv = True
            case ending if ending != TEXT.suffix:
                raise SettingError(
                    tr("{path}: the name must end in .csv, .jsonl, .txt or .xlsx", path=out)
                )
    if options.json:
        return RESULTS
    return CSV if options.csv or options.tables or options.form else TEXT
