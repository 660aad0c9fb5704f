"""From picture files to glyphs. Pillow and OpenCV load only when a picture is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from digitpad.ink.pictures.glyphs import single_glyph
    from digitpad.ink.pictures.pages import Page, open_pages

__all__ = ["PICTURE_SUFFIXES", "Page", "open_pages", "single_glyph"]

PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif"),
    *(".tif", ".tiff", ".heic", ".heif"),
)
_MODULES = {"Page": "pages", "open_pages": "pages", "single_glyph": "glyphs"}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
