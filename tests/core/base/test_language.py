import ctypes
import plistlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.base import language, system_language
from digitpad.base.columns import padded, width, wrapped
from digitpad.base.full_width import plain_number
from digitpad.base.language import joined_names, joined_sentences, tr, trc, trn

POLISH = r"""
msgid ""
msgstr ""
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && "
"(n%100<12 || n%100>14) ? 1 : 2);\n"

#: a/file.py
msgid ""
"cannot write "
"{path}"
msgstr "nie można zapisać \"{path}\"\n"

msgctxt "the button"
msgid "Train"
msgstr "Trenuj"

msgid "{count} page"
msgid_plural "{count} pages"
msgstr[0] "{count} strona"
msgstr[1] "{count} strony"
msgstr[2] "{count} stron"

#, fuzzy
msgid "Guessed"
msgstr "Zgadnięte"

msgid "Empty"
msgstr ""

#~ msgid "Gone"
#~ msgstr "Nie ma"
"""


@pytest.fixture
def unset(monkeypatch):
    for variable in system_language.VARIABLES:
        monkeypatch.delenv(variable, raising=False)


def test_a_third_language_is_one_more_file(tmp_path, monkeypatch):
    (tmp_path / "pl.po").write_text(POLISH, encoding="utf-8", newline="\r\n")
    for module in "catalogue", "system_language":
        monkeypatch.setattr(f"digitpad.base.{module}.LANGUAGES", tmp_path)
    monkeypatch.setenv("LANGUAGE", "de:pl_PL:en")
    language.use(system_language.system_language())
    assert tr("cannot write {path}", path="{a}") == 'nie można zapisać "{a}"\n'
    assert (trc("the button", "Train"), tr("Train")) == ("Trenuj", "Train")
    pages = [trn("{count} page", "{count} pages", count) for count in (1, 3, 12)]
    assert pages == ["1 strona", "3 strony", "12 stron"]
    assert [tr(text) for text in ("Guessed", "Empty", "Gone", "")] == [
        "Guessed",
        "Empty",
        "Gone",
        "",
    ]
    assert trn("{count} cell", "{count} cells", 2) == "2 cells"


def test_lists_and_sentences_are_joined_as_the_language_does():
    assert (joined_names("ab"), joined_sentences("A.", "", "{B}.")) == ("a, b", "A. {B}.")
    language.use("zh_CN")
    assert (joined_names("ab"), joined_sentences("甲。", "", "乙。")) == ("a、b", "甲。乙。")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_SG.GB2312"}, "zh_CN"),
        ({"LANGUAGE": "zh", "LANG": "en_US.UTF-8"}, "zh_CN"),
        ({"LANGUAGE": "fr:zh_CN:en", "LANG": "C"}, "zh_CN"),
        ({"LANGUAGE": "en_GB:zh_CN", "LANG": "zh_CN.UTF-8"}, "en"),
        ({"LANGUAGE": "", "LC_MESSAGES": "zh_CN", "LANG": "en_US"}, "zh_CN"),
        ({"LC_ALL": "C", "LANG": "zh_CN.UTF-8"}, "en"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANGUAGE": "zh-Hans-HK"}, "zh_CN"),
        ({"LANGUAGE": "../zh_CN:@:_"}, "en"),
    ],
)
def test_the_variables_are_read_in_gettexts_order(unset, monkeypatch, variables, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language.system_language() == expected


@pytest.mark.parametrize(("number", "expected"), [(0x804, "zh_CN"), (0x409, "en"), (0x1400, "en")])
def test_windows_gives_its_display_language(unset, monkeypatch, number, expected):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: number)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(system_language, "sys", SimpleNamespace(platform="win32"))
    assert system_language.system_language() == expected


def test_macos_gives_its_list_of_preferred_languages(unset, monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(system_language, "sys", SimpleNamespace(platform="darwin"))
    assert system_language.system_language() == "en"
    preferences = tmp_path / "Library/Preferences/.GlobalPreferences.plist"
    preferences.parent.mkdir(parents=True)
    wanted = {"AppleLanguages": ["ja-JP", "zh-Hans-US", "en-US"]}
    preferences.write_bytes(plistlib.dumps(wanted, fmt=plistlib.FMT_BINARY))
    assert system_language.system_language() == "zh_CN"


def test_english_and_the_python_api_load_no_catalogue(monkeypatch):
    check = "assert 'digitpad.base.catalogue' not in sys.modules"
    command = f"import sys; from digitpad.cli import main; main(['models']); {check}"
    subprocess.run([sys.executable, "-c", command], check=True, capture_output=True)
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    command = f"import sys, digitpad; digitpad.Recognizer(); {check}"
    subprocess.run([sys.executable, "-c", command], check=True)


def test_a_wide_character_takes_two_columns():
    assert [width(text) for text in ("abc", "准确率", "e\N{COMBINING ACUTE ACCENT}")] == [3, 6, 1]
    assert (padded("轮", 4), padded("轮", 4, right=True)) == ("轮  ", "  轮")


@given(
    st.lists(st.sampled_from(["学", "习率，", "（轮）", "“好”。", " --lr ", " x "]), max_size=40)
)
def test_wrapping_loses_nothing_and_strands_no_punctuation(pieces):
    text = "".join(pieces)
    lines = wrapped(text, 12)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    for line in lines:
        assert width(line) <= 12 and line[0] not in " ，。）”" and line[-1] not in "（“-"


def test_only_numbers_lose_their_full_width():
    assert plain_number("－１２。５") == "-12.5"
    assert plain_number("１，２３４") == "1,234"
    assert plain_number("４班。") == "４班。"
