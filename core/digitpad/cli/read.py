"""`digitpad read`."""

import io
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from tqdm import tqdm

from digitpad.base.destinations import check_destination, write_file
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.threads import share_cores_politely
from digitpad.cli.common import (
    DONE,
    FAILED,
    Commands,
    add_device_option,
    add_model_option,
    chosen_recognizer,
    complain,
    printable,
)
from digitpad.cli.read_output import settle_format
from digitpad.ink.failures import Failure
from digitpad.ink.folders import list_files
from digitpad.ink.inkfile import is_ink_file
from digitpad.ink.pictures import count_pages
from digitpad.model.verdicts import Verdict
from digitpad.paper.reading import Reading
from digitpad.paper.spreadsheet import BYTE_ORDER_MARK, SPREADSHEET_DIGITS, csv_line

if TYPE_CHECKING:
    from digitpad.paper.sheets.sheet import Sheet

type Results = Iterator[Reading | Failure]


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "read",
        help=tr("read the numbers in pictures, PDFs, folders and ink files"),
        description=tr("Print the handwritten numbers in each input, with their signs."),
    )
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="PATH",
        help=tr("a picture (such as JPEG, HEIC or AVIF), a PDF, an ink file (.jsonl) or a folder"),
    )
    parser.add_argument("--single", action="store_true", help=tr("each input is one digit"))
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--json", action="store_true", help=tr("a JSON line each, with verdicts, words and tables")
    )
    output.add_argument(
        "--csv", action="store_true", help=tr("a CSV row each, with its whole text")
    )
    output.add_argument("--tables", action="store_true", help=tr("CSV with a cell for each number"))
    output.add_argument(
        "--xlsx", type=Path, metavar="FILE", help=tr("write a workbook, with its doubts marked")
    )
    parser.add_argument(
        "--form",
        type=Path,
        metavar="FILE",
        help=tr("the pages are copies of this form, and each gives one row (see `digitpad form`)"),
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help=tr("write to this file; its ending (.csv, .jsonl, .txt, .xlsx) can set the format"),
    )
    add_model_option(parser)
    add_device_option(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    share_cores_politely()
    if kind := settle_format(options):
        inputs = [file for file in list_files(options.paths) if isinstance(file, Path)]
        check_destination(options.out, kind, [*inputs, options.form])
    recognizer = chosen_recognizer(options)
    status, any_read = DONE, False
    # With `disable=None` the bar shows only on a terminal, and `delay` spares short runs of it.
    bar = tqdm(unit=" " + tr("inputs"), disable=None, leave=False, delay=0.5)
    bar.total = None if bar.disable else _count(options.paths)

    def watched[T: Reading | Sheet](results: Iterator[T | Failure]) -> Iterator[T | Failure]:
        nonlocal status, any_read
        for result in results:
            if isinstance(result, Failure):
                status = FAILED
                note(str(result))
            else:
                any_read = True
                for text in result.notes:
                    note(f"{result.source}: {text}")
                if options.form and not getattr(result, "is_form", False):
                    status = FAILED
            yield result
            bar.update()

    def note(text: str) -> None:
        bar.clear()
        complain(text)

    results = watched(recognizer.read_files(options.paths, single=options.single, on_note=note))
    if options.xlsx or options.tables or options.form:
        from digitpad.cli.read_sheets import sheet_lines

        lines = sheet_lines(options, recognizer, watched, note)
    elif options.json or options.csv:
        lines = _json_lines(results) if options.json else _csv_lines(results)
    else:
        lines = _text_lines(results, any(map(Path.is_dir, options.paths)))
    if kind:
        with bar:
            content = "".join(lines).encode(errors="backslashreplace")
        if not any_read:  # an earlier result is worth more than a list of failures
            raise DigitpadError(
                tr("nothing could be read, so {path} was not written", path=options.out)
            )
        write_file(options.out, content, kind)
        return status
    is_csv = options.csv or options.tables or (options.form and not options.json)
    if is_csv and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # the rows bring their own line ends
    shares_terminal = sys.stdout.isatty()
    with bar:
        for line in lines:
            if shares_terminal:
                bar.clear()
            sys.stdout.write(line)
    return status


def _count(paths: Iterable[Path]) -> int | None:
    """How many results to expect, unless an ink file holds an unknown number."""
    files = list(list_files(paths))
    if any(isinstance(file, Path) and is_ink_file(file) for file in files):
        return None
    return sum(count_pages(file) if isinstance(file, Path) else 1 for file in files)


def _text_lines(results: Results, has_folder: bool) -> Iterator[str]:
    """The bare text for one input; for several, a line of source and text for each row."""
    first = list(islice(results, 2))
    named = has_folder or len(first) > 1
    for result in chain(first, results):
        if isinstance(result, Reading):
            prefix = f"{printable(result.source)}\t" if named else ""
            yield "".join(f"{prefix}{row}\n" for row in result.text.split("\n"))


def _json_lines(results: Results) -> Iterator[str]:
    for result in results:
        line = result.as_dict() if isinstance(result, Reading) else dict(vars(result))
        # A file's name may hold bytes that are not text, which JSON cannot carry.
        for key in line.keys() & {"source", "error"}:
            line[key] = line[key].encode(errors="backslashreplace").decode()
        yield msgspec.json.encode(line).decode() + "\n"


def _csv_lines(results: Results) -> Iterator[str]:
    yield BYTE_ORDER_MARK + csv_line(["source", "text", "verdict", "confidence", "error"])
    for result in results:
        if not isinstance(result, Reading):
            yield csv_line([result.source, "", "", "", result.error])
        elif not result.digits:
            yield csv_line([result.source, "", "", "", ""])
        else:
            numbers = [number for number in result.numbers if number.digits[0] in result.digits]
            # A sign is no digit, but it does not put its number in doubt.
            verdicts = [n.verdict for n in numbers] + [
                d.verdict for d in result.digits if not d.glyph.sign
            ]
            worst, lowest = (
                max(verdicts, key=list(Verdict).index),
                min(n.confidence for n in numbers),
            )
            yield csv_line([result.source, _kept_as_text(result.text), worst, round(lowest, 4), ""])


def _kept_as_text(text: str) -> str:
    """An apostrophe goes before text that a spreadsheet might change: 007, 3/4, 9:30 or 1,200."""
    is_plain = len(text) <= SPREADSHEET_DIGITS and not re.search(r"^0.|[ .,/:]", text, re.DOTALL)
    return text if is_plain else f"'{text}"
