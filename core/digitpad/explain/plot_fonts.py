"""Fonts for matplotlib, whose own has no Chinese and would draw empty boxes."""

from contextlib import suppress
from itertools import chain

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from digitpad.base.language import font_names

USUAL = "DejaVu Sans"  # it comes with matplotlib


def families_for(text: str) -> tuple[list[str], set[str]]:
    """Fonts that have the characters of `text` between them, and the characters that none has."""
    families = [USUAL]
    missing = _lacking(font_manager.get_font(font_manager.findfont(USUAL)), set(text) - {"\n"})
    if missing:
        _notice_new_fonts()
    entries = [e for e in font_manager.fontManager.ttflist if not e.name.startswith("Last Resort")]
    suited = (entry for name in font_names() for entry in entries if entry.name == name)
    for entry in chain(suited, entries):
        if not missing:
            break
        with suppress(OSError, RuntimeError):  # a font that was removed, or is damaged
            left = _lacking(FT2Font(entry.fname, face_index=entry.index), missing)
            if left != missing:
                families.append(entry.name)
            missing = left
    return families, missing


def _lacking(font: FT2Font, characters: set[str]) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}


def _notice_new_fonts() -> None:
    """matplotlib lists the system's fonts once, at its first use, and never again."""
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with suppress(OSError, RuntimeError):
            font_manager.fontManager.addfont(path)
