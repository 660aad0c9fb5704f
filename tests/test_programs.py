"""The benchmarks, the scripts and the docs' examples keep up with the packages."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from handwriting import DIGITS
from small import write_ink

ROOT = Path(__file__).parents[1]
PROGRAMS = sorted(
    path for folder in ("benchmarks", "scripts") for path in ROOT.glob(f"{folder}/*.py")
)
EXAMPLES = {
    f"{page.name}-{number}": code
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}
ANSWERS = {"commands.md-0": "7\n", "formats.md-0": "1\n"}
# Only the benchmarks need these packages, so the tests may run without them.
IMPORT_ALL = """
import importlib, sys
for name in sys.argv[1:]:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name.split(".")[0] not in ("sklearn", "torchvision", "rapidocr"):
            raise
"""


@pytest.mark.parametrize("folder", ["benchmarks", "scripts"])
def test_every_program_can_be_imported(folder):
    names = [path.stem for path in PROGRAMS if path.parent.name == folder]
    assert names
    subprocess.run([sys.executable, "-c", IMPORT_ALL, *names], cwd=ROOT / folder, check=True)


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_what_a_program_imports_late_is_there_too(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("digitpad"):
            for alias in node.names:
                module = import_module(node.module)
                assert hasattr(module, alias.name) or import_module(f"{node.module}.{alias.name}")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_python_example_in_the_docs_runs(digitpad, tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    write_ink(tmp_path / "seven.jsonl", 1, {7: DIGITS[7]})
    digitpad("models", "save", "built-in", "model.safetensors")
    exec(compile(EXAMPLES[name], name, "exec"), {})
    assert capsys.readouterr().out.startswith(ANSWERS.get(name, ""))
