"""Things to put on a page, which a scene measures before it places them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from digitpad.data.pages.canvas import SIDE, Canvas, Label, Points, Span
from digitpad.paper.vocabulary import Kind


@dataclass(frozen=True)
class Item:
    """Something ready to be put on the page, by the left end of its baseline."""

    width: float
    put: Callable[[float, float], object]


def in_a_row(items: Sequence[Item], gaps: Iterable[float]) -> Item:
    starts = np.cumsum(
        [0, *(item.width + gap for item, gap in zip(items[:-1], gaps, strict=False))]
    )

    def put(x: float, y: float) -> None:
        for item, start in zip(items, starts, strict=True):
            if -item.width - SIDE / 4 < x + start < 1.25 * SIDE:
                item.put(x + start, y)

    return Item(starts[-1] + items[-1].width, put)


def label_number(
    canvas: Canvas, text: str, boxes: list[Points], height: float, printed: bool
) -> None:
    """Record a number, given the box of each of its digits."""
    places = [index for index, character in enumerate(text) if character.isdigit()]
    found = [
        Label(int(text[i]), box, height, printed) for i, box in zip(places, boxes, strict=True)
    ]
    found[0].before = {"-": "-", ".": "0."}.get(text[0])
    for (start, left), (end, right) in pairwise(zip(places, found, strict=True)):
        left.after = right.before = text[start + 1 : end]
        left.next = right
    canvas.digits += found
    line = np.array(
        [
            found[0].centre - (0.2 * height, 0),
            *(d.centre for d in found),
            found[-1].centre - (-0.2 * height, 0),
        ]
    )
    canvas.spans.append(Span(Kind.PRINTED_NUMBER if printed else Kind.WRITTEN_NUMBER, line, height))
