"""The script as a file, or as a notebook with a cell for each of its parts."""

import json
from pathlib import Path

from digitpad.base.destinations import FileKind, head, write_file
from digitpad.base.language import tr_later
from digitpad.explain.takehome.script import SIGNATURE, introduction, parts, script
from digitpad.model.card import Card


def _is_exported(path: Path) -> bool:
    """A student's own program is never replaced by a slip of the name."""
    return SIGNATURE.encode() in head(path)


SCRIPT = FileKind(tr_later("a script that Digitpad exported"), ".py", _is_exported)
NOTEBOOK = FileKind(tr_later("a notebook that Digitpad exported"), ".ipynb", _is_exported)


def export_script(card: Card, path: Path) -> None:
    write_file(path, script(card).encode(), SCRIPT)


def export_notebook(card: Card, path: Path) -> None:
    write_file(path, notebook(card).encode(), NOTEBOOK)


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
    }
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"
