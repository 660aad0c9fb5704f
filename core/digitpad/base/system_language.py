"""Which of Digitpad's languages the user's system asks for."""

import os
import sys
from pathlib import Path

from digitpad.base.language import ENGLISH
from digitpad_assets import LANGUAGES

VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order
TRADITIONAL = {"hant", "tw", "hk", "mo"}  # the script, and the places that use it by default


def available_languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in LANGUAGES.iterdir() if path.suffix == ".po")]


def system_language() -> str:
    return best_language(_wanted(), available_languages())


def best_language(wanted: list[str], available: list[str]) -> str:
    """`wanted` holds names such as "zh_CN.UTF-8" or "zh-Hans-CN", the favourite first."""
    by_name = {name.lower(): name for name in available}
    for locale in wanted:
        language, *rest = locale.split(".")[0].split("@")[0].replace("-", "_").lower().split("_")
        if language == "zh":  # the script matters, not the place
            rest = ["tw" if TRADITIONAL.intersection(rest) and "hans" not in rest else "cn"]
        for name in "_".join([language, *rest[-1:]]), language:
            if name in by_name:
                return by_name[name]
    return ENGLISH


def _wanted() -> list[str]:
    for variable in VARIABLES:
        if value := os.environ.get(variable):
            return value.split(":")
    return {"win32": _windows_languages, "darwin": _macos_languages}.get(sys.platform, list)()


def _windows_languages() -> list[str]:
    """The display language. `locale.getlocale` gives the regional format, which may differ."""
    import ctypes
    import locale

    identifier = ctypes.windll.kernel32.GetUserDefaultUILanguage()  # type: ignore[attr-defined,unused-ignore]
    return [locale.windows_locale.get(identifier, ENGLISH)]


def _macos_languages() -> list[str]:
    """A program that Finder starts has no LANG."""
    import plistlib

    try:
        content = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
        return plistlib.loads(content).get("AppleLanguages", [])
    except OSError, plistlib.InvalidFileException:
        return []
