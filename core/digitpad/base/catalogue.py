"""Reads a gettext catalogue straight from its .po file, so that none needs compiling."""

import gettext
import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from digitpad_assets import LANGUAGES

_FIELD = re.compile(r'^(msgctxt|msgid_plural|msgid|msgstr)(?:\[\d+\])? (".*")$', re.MULTILINE)


@dataclass(frozen=True)
class Catalogue:
    language: str
    forms: dict[tuple[str, str], list[str]]  # by context and English text
    form_for: Callable[[int], int]  # which of a plural's forms a count takes

    def translated(self, message: str, context: str = "") -> str:
        forms = self.forms.get((context, message))
        return forms[0] if forms else message

    def counted(self, one: str, count: int) -> str | None:
        forms = self.forms.get(("", one))
        return forms[self.form_for(count)] if forms else None


def load_catalogue(language: str) -> Catalogue:
    return parse_catalogue(language, (LANGUAGES / f"{language}.po").read_text(encoding="utf-8"))


def parse_catalogue(language: str, text: str) -> Catalogue:
    """Entries that are empty, or marked fuzzy as a translation tool's guesses, are left out."""
    forms = {}
    for entry in text.replace('"\n"', "").split("\n\n"):
        fields = [(name, _unquoted(value)) for name, value in _FIELD.findall(entry)]
        named = dict(fields)
        translations = [value for name, value in fields if name == "msgstr"]
        guessed = "#, fuzzy" in entry and named.get("msgid")
        if translations and all(translations) and not guessed:
            forms[named.get("msgctxt", ""), named["msgid"]] = translations
    [header] = forms.pop(("", ""))
    rule = header.partition("plural=")[2].partition(";")[0]
    return Catalogue(language, forms, gettext.c2py(rule))


def _unquoted(value: str) -> str:
    return json.loads(value, strict=False) if "\\" in value else value[1:-1]
