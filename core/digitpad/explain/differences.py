"""What sets some runs apart, and what would make it unfair to compare them."""

import re
from collections.abc import Collection, Sequence

from digitpad.base.language import joined_names, tr
from digitpad.model.card import Card
from digitpad.model.recipe import OPTIONS, Recipe
from digitpad.training.presets import changed_options, describe, differing_options, what_differs


def columns(cards: Sequence[Card]) -> list[str]:
    return differing_options(_recipes(cards))


def shared(cards: Sequence[Card]) -> list[str]:
    """The changes to their presets that all of several runs have, in a word or two each."""
    if len(cards) < 2:
        return []
    first, *others = (_phrases(card).values() for card in cards)
    return [phrase for phrase in first if all(phrase in other for other in others)]


def table_name(card: Card, known: Collection[str], fields: Collection[str]) -> str:
    """A default name, less the `known` phrases and what the columns for `fields` say."""
    left = [p for field, p in _phrases(card).items() if not (field in fields or p in known)]
    return _renamed(card, joined_names([card.recipe.preset, *left]))


def legend_name(card: Card, cards: Sequence[Card]) -> str:
    """A default name, cut down to what sets the run apart from the other `cards`."""
    if len(cards) < 2:
        return card.name
    return _renamed(card, what_differs(card.recipe, _recipes(cards)))


def caveats(cards: Sequence[Card], *, of_loss: bool) -> list[str]:
    """The gravest comes first."""
    doubts = {
        tr("These runs were tested on different digits, so compare them with care."): (
            len({card.test_set for card in cards if card.test_set}) > 1
        ),
        tr("These runs use different losses, so compare their accuracy instead."): (
            of_loss and len({card.recipe.loss for card in cards if not card.imported}) > 1
        ),
        tr("An older or adapted model has only the loss of its batches, which warping raises."): (
            of_loss and any(card.epochs and not card.points for card in cards)
        ),
        tr("A model that was trained elsewhere has no curves."): any(c.imported for c in cards),
    }
    return [words for words, applies in doubts.items() if applies]


def _phrases(card: Card) -> dict[str, str]:
    changed = changed_options(card.recipe)
    return {field: OPTIONS[field].phrase(value) for field, value in changed.items()}


def _recipes(cards: Sequence[Card]) -> list[Recipe]:
    return [card.recipe for card in cards if card.is_repeatable]


def _renamed(card: Card, start: str) -> str:
    """With `start` in place of the recipe's options. A name that the user gave stays as it is."""
    if not (card.is_repeatable and card.name.startswith(describe(card.recipe))):
        return card.name
    rest = card.name.removeprefix(joined_names([card.recipe.preset, *_phrases(card).values()]))
    # The library numbers a name that it already has, and whoever shows this shows the number.
    return start + re.sub(r" \(\d+\)$", "", rest)
