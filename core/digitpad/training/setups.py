"""A run, or a sweep of runs, as the user words it: a preset and the settings that change it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from digitpad.base.errors import SettingError
from digitpad.base.language import tr, tr_later
from digitpad.model.recipe import OPTIONS, Recipe
from digitpad.training.presets import (
    DEFAULT_PRESET,
    NO_SYNTHETIC,
    PRESETS,
    SAMPLES,
    SYNTHETIC,
    changed_options,
    make_recipe,
    usual_recipe,
)

MOST_RUNS = 12  # in one sweep; a slip of the finger must not start hundreds


@dataclass(frozen=True)
class Setup:
    preset: str = DEFAULT_PRESET
    options: Mapping[str, str] = field(default_factory=dict)  # by field, such as {"lr": "0.1,1"}
    synthetic: bool = True
    samples: bool = True

    @classmethod
    def of(cls, recipe: Recipe, *, samples: bool = True) -> Setup:
        """What gives `recipe` again, which must come from a preset."""
        options = {key: OPTIONS[key].format(v) for key, v in changed_options(recipe).items()}
        synthetic = bool(recipe.synthetic or not PRESETS[recipe.preset].synthetic)
        return cls(recipe.preset, options, synthetic, samples)

    @classmethod
    def from_stored(cls, stored: Mapping[str, str]) -> Setup:
        """The default, if what was stored makes no sense."""
        options = {key: text for key, text in stored.items() if key in OPTIONS}
        switches = (stored.get(key) != "off" for key in ("synthetic", "samples"))
        setup = cls(stored.get("preset", DEFAULT_PRESET), options, *switches)
        try:
            setup.recipes()
        except SettingError:
            return cls()
        return setup

    def stored(self) -> dict[str, str]:
        """What differs from the default."""
        preset = {} if self.preset == DEFAULT_PRESET else {"preset": self.preset}
        switches = {"synthetic": self.synthetic, "samples": self.samples}
        return {**preset, **self.options} | {key: "off" for key, on in switches.items() if not on}

    def usual_texts(self) -> dict[str, str]:
        """What each option is unless it is changed. The optimizer is always the preset's own."""
        chosen = self.options.get("optimizer")
        usual = usual_recipe(
            self.preset, chosen if chosen in OPTIONS["optimizer"].choices else None
        )
        return {key: option.format(getattr(usual, key)) for key, option in OPTIONS.items()}

    def without_cures(self) -> Setup:
        usual = self.usual_texts()
        options = {key: text for key, text in self.options.items() if key not in CURES}
        return replace(self, options=options | {key: "0" for key in CURES if usual[key] != "0"})

    def changed(self, **options: str) -> Setup:
        return replace(self, options={**self.options, **options})

    def recipes(self) -> list[Recipe]:
        """One for each combination of the values. A wrong setting raises `SettingError`."""
        lists = {key: OPTIONS[key].parse_several(text) for key, text in self.options.items()}
        if (count := prod(map(len, lists.values()))) > MOST_RUNS:
            message = tr_later("a sweep may have up to {most} runs, not {count:,}")
            longest = max(lists, key=lambda key: len(lists[key]))
            raise SettingError(tr(message, most=MOST_RUNS, count=count), longest)
        fixed = {} if self.synthetic else NO_SYNTHETIC
        return [
            make_recipe(self.preset, **dict(zip(lists, values, strict=True)), **fixed)
            for values in product(*lists.values())
        ]

    def arguments(self) -> list[str]:
        """The words that follow `digitpad train`."""
        words = ["--preset", self.preset]
        for key, text in self.options.items():
            words += [OPTIONS[key].flag, text]
        switches = {SYNTHETIC.flag: self.synthetic, SAMPLES.flag: self.samples}
        off = [flag for flag, is_on in switches.items() if not is_on]
        return words if PRESETS[self.preset].is_classic else words + off


# Half a million weights learn 300 digits by heart within a few hundred batches.
OVERFIT = Setup("classic", {"train_size": "300", "epochs": "150", "batch_size": "32", "lr": "0.05"})
# Of a few values tried against that run, these did best on digits from MNIST's training set.
CURES = {"weight_decay": "0.01", "dropout": "0.5", "augmentation": "1"}
