"""What loading a data set had to say, gathered for one message."""

from dataclasses import dataclass, field

from digitpad.base.language import joined_sentences, trn
from digitpad.base.progress import Note
from digitpad_gui.base.text import as_sentence

SHOWN_REMARKS = 2  # there may be one for each picture


@dataclass
class LoadingNotes:
    failures: list[str] = field(default_factory=list)  # one for each input that was left out
    remarks: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [as_sentence(text.removesuffix(".")) for text in self.remarks[:SHOWN_REMARKS]]
        if more := len(self.remarks[SHOWN_REMARKS:]):
            parts.append(trn("And {count} more remark.", "And {count:,} more remarks.", more))
        if failed := len(self.failures):
            parts.append(
                trn(
                    "{count} input could not be used.",
                    "{count:,} inputs could not be used.",
                    failed,
                )
            )
        return joined_sentences(*parts)

    def take(self, event: object) -> bool:
        """Whether it was a note."""
        if isinstance(event, Note):
            (self.failures if event.is_failure else self.remarks).append(event.text)
        return isinstance(event, Note)
