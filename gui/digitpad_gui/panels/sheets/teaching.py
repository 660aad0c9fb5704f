"""Teaching is a choice of its own, since a pile has many writers and typing must change nothing."""

from digitpad.base.errors import DigitpadError
from digitpad_gui.base.text import counted
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.state.samples import Edit, SamplesState
from digitpad_gui.state.sheets import OpenSheets


def teach_value(sheets: OpenSheets, samples: SamplesState, teacher: Teacher) -> None:
    sheets.leaving.emit()
    try:
        digits = sheets.pile.samples(sheets.spot) if sheets.pile else []
    except DigitpadError as error:
        sheets.troubled.emit(f"This number cannot be taught: {error}")
        return

    def learn() -> None:
        teacher.teach()
        sheets.said.emit(f"Saved {counted(len(digits), 'digit')} in My handwriting.")

    samples.edit(Edit(keep=digits), []).finished.connect(learn)
