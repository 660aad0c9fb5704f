"""Reading a page as a copy of a form."""

from itertools import pairwise

from msgspec.structs import replace

from digitpad.ink.pictures import Page
from digitpad.ink.pointing import box_at, middle
from digitpad.ink.strokes import Box
from digitpad.paper.forms.alignment import Landmarks, align
from digitpad.paper.forms.form import Field, Form
from digitpad.paper.forms.rules import with_best_readings
from digitpad.paper.reading import Digit, Number, Reading
from digitpad.paper.sheets import boxes, reasons
from digitpad.paper.sheets.areas import Read, read_area
from digitpad.paper.sheets.building import has_ink, value_of
from digitpad.paper.sheets.sheet import Row, Sheet, Value, as_text

APART = 1.0  # heights: digits further apart than this are two numbers, unless they are in boxes
RULE_WIDTH = 0.08  # of a field's shorter side, which is left out when it is read by itself


def filled(page: Page, form: Form, read: Read) -> Sheet | None:
    """A row for each field, or None if the page does not match the form."""
    if not (alignment := align(page, Landmarks.of_form(form), form.size)):
        return None
    pixels = alignment.straightened(page.pixels, form.size)
    flat = Page(page.source, (pixels.shape[1], pixels.shape[0]), pixels, rotation=0)
    zoom, rotation = flat.size[0] / form.size[0], alignment.rotation(form.size)
    areas = [boxes.scaled(field.box, zoom) for field in form.fields]
    reading, size = read(flat), boxes.turned_size(page.size, rotation)

    def on_page(box: Box) -> Box:
        own = page.own_box(alignment.box(boxes.scaled(box, 1 / zoom)))
        return boxes.turned(own, page.size, rotation)

    values = []
    for field, area, held in zip(form.fields, areas, _by_field(reading, areas), strict=True):
        value = _number(held, field) if held else _without_number(flat, area, reading, field, read)
        value = replace(value, area=area).moved(on_page)
        x, y, width, height = on_page(boxes.grown(area, -area[2] / 10, -area[3] / 10))
        is_shown = min(x, y, size[0] - x - width, size[1] - y - height) >= 0
        values.append(value if is_shown else replace(value, doubt=reasons.CUT_OFF))
    rows = tuple(
        Row((Value(field.name, is_label=True, amount=""), value), 1)
        for field, value in zip(form.fields, with_best_readings(values, form.fields), strict=True)
    )
    source, notes = as_text(page.source), tuple(reading.notes)
    return Sheet(source, size, rows, rotation=rotation, notes=notes, is_form=True)


def _by_field(reading: Reading, areas: list[Box]) -> list[dict[Number, list[Digit]]]:
    """Each field's numbers, with their digits that are in it. Numbers in two fields are parted."""
    held: list[dict[Number, list[Digit]]] = [{} for _ in areas]
    for number in reading.numbers:
        homes = [box_at(areas, middle(digit.box), 0) for digit in number.digits]
        if not (inside := [home for home in homes if home is not None]):
            continue
        for digit, home in zip(number.digits, homes, strict=True):
            if home is None:  # it has strayed from the field of its number
                home = inside[box_at([areas[i] for i in inside], middle(digit.box)) or 0]
            held[home].setdefault(number, []).append(digit)
    # What is printed in a field, such as "/10", is no part of what is written there.
    return [{n: digits for n, digits in own.items() if not n.printed} or own for own in held]


def _number(held: dict[Number, list[Digit]], field: Field) -> Value:
    numbers = sorted(held, key=lambda number: number.box[0])
    digits = [digit for number in numbers for digit in held[number]]
    texts = [
        number.text if held[number] == number.digits else _part_text(held[number])
        for number in numbers
    ]
    is_one = len(digits) == field.digits or all(
        boxes.is_level(a.box, b.box) and b.box[0] - a.box[0] - a.box[2] < APART * a.box[3]
        for a, b in pairwise(numbers)
    )
    value = value_of(("" if is_one else " ").join(texts), numbers, digits)
    value = replace(value, is_label=False)
    if len(numbers) > 1 and len(digits) != field.digits:
        return replace(value, doubt=reasons.SEVERAL)
    is_parted = any(held[number] != number.digits for number in numbers)
    return (
        replace(value, doubt=reasons.STRAYS) if is_parted and len(digits) != field.digits else value
    )


def _part_text(digits: list[Digit]) -> str:
    return "".join(d.glyph.before.strip() + d.character for d in digits).lstrip(".,/:")


def _without_number(page: Page, area: Box, reading: Reading, field: Field, read: Read) -> Value:
    """Words, a blank, or a number that shows only when the field is read by itself."""
    words = [word for word in reading.words if boxes.lies_in(word.box, area)]
    text = " ".join(word.text for word in words)
    if not words and not has_ink(page, area):
        return Value(box=area)
    if field.has_rules or len(text) < 3:
        inset = RULE_WIDTH * min(area[2:])
        alone = read_area(page, boxes.grown(area, -inset, -inset), read)
        numbers = [value for *_, value in alone.values() if value.marks and "?" not in value.text]
        if len(numbers) == 1:
            return replace(numbers[0], doubt=reasons.UNCLEAR, is_label=False)
    if words:
        box = boxes.around(word.box for word in words)
        return Value(text, box, confidence=0, is_label=True, doubt=reasons.WORDS)
    return Value(box=area, confidence=0, doubt=reasons.UNREAD)
