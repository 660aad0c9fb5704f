import argparse
import ast
import inspect
import json
import re
import warnings

import pytest
from matplotlib.figure import Figure

from chinese import english_in, without_its_own_latin
from digitpad.base.arguments import ARGPARSE_WORDS
from digitpad.base.columns import width
from digitpad.explain import plot_fonts
from digitpad.model.assumptions import NORMALIZATIONS
from small import write_ink

SMALL_RUN = "--preset", "classic", "--epochs", 1, "--train-size", 3010, "--batch-size", 10
SMALL_RUN += "--hidden", 16


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    monkeypatch.setenv("COLUMNS", "80")


def helps(digitpad, *command):
    """A command's help, and those of all the commands under it."""
    status, text, _ = digitpad(*command, "--help")
    assert status == 0
    yield command, text
    for name in re.findall(r"^    ([a-z][-a-z]*)(?:  |$)", text, re.MULTILINE):
        yield from helps(digitpad, *command, name)


def prose_of(help_text):
    """Without the usage, and without the column of options and arguments."""
    body = help_text.partition("\n\n")[2]
    return re.sub(r"^ {2,4}\S+( \S+)*", "", body, flags=re.MULTILINE)


def test_no_help_has_english(digitpad, monkeypatch):
    without_its_own_latin(monkeypatch)
    found = dict(helps(digitpad))
    assert {("train",), ("read",), ("models", "rename")} <= set(found)
    for command, text in found.items():
        assert text.startswith("用法：digitpad")
        choices = " ".join([*NORMALIZATIONS, "loss epochs"])
        assert not english_in(prose_of(text), choices), (command, text)


def test_help_is_wrapped_and_lined_up_by_columns(digitpad, chinese):
    for _, text in helps(digitpad):
        assert all(width(line) <= 80 for line in text.splitlines() if not line.isascii()), text
    first, second = digitpad("train", "--help")[1].splitlines()[:2]
    assert width(first.partition("[")[0]) == width(second.partition("[")[0])


def test_argparses_words_are_still_the_ones_that_we_translate():
    nodes = ast.walk(ast.parse(inspect.getsource(argparse)))
    assert set(ARGPARSE_WORDS) <= {node.value for node in nodes if isinstance(node, ast.Constant)}


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ((), 2, "错误：缺少必需的参数：COMMAND"),
        (("read", "x", "--device", "q"), 2, "参数 --device：无效的选择"),
        (("train", "--lr", "-1"), 2, "学习率必须是"),
        (("read", "none.png"), 1, "文件或"),
    ],
)
def test_mistakes_are_named_in_chinese(digitpad, chinese, arguments, status, said):
    result = digitpad(*arguments)
    assert result[0] == status and said in result[2]


def test_a_days_commands_say_nothing_in_english(digitpad, monkeypatch, tmp_path):
    without_its_own_latin(monkeypatch)
    monkeypatch.chdir(tmp_path)
    write_ink(tmp_path / "字.jsonl")
    for command in (
        ("train", *SMALL_RUN),
        ("train", "--preset", "classic", "--epochs", 1, "--data", "字.jsonl"),
        ("models",),
        ("compare", "built-in", 1, 2),
        ("eval", "字.jsonl"),
        ("teach", "字.jsonl", "--model", 1),
        ("sets",),
        ("export", "1.py", "--model", 1),
        ("forget", "--yes"),
    ):
        status, out, err = digitpad(*command)
        assert status == 0, err
        said = re.sub(
            r"Accuracy on \w+ set:|\] loss:|built-in|data|jsonl|set [0-9a-f]{4}", "", out + err
        )
        assert not english_in(re.sub(r"[0-9a-f]{4}", "", said)), (command, out, err)


def test_what_programs_read_is_the_same_in_both_languages(digitpad, monkeypatch, tmp_path):
    ink, results = write_ink(tmp_path / "data.jsonl"), []
    for name in "en", "zh_CN":
        monkeypatch.setenv("LANGUAGE", name)
        monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / name))
        log = digitpad("train", *SMALL_RUN)[1].splitlines()
        assert digitpad("compare", 1, "--csv", tmp_path / "runs.csv")[0] == 0
        results.append(
            [
                [line for line in log if re.match(r"\[\d|Accuracy on", line)],
                (tmp_path / "runs.csv").read_text(encoding="utf-8").splitlines()[0],
                digitpad("read", ink, "--json")[1],
                digitpad("read", ink, "--csv")[1],
                json.loads(digitpad("eval", ink, "--json")[1]),
            ]
        )
    assert results[0] == results[1] and len(results[0][0]) == 3


def test_tables_line_up_under_wide_headings(digitpad, chinese):
    heading, row = digitpad("compare", "built-in")[1].splitlines()
    assert width(heading.partition("模型")[0]) == width(row.partition("built-in")[0])
    heading, row = digitpad("models")[1].splitlines()
    assert width(heading.partition("名称")[0]) == width(row.partition("内置")[0])


@pytest.mark.parametrize("has_font", [True, False])
def test_a_plot_has_no_empty_boxes(digitpad, chinese, monkeypatch, tmp_path, has_font):
    if has_font and plot_fonts.families_for("损失")[1]:
        pytest.skip("this machine has no Chinese font")
    if not has_font:
        manager = plot_fonts.font_manager.fontManager
        monkeypatch.setattr(manager, "ttflist", [e for e in manager.ttflist if "DejaVu" in e.name])
        monkeypatch.setattr(plot_fonts.font_manager, "findSystemFonts", list)
    labels, save = [], Figure.savefig

    def spy(figure, *arguments, **settings):
        labels.append(figure.axes[0].get_ylabel())
        save(figure, *arguments, **settings)

    monkeypatch.setattr(Figure, "savefig", spy)
    with warnings.catch_warnings(action="error", category=UserWarning):  # of each missing letter
        status, _, said = digitpad("compare", "built-in", "--png", tmp_path / "curves.png")
    assert (status, labels) == (0, ["损失" if has_font else "Loss"])
    assert ("Noto Sans CJK" in said) != has_font
