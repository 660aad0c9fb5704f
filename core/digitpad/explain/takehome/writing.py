"""The script as a file, or as a notebook with a cell for each of its parts."""

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

from digitpad.base.destinations import FileKind, head, write_file
from digitpad.base.language import tr_later
from digitpad.explain.takehome.script import SIGNATURE, introduction, parts, script
from digitpad.model.card import Card

# A file carries the checksum of the rest of itself, so that it can tell whether it was edited.
SEAL = "Checksum as exported: "
CHECKSUM = re.compile(f"(?<={SEAL})[0-9a-f]*".encode())


def _sealed(content: bytes) -> bytes:
    checksum = hashlib.sha256(CHECKSUM.sub(b"", content)).hexdigest()[:16]
    return CHECKSUM.sub(checksum.encode(), content)


def _is_exported(path: Path) -> bool:
    """A student's own program is never replaced by a slip of the name."""
    return SIGNATURE.encode() in head(path)


def _is_untouched(path: Path) -> bool:
    """A student's work on an export counts as theirs, even the outputs in a notebook."""
    content = path.read_bytes() if _is_exported(path) else b""
    return SEAL.encode() in content and content == _sealed(content)


SCRIPT = FileKind(tr_later("a script that Digitpad exported"), ".py", _is_exported)
NOTEBOOK = FileKind(tr_later("a notebook that Digitpad exported"), ".ipynb", _is_exported)


def export_script(card: Card, path: Path, *, is_confirmed: bool = False) -> None:
    _write(path, f"{script(card)}# {SEAL}\n", SCRIPT, is_confirmed)


def export_notebook(card: Card, path: Path, *, is_confirmed: bool = False) -> None:
    _write(path, notebook(card), NOTEBOOK, is_confirmed)


def _write(path: Path, text: str, kind: FileKind, is_confirmed: bool) -> None:
    """An export that has been edited is replaced only if the user has confirmed it."""
    if not is_confirmed:
        name = tr_later("an export that is still as Digitpad wrote it")
        kind = replace(kind, name=name, matches=_is_untouched)
    write_file(path, _sealed(text.encode()), kind)


def notebook(card: Card) -> str:
    """In Jupyter's format 4.5."""
    sources = [("markdown", introduction(card))]
    for part in parts(card):
        sources += [("markdown", f"## {part.title}"), ("code", part.code)]
    cells: list[dict[str, object]] = [
        {
            "cell_type": kind,
            "id": f"cell-{index}",
            "metadata": {},
            "source": source.splitlines(keepends=True),
            **({"execution_count": None, "outputs": []} if kind == "code" else {}),
        }
        for index, (kind, source) in enumerate(sources)
    ]
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "digitpad": SEAL,
    }
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"
