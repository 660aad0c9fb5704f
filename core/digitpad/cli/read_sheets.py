"""`digitpad read` with `--xlsx`, `--tables` or `--form`. Plain reading never imports this."""

from argparse import Namespace
from collections.abc import Callable, Iterator

import msgspec

from digitpad.base.errors import SettingError
from digitpad.base.language import tr
from digitpad.ink.failures import Failure
from digitpad.paper.forms.form import Form
from digitpad.paper.sheets.export import XLSX, as_csv, export, remarks
from digitpad.paper.sheets.layout import lay_out
from digitpad.paper.sheets.sheet import Sheet, as_text
from digitpad.recognizer import Recognizer

type Sheets = Iterator[Sheet | Failure]


def sheet_lines(
    options: Namespace,
    recognizer: Recognizer,
    watched: Callable[[Sheets], Sheets],
    note: Callable[[str], object],
) -> Iterator[str]:
    """What goes to stdout. A page that does not match the form counts as one that failed."""
    if options.single:
        raise SettingError(tr("--single cannot go with --xlsx, --tables or --form"))
    if options.xlsx and options.xlsx.suffix.lower() != XLSX.suffix:
        raise SettingError(
            tr("{path}: the name must end in {suffix}", path=options.xlsx, suffix=XLSX.suffix)
        )
    form = Form.load(options.form) if options.form else None
    sheets = watched(recognizer.read_sheets(options.paths, form=form, on_note=note))
    if options.xlsx:
        note(export(sheets, options.xlsx, form, options.paths).message)
    elif options.json:
        yield from (msgspec.json.encode(_as_dict(sheet)).decode() + "\n" for sheet in sheets)
    else:
        layout = lay_out(sheets, form.names if form else None)
        yield as_csv(layout)
        note(remarks(layout))


def _as_dict(sheet: Sheet | Failure) -> dict[str, object]:
    if isinstance(sheet, Failure):
        return {"source": as_text(sheet.source), "error": as_text(sheet.error)}
    fields = {
        name: {"text": value.text, "confidence": value.confidence, "doubt": value.reason}
        for name, value in sheet.fields.items()
    }
    return {"source": sheet.source, "fields": fields, "notes": sheet.notes}
