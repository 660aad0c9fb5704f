"""Cards of format 1, which left some things to be told from their names."""

import re
from dataclasses import replace

from digitpad.model.card import MNIST_TEST_SET, Card, Learned

# These are what format 1 stored, so they stay as they are whatever today's wording is.
_PERSONAL_NAME = re.compile(r"My handwriting( \(\d+\))*")
_OWN_TEST_SET = re.compile(r"a held-out 20% of (.+)|(.+)'s test part", re.DOTALL)
_ANONYMOUS = "own data"


def upgrade(card: Card) -> Card:
    """Fill in the fields that came later, as far as they can be known."""
    mnist_alone = card.test_set == MNIST_TEST_SET and not card.samples
    return replace(
        card,
        personal=bool(card.parent and _PERSONAL_NAME.fullmatch(card.name)),
        learned=Learned(mnist=True) if mnist_alone else None,
    )


def without_data_name(card: Card) -> Card:
    """Take out the name of the file or folder that the model was trained on, which is private."""
    match = None if card.learned else _OWN_TEST_SET.fullmatch(card.test_set)
    if not match:
        return card
    start, end = match.span(1 if match[1] else 2)
    return replace(
        card,
        name=card.name.replace(f" on {card.test_set[start:end]}", f" on {_ANONYMOUS}"),
        test_set=card.test_set[:start] + _ANONYMOUS + card.test_set[end:],
    )
