"""From labels as files have them to classes: the ten digits, or a set's own.

A reader gives `Examples` whose class names are just the labels that it met. Only then is it
decided what they stand for.
"""

import re
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.full_width import plain_number
from digitpad.base.language import tr, trn
from digitpad.base.progress import Note
from digitpad.data.datasets import Examples, join
from digitpad.ink.framing import Frames
from digitpad.model import forward
from digitpad.model.class_names import (
    DIGIT_NAMES,
    Names,
    are_digits,
    check_class_count,
    checked_names,
    in_order,
    listing,
    tidy_name,
)
from digitpad.model.modelfile import load_model
from digitpad.model.verdicts import SURE
from digitpad_assets import BUILT_IN_MODEL

GLANCE = 50  # examples of each class that show whether it is a digit
_QUOTED_NUMBER = re.compile(r"^b?'(\d+)'$")
_WHOLE_FLOAT = re.compile(r"[+-]?\d+[.,]\d+([eE][+-]?\d{1,2})?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """Pictures that are to be answered, such as Kaggle's test.csv."""

    frames: Frames  # [n, 28, 28]
    ids: Sequence[object]  # the file's own, or else from 1 on
    name: str = ""

    @classmethod
    def of(cls, frames: Frames) -> Unlabelled:
        return cls(frames, range(1, len(frames) + 1))

    def __len__(self) -> int:
        return len(self.frames)


def labelled(
    frames: Frames, texts: Iterable[object], strokes: NDArray[np.object_] | None = None
) -> Examples:
    """Examples whose classes are their distinct labels."""
    places: dict[object, int] = {}
    labels = np.array([places.setdefault(text, len(places)) for text in texts], np.int64)
    met = Examples(frames, labels, "", tuple(_name_of(text) for text in places), strokes)
    check_class_count(len(names := in_order(dict.fromkeys(met.class_names))))
    return relabelled(met, names)


def _name_of(label: object) -> str:
    """Spreadsheets and NumPy write the label 5 as 5.0, or as 5.000e+00, and ARFF files as '5'."""
    text = label.decode(errors="replace") if isinstance(label, bytes) else str(label).strip()
    text = plain_number(_QUOTED_NUMBER.sub(r"\1", text))
    if _WHOLE_FLOAT.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    return tidy_name(text)


def merged(parts: Sequence[Examples]) -> Examples:
    """All the parts' examples, with all their classes."""
    names = shared_names(parts)
    return join([relabelled(part, names) for part in parts])


def shared_names(parts: Sequence[Examples]) -> Names:
    if len({part.class_names for part in parts}) == 1:  # a named set has an order of its own
        return parts[0].class_names
    names = in_order(dict.fromkeys(name for part in parts for name in part.class_names))
    check_class_count(len(names))
    return names


def relabelled(examples: Examples, class_names: Names) -> Examples:
    """Labelled by their places among `class_names`, or as digits, less those that have none."""
    places = {name: place for place, name in enumerate(class_names or DIGIT_NAMES)}
    labels = np.array([places.get(name, -1) for name in examples.label_names])[examples.labels]
    result = replace(examples, labels=labels, class_names=class_names)
    return result if (labels >= 0).all() else result.take(labels >= 0)


def show_digits(examples: Examples) -> bool:
    """Whether the labels are 0 to 9 and the pictures are digits. Fashion-MNIST's are clothes.

    The built-in model decides. It agrees with a digit's label or, if the labels have been shuffled
    for an experiment, is at least sure of some digit.
    """
    if not are_digits(examples.class_names):
        return False
    model, digits, votes = load_model(BUILT_IN_MODEL), relabelled(examples, ()), []
    for digit in np.flatnonzero(digits.counts):
        frames = digits.frames[np.flatnonzero(digits.labels == digit)[:GLANCE]]
        chances = forward.softmax(forward.logits(model, frames) / model.card.temperature)
        is_digit = (chances.argmax(axis=1) == digit) | (chances.max(axis=1) >= SURE)
        votes.append(is_digit.mean() > 0.5)
    return bool(np.mean(votes) > 0.5)


def renamed(parts: Sequence[Examples], wanted: Names) -> list[Examples]:
    """With the classes that the user named: some of those that there are, or new names for all."""
    found = shared_names(parts)
    if set(wanted) <= set(found):
        return [relabelled(part, wanted) for part in parts]
    if len(wanted) != len(found):
        raise DigitpadError(
            tr(
                "its {count} labels are {labels}; name some of those, or give {count} new names",
                count=len(found),
                labels=listing(found),
            )
        )
    return [replace(relabelled(part, found), class_names=wanted) for part in parts]


def placed(examples: Examples, shown: Names) -> Examples:
    """With the classes of the set that they belong in: the `shown` one, or else their own."""
    found = examples.class_names
    if set(found) <= set(shown or DIGIT_NAMES):
        return relabelled(examples, shown)
    return relabelled(examples, () if show_digits(examples) else checked_names(found))


def for_model(examples: Examples, class_names: Names) -> Generator[Note, None, Examples]:
    """Labelled as a model of these classes answers."""
    found, known = examples.class_names, class_names or DIGIT_NAMES
    strangers = [name for name in found if name not in known]
    if not strangers:
        return relabelled(examples, class_names)
    if not class_names:
        raise DigitpadError(
            tr(
                "the label {label!r} is outside 0 to 9, and the model reads digits; "
                "train one on these classes first",
                label=strangers[0],
            )
        )
    for first in (0, 1):  # EMNIST numbers its letters from 1
        numbers = tuple(map(str, range(first, first + len(known))))
        if set(found) <= set(numbers):
            yield Note(
                tr(
                    "Its labels are numbers, so {number} is taken as {name}, and so on.",
                    number=first,
                    name=known[0],
                )
            )
            return replace(relabelled(examples, numbers), class_names=class_names)
    kept = relabelled(examples, class_names)
    if not kept:
        raise DigitpadError(
            tr(
                "its labels are {labels}, and the model's classes are {classes}",
                labels=listing(found),
                classes=listing(known),
            )
        )
    left_out = trn(
        "Left out {count} example of a class that the model lacks: {labels}.",
        "Left out {count:,} examples of classes that the model lacks: {labels}.",
        len(examples) - len(kept),
        labels=listing(strangers),
    )
    yield Note(left_out, is_warning=True)
    return kept
