"""The names of data sets. Cards store them in English, and they are translated where shown."""

import re

from digitpad.base.language import tr, tr_later
from digitpad.model.card import MNIST_TEST_SET

YOUR_SAMPLES = tr_later("your samples")
LESS_LEARNED = tr_later("{data}, less {count} that it learned")
BEFORE_LEARNED = tr_later("{data}, before it learned that too")
HELD_OUT = tr_later("a held-out {share} of {data}")
TEST_PART = tr_later("{data}'s test part")
ANONYMOUS = tr_later("data set {code}")
_OUTERMOST_FIRST = (
    LESS_LEARNED,
    BEFORE_LEARNED,
    HELD_OUT,
    TEST_PART,
    ANONYMOUS,
    MNIST_TEST_SET,
    YOUR_SAMPLES,
)


def shown_set(name: str) -> str:
    """Any other name is that of a user's file, and stays as it is."""
    for template in _OUTERMOST_FIRST:
        pattern = re.sub(
            r"{(\w+)}", r"(?P<\1>[0-9a-f,%]+)", template.replace("{data}", "(?P<data>.+)")
        )
        if match := re.fullmatch(pattern, name):
            return tr(template, **{key: shown_set(part) for key, part in match.groupdict().items()})
    return name
