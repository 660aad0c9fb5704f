"""Puts the window in a language: our own words, Qt's, and a font that has its letters."""

from contextlib import suppress
from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from digitpad.base import language
from digitpad.base.errors import DigitpadError
from digitpad.base.system_language import available_languages, system_language
from digitpad.store.settings import load_settings

SYSTEM = "system"


def chosen_language() -> str:
    """`SYSTEM`, or the language that was chosen in the View menu."""
    with suppress(DigitpadError):  # the library says so, when it looks for the active model
        if (choice := load_settings().language) != SYSTEM and choice in available_languages():
            return choice
    return SYSTEM


def language_of(choice: str) -> str:
    return system_language() if choice == SYSTEM else choice


def can_show(name: str) -> bool:
    """Without a font for it, as on a bare Linux, Chinese would be rows of empty boxes."""
    is_chinese = QLocale(name).language() == QLocale.Language.Chinese
    return not is_chinese or bool(
        QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
    )


@cache
def _system_families() -> list[str]:
    return QApplication.font().families()


def speak(name: str) -> None:
    """Call it before any widget is made."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    language.use(name)
    QLocale.setDefault(QLocale.system() if name == language.ENGLISH else QLocale(name))
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
    families = _system_families()
    if name != language.ENGLISH:
        translator = QTranslator(app)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if translator.load(f"qtbase_{name}", folder):
            app.installTranslator(translator)
        # Only one, so that an exported SVG names the very font by which its words were measured.
        families = [*filter(QFontDatabase.hasFamily, language.font_names())][:1] or families
    if families != (font := app.font()).families():
        font.setFamilies(families)
        app.setFont(font)
