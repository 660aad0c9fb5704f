"""The named recipes."""

from dataclasses import replace
from typing import Any

from digitpad.base.errors import SettingError
from digitpad.model.card import Recipe

DEFAULT_PRESET = "standard"
NO_SYNTHETIC = {"synthetic": 0, "non_digits": 0}  # changes that leave a recipe the data alone
_QUICK = Recipe(
    "quick",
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
    "classic": Recipe("classic", epochs=10, batch_size=64, lr=0.01, momentum=0.5, optimizer="sgd"),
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


def make_recipe(preset: str = DEFAULT_PRESET, **changes: Any) -> Recipe:
    """A preset with some of its fields changed. A value of None keeps the preset's own."""
    if preset not in PRESETS:
        raise SettingError(f"the preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    return replace(PRESETS[preset], **{k: v for k, v in changes.items() if v is not None})


def parse_hidden(text: str) -> tuple[int, ...]:
    """ "512, 256" to (512, 256), and "none" to no hidden layer: a linear classifier."""
    if text.strip().lower() == "none":
        return ()
    sizes = text.replace(",", " ").split()
    if not sizes or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise SettingError(f"hidden sizes must be like 512,256 or the word none, not {text!r}")
    return tuple(map(int, sizes))


def format_hidden(hidden: tuple[int, ...]) -> str:
    return ",".join(map(str, hidden)) or "none"


def describe(recipe: Recipe) -> str:
    """The preset and whatever differs from it, such as "quick, sigmoid, seed 3"."""
    preset = PRESETS.get(recipe.preset, recipe)
    words = {
        "hidden": f"hidden {format_hidden(recipe.hidden)}" if recipe.hidden else "linear",
        "activation": recipe.activation,
        "loss": recipe.loss,
        "epochs": f"{recipe.epochs} epoch{'s' * (recipe.epochs != 1)}",
        "batch_size": f"batch {recipe.batch_size}",
        "lr": f"rate {recipe.lr:g}",
        "momentum": f"momentum {recipe.momentum:g}",
        "seed": f"seed {recipe.seed}",
        "synthetic": f"{recipe.synthetic or 'no'} synthetic",
    }
    changed = [word for key, word in words.items() if getattr(recipe, key) != getattr(preset, key)]
    return ", ".join([recipe.preset, *changed])
