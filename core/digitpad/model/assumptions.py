"""What a checkpoint does not say of its model: its activation, normalization and classes."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr
from digitpad.ink.framing import MEAN, STD
from digitpad.model.card import Card
from digitpad.model.class_names import Names
from digitpad.model.recipe import CLASSES, Activation


class Normalization(NamedTuple):
    """A pixel from 0 to 1 becomes (pixel - mean) / std."""

    mean: float
    std: float

    @classmethod
    def parse(cls, text: str) -> Normalization:
        if text in NORMALIZATIONS:
            return NORMALIZATIONS[text]
        try:
            mean, std = map(float, text.split(","))
        except ValueError:
            mean = std = math.nan
        if not (abs(mean) <= 255 and 1e-6 <= std <= 255):
            raise SettingError(
                tr(
                    "the normalization must be one of {names}, or a mean and a positive standard "
                    "deviation such as 0.286,0.353, not {given!r}",
                    names=joined_names(NORMALIZATIONS),
                    given=text,
                )
            )
        return cls(mean, std)

    def __str__(self) -> str:
        """What `parse` takes."""
        names = (name for name, usual in NORMALIZATIONS.items() if usual == self)
        return next(names, f"{self.mean:g},{self.std:g}")

    @property
    def code(self) -> str:
        """As a student wrote it."""
        special = {"0-1": "ToTensor()", "0-255": "0…255"}
        return special.get(str(self), f"Normalize({self.mean:g}, {self.std:g})")


NORMALIZATIONS = {
    "0-1": Normalization(0.0, 1.0),
    "mnist": Normalization(MEAN, STD),
    "half": Normalization(0.5, 0.5),
    "0-255": Normalization(0.0, 1 / 255),
}


@dataclass(frozen=True)
class Assumptions:
    """None leaves one open."""

    activation: Activation | None = None
    normalization: Normalization | None = None
    class_names: Names | None = None  # none, for digits

    def __bool__(self) -> bool:
        return self != Assumptions()

    def over(self, card: Card) -> Assumptions:
        """With those that are open taken from `card`."""
        return Assumptions(
            self.activation or card.recipe.activation,
            self.normalization or Normalization(card.mean, card.std),
            card.class_names if self.class_names is None else self.class_names,
        )

    def applied(self, card: Card) -> Card:
        whole = self.over(card)
        assert whole.activation and whole.normalization and whole.class_names is not None
        if (count := len(whole.class_names) or CLASSES) != card.classes:
            raise SettingError(
                tr(
                    "the model has {outputs} outputs, so it needs as many classes, not {count}",
                    outputs=card.classes,
                    count=count,
                )
            )
        recipe, (mean, std) = replace(card.recipe, activation=whole.activation), whole.normalization
        return replace(card, recipe=recipe, mean=mean, std=std, class_names=whole.class_names)
