"""A form's rules choose between the readings of an unclear number, and name what breaks them.

They never change a clear number, and one that they do change stays a doubt.
"""

from collections.abc import Sequence
from decimal import Decimal
from heapq import nlargest

from msgspec.structs import replace

from digitpad.paper.forms.form import Field
from digitpad.paper.sheets import reasons
from digitpad.paper.sheets.amounts import amount
from digitpad.paper.sheets.sheet import Sheet, State, Value

type Readings = list[tuple[str, float]]  # texts, each with its odds against the likeliest

SLIP = 0.01  # the odds that a writer breaks a rule; a reading must be likelier to be preferred
CONFIRMED = 20  # a sum settles a doubt if its readings are this much likelier than any others
MOST_SUMS = 2000  # partial sums that are followed


def with_best_readings(values: Sequence[Value], fields: Sequence[Field]) -> list[Value]:
    read = {field.name: value for field, value in zip(fields, values, strict=True)}
    options = {field.name: _allowed(read[field.name], field) for field in fields}
    confirmed = set()
    for field in fields:
        names = [*field.sum_of, field.name]
        if field.sum_of and (ways := _ways_to_add_up([options[name] for name in names])):
            (odds, texts), *others = ways
            if odds >= SLIP:
                options |= {name: [(text, 1.0)] for name, text in zip(names, texts, strict=True)}
                is_as_read = list(texts) == [read[name].text for name in names]
                if is_as_read and all(odds > CONFIRMED * other for other, _ in others):
                    confirmed |= set(names)

    def chosen(name: str) -> Value:
        value, (text, odds) = read[name], options[name][0]
        if text != value.text:
            doubt = reasons.BY_RULES.format(read=value.text, chosen=text)
            odds = dict(_readings(value)).get(text, odds)
            return replace(value, text=text, doubt=doubt, confidence=value.confidence * odds)
        return (
            replace(value, doubt="")
            if name in confirmed and value.doubt == reasons.UNCLEAR
            else value
        )

    return list(map(chosen, read))


def with_problems(sheet: Sheet, fields: Sequence[Field]) -> Sheet:
    """A wrong sum puts its total in doubt, and once the total is checked, its parts."""
    values = sheet.fields
    fields = [field for field in fields if {field.name, *field.sum_of} <= values.keys()]
    problems = {f.name: _broken(values[f.name].text, values[f.name].amount, f) for f in fields}
    for field in fields:
        if field.sum_of and (problem := _wrong_sum(field, values)):
            problems[field.name] = problems[field.name] or problem
            if values[field.name].state is not State.READ:
                for name in field.sum_of:
                    if values[name].state is State.READ and not problems.get(name):
                        problems[name] = reasons.WRONG_PART.format(name=field.name)

    def change(row: int, column: int, value: Value) -> Value:
        name = sheet.rows[row].cells[0].text
        return replace(value, problem=problems.get(name, "")) if column else value

    return sheet.changed(change)


def number_in(text: str, decided: str | None = None) -> Decimal | None:
    """For a rule, 07 is seven, though a spreadsheet gets it as text."""
    if text.isascii() and text.isdigit():
        return Decimal(text)
    plain = (amount(text, ".") or amount(text, ",")) if decided is None else decided
    return Decimal(plain) if plain else None


def _broken(text: str, decided: str | None, field: Field) -> str:
    if not field.has_rules:
        return ""
    if not text:
        return reasons.BLANK
    if field.digits and (count := sum(map(str.isdigit, text))) != field.digits:
        return reasons.DIGIT_COUNT.format(found=count, wanted=field.digits)
    if field.lowest is None and field.highest is None:
        return ""
    if (number := number_in(text, decided)) is None:
        return reasons.NOT_A_NUMBER
    if field.lowest is not None and float(number) < field.lowest:
        return reasons.TOO_LOW.format(limit=f"{field.lowest:.15g}")
    if field.highest is not None and float(number) > field.highest:
        return reasons.TOO_HIGH.format(limit=f"{field.highest:.15g}")
    return ""


def _wrong_sum(field: Field, values: dict[str, Value]) -> str:
    """A blank part counts as nothing."""
    total = Decimal(0)
    for name in field.sum_of:
        if (part := number_in(values[name].text or "0", values[name].amount)) is None:
            return reasons.NO_SUM.format(name=name)
        total += part
    own = values[field.name]
    is_right = number_in(own.text, own.amount) == total
    return "" if is_right else reasons.WRONG_SUM.format(total=f"{total:f}")


def _readings(value: Value) -> Readings:
    """With a speck or a rule taken for a digit or a sign, the truth is one character shorter."""
    text, readings = value.text, dict(value.readings())
    if len(text) > 1:
        odds = min((1 - value.confidence) / len(text), 0.5)
        readings = {text[:i] + text[i + 1 :]: odds for i in range(len(text))} | readings
    return sorted((readings | {text: 1.0}).items(), key=lambda each: (-each[1], each[0] != text))


def _allowed(value: Value, field: Field) -> Readings:
    """Those within the field's own rules, with their odds against the likeliest of them."""
    if value.doubt and value.marks:
        fitting = [each for each in _readings(value) if not _broken(each[0], None, field)]
        if fitting and fitting[0][1] >= SLIP:
            return [(text, odds / fitting[0][1]) for text, odds in fitting]
    return [(value.text, 1.0)]


def _ways_to_add_up(options: list[Readings]) -> list[tuple[float, tuple[str, ...]]]:
    """The two likeliest choices of readings in which the last is the sum of the others."""
    sums: dict[Decimal, list[tuple[float, tuple[str, ...]]]] = {Decimal(0): [(1.0, ())]}
    for index, readings in enumerate(options, 1):
        sign = -1 if index == len(options) else 1
        longer: dict[Decimal, list[tuple[float, tuple[str, ...]]]] = {}
        for text, odds in readings:
            if (number := number_in(text or "0")) is not None:
                for total, ways in sums.items():
                    grown = [(so_far * odds, (*texts, text)) for so_far, texts in ways]
                    key = total + sign * number
                    longer[key] = nlargest(2, longer.get(key, []) + grown)
        sums = dict(nlargest(MOST_SUMS, longer.items(), key=lambda each: each[1][0][0]))
    return sums.get(Decimal(0), [])
