"""The named recipes."""

from dataclasses import dataclass, replace
from typing import Any

from digitpad.base.errors import SettingError
from digitpad.model.recipe import OPTIONS, Recipe

DEFAULT_PRESET = "standard"
NO_SYNTHETIC = {"synthetic": 0, "non_digits": 0}  # changes that leave a recipe the data alone
_QUICK = Recipe(
    preset="quick",
    epochs=4,
    batch_size=1000,
    lr=0.04,
    momentum=0.8,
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
        synthetic=160_000,
        non_digits=48_000,
        generated_share=0.35,  # a long run learns them anyway, and MNIST gains from the room
    ),
}
PRESET_SUMMARIES = {
    "classic": "The PyTorch tutorial's recipe: plain SGD on MNIST alone.",
    "quick": "A few seconds, for trying ideas.",
    "standard": "Reads real handwriting nearly as well as the built-in model.",
    "best": "A minute or more: the recipe of the built-in model.",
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
    "Synthetic handwriting",
    "Teaches it styles that MNIST lacks, and what is not a digit",
)
SAMPLES = Ingredient("--no-samples", "Include my samples", "Keeps what you have taught it")


def make_recipe(preset: str = DEFAULT_PRESET, **values: Any) -> Recipe:
    """A preset with some of its fields changed. A value of None keeps the preset's own."""
    if preset not in PRESETS:
        raise SettingError(f"the preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    return replace(PRESETS[preset], **{k: v for k, v in values.items() if v is not None})


def changes(recipe: Recipe) -> list[str]:
    """Whatever differs from the recipe's preset, in a word or two each."""
    preset = PRESETS.get(recipe.preset, recipe)
    phrases = [
        option.phrase(value)
        for field, option in OPTIONS.items()
        if (value := getattr(recipe, field)) != getattr(preset, field)
    ]
    if recipe.synthetic != preset.synthetic:
        phrases.append(f"{recipe.synthetic or 'no'} synthetic")
    return phrases


def describe(recipe: Recipe) -> str:
    """Such as "quick, sigmoid, seed 3"."""
    return ", ".join([recipe.preset, *changes(recipe)])
