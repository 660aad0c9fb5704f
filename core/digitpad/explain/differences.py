"""What sets some runs apart, and what would make it unfair to compare them."""

import re
from collections.abc import Collection, Sequence

from digitpad.base.language import joined_names, tr
from digitpad.model.card import Card
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import changed_options, describe, differing_options


def columns(cards: Sequence[Card]) -> list[str]:
    """The options in which the runs differ, other than by their presets alone."""
    recipes = [card.recipe for card in cards if card.is_repeatable]
    chosen = {field for recipe in recipes for field in changed_options(recipe)}
    return [field for field in differing_options(recipes) if field in chosen]


def shared(cards: Sequence[Card]) -> list[str]:
    """The changes to their presets that all of several runs have, in a word or two each."""
    if len(cards) < 2:
        return []
    first, *others = (_phrases(card).values() for card in cards)
    return [phrase for phrase in first if all(phrase in other for other in others)]


def short_name(
    card: Card,
    known: Collection[str] = (),
    fields: Collection[str] = (),
    *,
    with_preset: bool = True,
) -> str:
    """A run's default name, less the `known` phrases and those of `fields`. A user's name stays."""
    default = describe(card.recipe)
    if not (card.is_repeatable and card.name.startswith(default)):
        return card.name
    phrases = _phrases(card)
    said = {*known, *(phrase for field, phrase in phrases.items() if field in fields)}
    listed = joined_names([card.recipe.preset, *phrases.values()])
    # The library numbers a name that it already has, and the number is shown anyway.
    rest = re.sub(r" \(\d+\)$", "", card.name.removeprefix(listed))
    left = [phrase for phrase in phrases.values() if phrase not in said]
    return joined_names([card.recipe.preset, *left] if with_preset or not left else left) + rest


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
