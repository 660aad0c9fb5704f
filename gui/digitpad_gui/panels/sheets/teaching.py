"""Teaching is a choice of its own, since a pile has many writers and typing must change nothing."""

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, trn
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.state.samples import Edit, SamplesState
from digitpad_gui.state.sheets import OpenSheets


def teach_value(sheets: OpenSheets, samples: SamplesState, teacher: Teacher) -> None:
    sheets.leaving.emit()
    try:
        digits = sheets.pile.samples(sheets.spot) if sheets.pile else []
    except DigitpadError as error:
        sheets.troubled.emit(tr("This number cannot be taught: {error}", error=error))
        return

    def learn() -> None:
        if teacher.card.reads_digits:
            teacher.teach()
        sheets.said.emit(
            trn(
                "Saved {count} digit in My handwriting.",
                "Saved {count:,} digits in My handwriting.",
                len(digits),
            )
        )

    samples.edit(Edit(keep=digits), []).finished.connect(learn)
