"""Why a value is in doubt. Piles and JSON hold these in English, whoever opens them later."""

import re

from digitpad.base.language import tr, tr_later

UNCLEAR = tr_later("The writing is unclear.")
SEVERAL = tr_later("There is more than one number here.")
UNREAD = tr_later("There is ink here, but no number was read.")
NOTHING_READ = tr_later("There is ink here, but nothing was read.")
NO_NUMBER = tr_later("This was read as words, where a number is expected.")
WRITTEN_WORDS = tr_later("Handwritten words and letters are often misread.")
AMBIGUOUS = tr_later("It may mean {whole} or {decimal}; type which.")

# Of a form's fields
WORDS = tr_later("This was read as words, which are often misread.")
STRAYS = tr_later("This number runs over the edge of its field.")
CUT_OFF = tr_later("This field is not wholly in the picture.")
BY_RULES = tr_later("This looks most like {read}, but {chosen} fits the form's rules.")
BLANK = tr_later("This field is blank.")
DIGIT_COUNT = tr_later("The number of digits is {found}, but should be {wanted}.")
NOT_A_NUMBER = tr_later("This should be a number.")
TOO_LOW = tr_later("This is below the lowest allowed, {limit}.")
TOO_HIGH = tr_later("This is above the highest allowed, {limit}.")
WRONG_SUM = tr_later("The parts add up to {total}.")
WRONG_PART = tr_later("{name} is not the sum of this and the others.")
NO_SUM = tr_later("The sum cannot be checked, since {name} is not a number.")

_WITH_VALUES = {
    template: re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", re.escape(template)))
    for template in (
        *(AMBIGUOUS, BY_RULES, DIGIT_COUNT, TOO_LOW, TOO_HIGH),
        *(WRONG_SUM, WRONG_PART, NO_SUM),
    )
}


def in_words(reason: str) -> str:
    """A stored reason in the user's language."""
    if not reason:
        return ""
    for template, pattern in _WITH_VALUES.items():
        if match := pattern.fullmatch(reason):
            return tr(template, **match.groupdict())
    return tr(reason)
