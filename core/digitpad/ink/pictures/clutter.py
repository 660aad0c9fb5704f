"""Tell handwriting from the other marks in a picture."""

from digitpad.ink.layout.pieces import typical
from digitpad.ink.pictures.marks import Mark


def handwriting(marks: list[Mark], shape: tuple[int, ...]) -> list[Mark]:
    marks = [m for m in marks if max(shape) < 200 or m.bounds.height < 0.95 * shape[0]]
    size = typical([mark.bounds.size for mark in marks])
    return [mark for mark in marks if mark.bounds.size > 0.08 * size]
