"""A form's fields while they are being marked. Nothing is read by them until they are used."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from digitpad.base.language import tr
from digitpad.ink.strokes import Box
from digitpad.paper.forms.form import Field


class FormDraft(QObject):
    changed = Signal()
    open_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.is_open = False
        self.page = 0  # the copy that the boxes are marked on
        self.fields: list[Field] = []
        self.selected = 0
        self._undone: list[list[Field]] = []
        self._done: list[list[Field]] = []
        self._start: tuple[int, list[Field]] | None = None  # of work that may be taken up again

    @property
    def field(self) -> Field | None:
        return self.fields[self.selected] if self.fields else None

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def open(self, page: int, fields: list[Field]) -> None:
        if self._start != (page, fields):
            self._start, self.page, self._done, self._undone = (page, fields), page, [], []
            self.fields, self.selected = fields, 0
        self.is_open = True
        self.changed.emit()
        self.open_changed.emit(True)

    def close(self) -> None:
        self._start = None
        self.leave()

    def leave(self) -> None:
        """Esc is easily pressed once too often, so the work waits for the next opening."""
        if self.is_open:
            self.is_open = False
            self.open_changed.emit(False)

    def select(self, index: int) -> None:
        if index != self.selected and 0 <= index < len(self.fields):
            self._show(self.fields, index)

    def set_fields(self, fields: list[Field], selected: int = 0) -> None:
        if fields != self.fields:
            self._done.append(self.fields)
            self._undone.clear()
            self._show(fields, selected)

    def add(self, box: Box) -> None:
        taken = {field.name for field in self.fields}
        names = (
            tr("Field {number}", number=len(self.fields) + step)
            for step in range(1, len(taken) + 2)
        )
        name = next(name for name in names if name not in taken)
        self.set_fields([*self.fields, Field(name, box)], len(self.fields))

    def change(self, index: int, **changes: object) -> None:
        """A new name is also taken up by the sums that the field is part of."""
        old, new = self.fields[index], replace(self.fields[index], **changes)
        fields = [new if field is old else field for field in self.fields]
        self.set_fields([_renamed(field, old.name, new.name) for field in fields], self.selected)

    def clear(self) -> None:
        """Remove the selected field."""
        if old := self.field:
            rest = [_renamed(field, old.name, None) for field in self.fields if field is not old]
            self.set_fields(rest, self.selected)

    def undo(self) -> None:
        if self._done:
            self._undone.append(self.fields)
            self._show(self._done.pop(), self.selected)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self.fields)
            self._show(self._undone.pop(), self.selected)

    def _show(self, fields: list[Field], selected: int) -> None:
        self.fields, self.selected = fields, max(min(selected, len(fields) - 1), 0)
        self.changed.emit()


def _renamed(field: Field, old: str, new: str | None) -> Field:
    parts = (new if name == old else name for name in field.sum_of)
    return replace(field, sum_of=tuple(name for name in parts if name is not None))
