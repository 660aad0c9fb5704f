"""What loading a data set had to say, gathered for one message."""

from dataclasses import dataclass, field

from digitpad.base.progress import Note
from digitpad_gui.base.text import capitalized, counted

SHOWN_REMARKS = 2  # there may be one for each picture


@dataclass
class LoadingNotes:
    failures: list[str] = field(default_factory=list)  # one for each input that was left out
    remarks: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [capitalized(text).removesuffix(".") + "." for text in self.remarks[:SHOWN_REMARKS]]
        if more := self.remarks[SHOWN_REMARKS:]:
            parts.append(f"And {counted(len(more), 'more remark')}.")
        if self.failures:
            parts.append(f"{counted(len(self.failures), 'input')} could not be used.")
        return " ".join(parts)

    def take(self, event: object) -> None:
        if isinstance(event, Note):
            (self.failures if event.is_failure else self.remarks).append(event.text)
