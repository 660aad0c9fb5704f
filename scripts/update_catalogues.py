"""Brings the language catalogues up to date with the source, and lists what is left to do.

python scripts/update_catalogues.py         every language
python scripts/update_catalogues.py de      start a new one as well
"""

import ast
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from digitpad_assets import CREDITS, LANGUAGES, credit_paragraphs

ROOT = Path(__file__).resolve().parent.parent
TEXTS_TAKEN = {"tr": 1, "tr_later": 1, "trc": 2, "trn": 2}
PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[sr](?![a-z])|%%")  # argparse's kind
HEADER = """\
Language: {language}
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: 8bit
Plural-Forms: {plurals}
"""


def placeholders(text: str) -> set[str]:
    """Each with its format, as in "count:,"."""
    fields = [part[1:] for part in Formatter().parse(text) if part[1] is not None]
    return {f"{name}{f'!{how}' if how else ''}:{spec}" for name, spec, how in fields}


def _names(text: str) -> set[str]:
    return {re.split("[!:]", field)[0] for field in placeholders(text)}


def _calls(node: ast.AST, at_import: bool = True) -> Iterator[tuple[ast.Call, str, bool]]:
    """The calls of `tr` and its kin, with the name, and whether importing the module runs them."""
    if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in TEXTS_TAKEN:
        yield node, name, at_import
    is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _calls(child, at_import and not (is_function and field == "body"))


def extract(source: str, place: str, template: Catalog) -> Iterator[str]:
    """Adds a module's messages to `template`, and yields the mistakes in its calls."""
    for call, name, at_import in _calls(ast.parse(source)):
        where, arguments = f"{place}:{call.lineno}", call.args[: TEXTS_TAKEN[name]]
        if at_import and name != "tr_later":
            yield f"{where}: {name} runs before the language is chosen; use tr_later"
        texts = [each.value for each in arguments if isinstance(each, ast.Constant)]
        if len(texts) < TEXTS_TAKEN[name]:
            built = ast.JoinedStr, ast.BinOp, ast.Constant
            branches = [
                b for a in arguments if isinstance(a, ast.IfExp) for b in (a.body, a.orelse)
            ]
            if name != "tr" or any(isinstance(each, built) for each in arguments + branches):
                yield f"{where}: {name} needs its text written out, in one piece"
            continue
        context = texts.pop(0) if name == "trc" else None
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if name == "trn" else set())
        if name != "tr_later" and None not in given:
            for missing in set().union(*map(_names, texts)) - given:
                yield f"{where}: no value is given for {{{missing}}}"
        template.add(tuple(texts) if name == "trn" else texts[0], "", [(place, 0)], context=context)


def from_source() -> tuple[Catalog, list[str]]:
    """Every message, and the mistakes in the source."""
    template, mistakes = Catalog(), []
    for path in sorted([*(ROOT / "core").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]):
        place = path.relative_to(ROOT).as_posix()
        mistakes += extract(path.read_text(encoding="utf-8"), place, template)
    for paragraph in credit_paragraphs():
        template.add(paragraph, "", [(CREDITS.name, 0)])
    return template, mistakes


def fault_in(message: Message) -> str:
    """What is wrong with a translation, if anything."""
    english = message.id[-1] if message.pluralizable else message.id
    forms = message.string if message.pluralizable else [message.string]
    if message.fuzzy or not (forms and all(forms)):
        return "not translated"
    for form in forms:
        try:
            fields = placeholders(form)
        except ValueError:
            return "a brace is unmatched"
        # A language's singular may leave the count out, as "a page" does.
        spare = {f for f in placeholders(english) if f.startswith("count:") and len(forms) > 1}
        if fields | spare != placeholders(english):
            return "its placeholders differ"
        wanted = sorted(PERCENT_FIELD.findall(english))
        has_stray = wanted and form.count("%") != english.count("%")
        if sorted(PERCENT_FIELD.findall(form)) != wanted or has_stray:
            return "its placeholders differ"
        if bool(re.search(r"&\w", form)) != bool(re.search(r"&\w", english)):
            return "its menu key (&) differs"
    return ""


def updated(language: str, template: Catalog) -> Catalog:
    path = LANGUAGES / f"{language}.po"
    old = read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), locale=language)
    new = Catalog(locale=language, header_comment=old.header_comment if path.exists() else "#")
    for message in filter(lambda message: message.id, template):
        fresh = new[message.id] = message.clone()
        fresh.flags, fresh.string = set(), ("",) * new.num_plurals if fresh.pluralizable else ""
        known = old.get(message.id, message.context)
        if known and known.pluralizable == fresh.pluralizable:
            fresh.string, fresh.user_comments = known.string, known.user_comments
            fresh.flags = known.flags & {"fuzzy"}
    return new


def faults(catalogue: Catalog) -> list[str]:
    messages = filter(lambda message: message.id, catalogue)
    return [
        f"{catalogue.locale_identifier}: {m.id!r}: {fault}"
        for m in messages
        if (fault := fault_in(m))
    ]


def save(catalogue: Catalog) -> None:
    """With a header of our own: Babel's holds dates, which would change at every run."""
    body = io.BytesIO()
    write_po(body, catalogue, width=0, omit_header=True, include_lineno=False)
    header = HEADER.format(language=catalogue.locale_identifier, plurals=catalogue.plural_forms)
    fields = "".join(f'"{line}\\n"\n' for line in header.splitlines())
    text = f'{catalogue.header_comment}\nmsgid ""\nmsgstr ""\n{fields}\n{body.getvalue().decode()}'
    (LANGUAGES / f"{catalogue.locale_identifier}.po").write_text(
        text[:-1], encoding="utf-8", newline="\n"
    )


def main(new_languages: list[str]) -> int:
    template, to_do = from_source()
    for language in sorted({*new_languages, *(path.stem for path in LANGUAGES.glob("*.po"))}):
        catalogue = updated(language, template)
        save(catalogue)
        to_do += faults(catalogue)
    print("\n".join(to_do) or f"All {len(template):,} messages are translated.")
    return bool(to_do)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
