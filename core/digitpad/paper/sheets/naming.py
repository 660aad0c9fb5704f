"""Which words name the numbers that stand in no table."""

from digitpad.ink.layout.pieces import Bounds
from digitpad.ink.strokes import Box
from digitpad.paper.reading import Number, Reading, Word
from digitpad.paper.rows import Token, page_slope
from digitpad.paper.sheets import boxes

# In the number's heights. Words further away do not name it.
REACH_LEFT, REACH_ABOVE = 8, 1.5
LONGEST_CAPTION = 4  # words; more above a number are a sentence


def labels(reading: Reading, lines: list[list[Number]], words: list[Word]) -> dict[Number, Word]:
    """The words to a number's left, or else the print above it, on a page that may lie askew."""
    if not (lines and words):
        return {}
    items: list[Number | Word] = [*reading.numbers, *reading.words]
    upright = {item: boxes.turned(item.box, (0, 0), reading.rotation) for item in items}
    slope = page_slope(
        [Token("", Bounds(x, y, x + w, y + h), h, False, False) for x, y, w, h in upright.values()]
    )
    at = {item: _levelled(box, slope) for item, box in upright.items()}
    names: dict[Number, Word] = {}
    for line in lines:
        for before, number in zip([None, *line], line, strict=False):
            beside = [word for word in words if _is_beside(at[word], at[number])]
            if before:  # handwritten words between two numbers are mostly a unit
                beside = [word for word in beside if word.printed and at[word][0] > at[before][0]]
            if beside:
                names[number] = max(beside, key=lambda word: at[word][0])
    for number in (number for line in lines for number in line if number not in names):
        above = [
            word
            for word in words
            if word.printed and len(word.text.split()) <= LONGEST_CAPTION
            if _is_above(at[word], at[number]) and word not in names.values()
        ]
        if above:
            names[number] = max(above, key=lambda word: at[word][1])
    return names


def _levelled(box: Box, slope: float) -> Box:
    x, y, width, height = box
    return x, y - slope * (x + width / 2), width, height


def _is_beside(word: Box, number: Box) -> bool:
    reach = word[0] + word[2] + REACH_LEFT * number[3]
    return boxes.is_level(word, number) and word[0] < number[0] < reach


def _is_above(word: Box, number: Box) -> bool:
    overlaps = word[0] < number[0] + number[2] and number[0] < word[0] + word[2]
    return overlaps and -word[3] / 2 < number[1] - word[1] - word[3] < REACH_ABOVE * number[3]
