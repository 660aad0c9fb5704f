import ast
import re
import runpy
from pathlib import Path

import pytest
from babel.messages import Catalog, Message

from digitpad.base.catalogue import load_catalogue
from digitpad.base.system_language import available_languages

ROOT = Path(__file__).parents[1]
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "update_catalogues.py"))
# Only the Python API reaches these, or the finder's trainer, and they speak English.
IN_ENGLISH = "data/pages/", "training/finder/", "ink/pixels.py", "model/frames.py"
SPEAKING = re.compile(r"(Digitpad|Setting)Error|Note|complain|say|set(Text|ToolTip|WindowTitle)")


@pytest.fixture(scope="module")
def source():
    return SCRIPT["from_source"]()


@pytest.mark.parametrize("language", available_languages()[1:])
def test_every_message_is_translated_with_its_placeholders(source, language):
    """If this fails, run scripts/update_catalogues.py and fill in what it lists."""
    template, mistakes = source
    catalogue = SCRIPT["updated"](language, template)
    assert not mistakes and not SCRIPT["faults"](catalogue)
    by_babel = {
        (m.context or "", m.id[0] if m.pluralizable else m.id): [*m.string]
        if m.pluralizable
        else [m.string]
        for m in catalogue
        if m.id
    }
    assert load_catalogue(language).forms == by_babel


@pytest.mark.parametrize(
    ("english", "translation", "fault"),
    [
        ("{count:,} of {name}", "{name}: {count:,}", ""),
        ("{name}", "", "not translated"),
        ("{name}", "{nom}", "its placeholders differ"),
        ("{share:.0%}", "{share}", "its placeholders differ"),
        ("%(default)s", "%(default)r", "its placeholders differ"),
        ("default: %(default)s", "%(default)s, 5%", "its placeholders differ"),
        ("{name}", "{name", "a brace is unmatched"),
        ("&File", "Datei", "its menu key (&) differs"),
    ],
)
def test_faulty_translations_are_found(english, translation, fault):
    assert SCRIPT["fault_in"](Message(english, translation)) == fault


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("TITLE = tr('a')", "before the language is chosen"),
        ("def f(title=tr('a')): pass", "before the language is chosen"),
        ("lambda: tr(f'a {b}')", "written out"),
        ("lambda: tr('a' if b else 'c')", "written out"),
        ("lambda: trn('a {b}', 'many {b}', 2)", "no value is given for {b}"),
    ],
)
def test_faulty_calls_are_found(code, mistake):
    [found] = SCRIPT["extract"](code, "file.py", Catalog())
    assert mistake in found


def test_no_error_or_notice_is_written_past_the_catalogue():
    """A walk through the window meets few of them."""
    bare = []
    for path in *(ROOT / "core").rglob("*.py"), *(ROOT / "gui").rglob("*.py"):
        if any(part in path.as_posix() for part in IN_ENGLISH):
            continue
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = ast.unparse(call.func).rpartition(".")[2] if isinstance(call, ast.Call) else ""
            if SPEAKING.fullmatch(name) and call.args:
                parts = (
                    call.args[0].values
                    if isinstance(call.args[0], ast.JoinedStr)
                    else call.args[:1]
                )
                words = " ".join(str(p.value) for p in parts if isinstance(p, ast.Constant))
                if re.search(r"(?<![-\w])(?!Digitpad)[A-Za-z]{2,}", words):
                    bare.append(f"{path.name}:{call.lineno}: {words}")
    assert not bare
