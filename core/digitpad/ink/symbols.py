"""Whether a picture shows one symbol. Unlike a digit, 川 or = is made of several marks."""

from digitpad.ink.digit_ink import find_digit
from digitpad.ink.layout.grouping import Scorer
from digitpad.ink.lone import THUMBNAIL, is_blank, lone_glyph, single_glyph
from digitpad.ink.pictures import Page
from digitpad.ink.strengths import thumbnail

SMALL = 128  # pixels a side; no page is so small
MAX_MARKS = 12  # a Chinese character has fewer, and a page more
LIKELY = 0.75  # the top probability from which the model knows the marks as one of its classes


def is_one_symbol(page: Page, scorer: Scorer) -> bool:
    if max(page.pixels.shape[:2]) <= SMALL or is_blank(page) or lone_glyph(page, scorer):
        return True
    ink = find_digit(thumbnail(page.pixels, THUMBNAIL))
    glyph = single_glyph(page) if ink and len(ink.marks) <= MAX_MARKS else None
    return bool(glyph and scorer(glyph.frame[None]).max() >= LIKELY)
