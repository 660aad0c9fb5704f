"""A form, and its file."""

import json
import math
from collections import Counter
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import msgspec
from msgspec import Struct

from digitpad.base.destinations import FileKind, write_file
from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import check_format
from digitpad.base.language import tr, tr_later
from digitpad.ink.strokes import Box

FORMAT = 1
LANDMARK_BYTES = 128  # a SIFT descriptor
LONGEST_SIDE = 1400  # of a form, in its own units; small print still has corners at this size
MOST_BYTES = 10_000_000  # a form of a thousand fields has under one million


def _form_text(path: Path) -> str:
    """In whichever Unicode an editor saved it, or "" if the file is of another kind."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        if b'"fields"' in content:
            raise DigitpadError(tr("{path}: the form must be saved as UTF-8", path=path)) from None
        return ""
    return text if '"format"' in text and '"fields"' in text else ""


def _may_replace(path: Path) -> bool:
    if text := _form_text(path):
        with suppress(msgspec.DecodeError):
            check_format(path, text, FORMAT)
    return bool(text)


FORM = FileKind(tr_later("a Digitpad form"), ".digitpad-form", _may_replace)


class Field(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    box: Box
    lowest: float | None = None
    highest: float | None = None
    digits: int | None = None
    sum_of: tuple[str, ...] = ()  # the names of other fields

    @property
    def has_rules(self) -> bool:
        return bool(self.sum_of) or {self.lowest, self.highest, self.digits} != {None}


class Form(Struct, frozen=True, kw_only=True):
    """It holds no picture: only the fields, and landmarks of the print around them."""

    format: int = FORMAT
    size: tuple[int, int]
    fields: tuple[Field, ...]
    points: bytes  # [landmarks, 2] little-endian float32
    descriptors: bytes  # [landmarks, 128] bytes

    def __post_init__(self) -> None:
        check_fields(self.fields)
        count = len(self.descriptors) / LANDMARK_BYTES
        if len(self.points) != 8 * count or not count or not count.is_integer():
            raise DigitpadError(tr("its landmarks are damaged"))
        if not 0 < min(self.size) <= max(self.size) <= LONGEST_SIDE:
            raise DigitpadError(tr("a side of its size must be 1 to {limit}", limit=LONGEST_SIDE))
        for field in self.fields:
            x, y, width, height = field.box
            if not (-width < x < self.size[0] and -height < y < self.size[1]):
                raise DigitpadError(tr("the field {name} lies off the page", name=field.name))

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    @classmethod
    def load(cls, path: str | Path) -> Form:
        path = Path(path)
        with file_errors(path):
            content = _form_text(path)
        if not content:
            raise DigitpadError(tr("{path}: not a Digitpad form", path=path))
        try:
            check_format(path, content, FORMAT)
            try:
                return msgspec.json.decode(content, type=cls)
            except DigitpadError as error:
                raise DigitpadError(f"{path}: {error}") from error
        except msgspec.DecodeError as error:
            raise DigitpadError(
                tr("{path}: the form is damaged ({error})", path=path, error=error)
            ) from error

    def save(self, path: str | Path) -> None:
        """A field to a line, so that its name and rules are easy to edit by hand."""
        parts = {key: msgspec.json.encode(getattr(self, key)) for key in self.__struct_fields__}
        fields = (msgspec.json.format(msgspec.json.encode(f), indent=0) for f in self.fields)
        parts["fields"] = b"[\n    %s\n  ]" % b",\n    ".join(fields)
        lines = (b'  "%s": %s' % (key.encode(), part) for key, part in parts.items())
        write_file(Path(path), b"{\n%s\n}\n" % b",\n".join(lines), FORM)


def check_fields(fields: tuple[Field, ...]) -> None:
    names = Counter(field.name for field in fields)
    if not fields:
        raise DigitpadError(tr("a form needs at least one field"))
    for field in fields:
        if fault := _fault(field, names):
            raise DigitpadError(fault)
    try:
        TopologicalSorter({field.name: field.sum_of for field in fields}).prepare()
    except CycleError as error:
        raise DigitpadError(
            tr("the field {name} is part of its own sum", name=error.args[1][0])
        ) from error


def _fault(field: Field, names: Counter[str]) -> str:
    if not field.name.strip():
        return tr("each field needs a name")
    if names[field.name] > 1:
        return tr("the field {name} is there twice; give each its own name", name=field.name)
    if not all(map(math.isfinite, field.box)) or min(field.box[2:]) <= 0:
        return tr("the field {name} has an empty box", name=field.name)
    if field.lowest is not None and field.highest is not None and field.lowest > field.highest:
        return tr("the field {name} has its lowest value above its highest", name=field.name)
    if field.digits is not None and field.digits < 1:
        return tr("the field {name} must have at least one digit", name=field.name)
    if len(set(field.sum_of)) < len(field.sum_of):
        return tr("the field {name} has a field twice in its sum", name=field.name)
    if unknown := [name for name in field.sum_of if name not in names]:
        return tr(
            "the field {name} is a sum of {part}, but no field has that name",
            name=field.name,
            part=unknown[0],
        )
    return ""
