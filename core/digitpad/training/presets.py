"""The named recipes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr, tr_later
from digitpad.model.recipe import OPTIONS, Optimizer, Recipe

DEFAULT_PRESET = "standard"
NO_SYNTHETIC = {"synthetic": 0, "non_digits": 0}  # changes that leave a recipe the data alone
_QUICK = Recipe(
    preset="quick",
    epochs=4,
    batch_size=1000,
    lr=0.04,
    momentum=0.8,
    weight_decay=0.03,
    even_start=True,
    augmentation=0.7,
    smoothing=0.03,
    synthetic=12_000,
    non_digits=4_000,
)
PRESETS = {
    "classic": Recipe(
        preset="classic", epochs=10, batch_size=64, lr=0.01, momentum=0.5, optimizer="sgd"
    ),
    "quick": _QUICK,
    "standard": replace(
        _QUICK,
        preset="standard",
        epochs=19,
        lr=0.035,
        augmentation=0.9,
        synthetic=50_000,
        non_digits=15_000,
        generated_share=0.5,
    ),
    "best": replace(
        _QUICK,
        preset="best",
        epochs=215,
        lr=0.02,
        augmentation=1.0,
        even_start=False,  # as the built-in model had it
        synthetic=160_000,
        non_digits=48_000,
        generated_share=0.35,  # a long run learns them anyway, and MNIST gains from the room
    ),
}
PRESET_SUMMARIES = {
    "classic": tr_later("The PyTorch tutorial's recipe: plain SGD on MNIST alone."),
    "quick": tr_later("A few seconds, for trying ideas."),
    "standard": tr_later("Reads real handwriting nearly as well as the built-in model."),
    "best": tr_later("A minute or more: the recipe of the built-in model."),
}
AUGMENTATION = 1.0  # what switching it on gives a preset that has none
# What suits an optimizer that is not the preset's own: under classic's constant rate and small
# batches, and under the others' schedule and large ones.
_CLASSIC_WITH: dict[Optimizer, dict[str, Any]] = {
    "adam": {"lr": 0.001, "momentum": 0.9},
    "muon": {"lr": 0.002, "momentum": 0.8},
}
_OTHERS_WITH: dict[Optimizer, dict[str, Any]] = {
    "sgd": {"lr": 0.1, "momentum": 0.9, "weight_decay": 0.0},
    "adam": {"lr": 0.005, "momentum": 0.9, "weight_decay": 0.0},
}
# The options that are the same in every preset, so a change to one outlasts a change of preset.
SHARED_OPTIONS = tuple(
    field for field in OPTIONS if len({getattr(recipe, field) for recipe in PRESETS.values()}) == 1
)


@dataclass(frozen=True)
class Ingredient:
    """What joins the data unless it is switched off. The classic preset takes none."""

    flag: str  # that switches it off
    label: str
    help: str


SYNTHETIC = Ingredient(
    "--no-synthetic",
    tr_later("Synthetic handwriting"),
    tr_later("Teaches it styles that MNIST lacks, and what is not a digit"),
)
SAMPLES = Ingredient(
    "--no-samples", tr_later("Include my samples"), tr_later("Keeps what you have taught it")
)


def make_recipe(preset: str = DEFAULT_PRESET, **values: Any) -> Recipe:
    """A preset with some of its fields changed. A value of None keeps the preset's own."""
    if preset not in PRESETS:
        message = tr_later("the preset must be one of {choices}, not {given!r}")
        raise SettingError(tr(message, choices=joined_names(PRESETS), given=preset))
    given = {field: value for field, value in values.items() if value is not None}
    suited = _CLASSIC_WITH if PRESETS[preset].is_classic else _OTHERS_WITH
    return replace(PRESETS[preset], **suited.get(given.get("optimizer", ""), {}) | given)


def usual_recipe(preset: str, optimizer: str | None) -> Recipe:
    """What a recipe is measured against: its preset, with the values that its optimizer brings."""
    return replace(make_recipe(preset, optimizer=optimizer), optimizer=PRESETS[preset].optimizer)


def changed_options(recipe: Recipe) -> dict[str, Any]:
    """The fewest values that `make_recipe` needs to give the recipe's options."""
    if recipe.preset not in PRESETS:
        return {}
    usual = usual_recipe(recipe.preset, recipe.optimizer)
    values = {field: getattr(recipe, field) for field in OPTIONS}
    return {field: value for field, value in values.items() if value != getattr(usual, field)}


def differing_options(recipes: Sequence[Recipe]) -> list[str]:
    """The options in which the recipes differ, other than by their presets alone."""
    changed = {field for recipe in recipes for field in changed_options(recipe)}
    return [
        field
        for field in OPTIONS
        if field in changed and len({getattr(recipe, field) for recipe in recipes}) > 1
    ]


def changes(recipe: Recipe) -> list[str]:
    """Whatever differs from the recipe's preset, in a word or two each."""
    phrases = [OPTIONS[field].phrase(value) for field, value in changed_options(recipe).items()]
    if (count := recipe.synthetic) != PRESETS.get(recipe.preset, recipe).synthetic:
        phrases.append(tr("{count} synthetic", count=count) if count else tr("no synthetic"))
    return phrases


def describe(recipe: Recipe) -> str:
    """Such as "quick, sigmoid, seed 3"."""
    return joined_names([recipe.preset, *changes(recipe)])


def what_differs(recipe: Recipe, among: Sequence[Recipe]) -> str:
    """What sets one of some recipes apart from the rest, such as "rate 0.1"."""
    fields = differing_options(among)
    if len(fields) > 1:  # the rest would be a list of what it does not do
        fields = [field for field in fields if field in changed_options(recipe)]
    phrases = [OPTIONS[field].phrase(getattr(recipe, field)) for field in fields]
    is_one_preset = all(other.preset == recipe.preset for other in among)
    return joined_names(phrases if phrases and is_one_preset else [recipe.preset, *phrases])
