"""What cmd and PowerShell leave to the program: wildcards, files of results and closed pipes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from digitpad.model.modelfile import save_model
from written import picture, written

PROGRAM = sys.executable, "-m", "digitpad"
windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' files")


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("班级 [1]").mkdir()
    for name, text in {"p10.png": "3", "p2.png": "7", "._p2.png": "1"}.items():
        picture(text).save(Path("班级 [1]", name))
    return Path("班级 [1]")


def texts(printed):
    return [line.split("\t")[-1] for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("pattern", "read"), [("班级 [1]/*.png", "73"), ("*/p?.png", "7"), ("班*", "73")]
)
def test_wildcards_give_the_visible_files_in_natural_order(digitpad, pattern, read):
    status, out, err = digitpad("read", "--single", pattern)
    assert (status, texts(out), err) == (0, list(read), "")


def test_a_wildcard_that_matches_nothing_is_reported_and_the_rest_are_read(digitpad, scans):
    status, out, err = digitpad("read", "--single", "*.jpg", scans)
    assert (status, texts(out), err) == (1, ["7", "3"], "digitpad: *.jpg: no file matches\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_a_name_that_holds_a_wildcard_means_itself(digitpad, scans):
    picture("4").save(scans / "p?.png")
    assert digitpad("read", "--single", scans / "p?.png")[1] == "4\n"


def test_compare_takes_a_wildcard_for_model_files(digitpad, tiny_model):
    for name in "ab":
        save_model(tiny_model, Path(f"{name}.safetensors"))
    status, out, _ = digitpad("compare", "*.safetensors")
    assert status == 0 and "a.safetensors: " in out and "b.safetensors: " in out


@pytest.mark.parametrize("name", ["$RECYCLE.BIN", "$Recycle.Bin", "System Volume Information"])
def test_a_drives_own_folders_are_not_read(digitpad, scans, name):
    (scans / name).mkdir()
    picture("5").save(scans / name / "deleted.png")
    assert texts(digitpad("read", "--single", scans)[1]) == ["7", "3"]


@pytest.mark.skipif(sys.platform == "linux", reason="Linux hides by name alone")
def test_what_the_system_marks_as_hidden_is_not_read(digitpad, scans):
    hide = ["attrib", "+h"] if sys.platform == "win32" else ["chflags", "hidden"]
    (scans / "old").mkdir()
    picture("5").save(scans / "old" / "5.png")
    subprocess.run([*hide, "old"], cwd=scans, check=True)
    assert texts(digitpad("read", "--single", scans)[1]) == ["7", "3"]


@windows_only
def test_a_junction_is_counted_and_not_followed(digitpad, scans):
    import _winapi

    try:
        _winapi.CreateJunction(str(scans.absolute()), str(scans / "loop"))
    except OSError as error:
        pytest.skip(f"this drive has no junctions: {error}")
    _, out, err = digitpad("read", "--single", scans)
    assert texts(out) == ["7", "3"] and "1 linked folder" in err


@windows_only
def test_the_quote_that_powershell_leaves_on_a_folder_is_dropped(digitpad, scans):
    assert texts(digitpad("read", "--single", f'{scans}"')[1]) == ["7", "3"]


@pytest.mark.parametrize(
    ("name", "flags"), [("r.csv", ["--csv"]), ("R.JSONL", ["--json"]), ("r.txt", [])]
)
def test_the_output_file_holds_what_would_be_printed(digitpad, scans, name, flags):
    printed = digitpad("read", "--single", *flags, scans)[1]
    for given in flags, []:  # the second time by the ending alone, and over the first result
        assert digitpad("read", "--single", *given, "--out", name, scans) == (0, "", "")
        assert Path(name).read_bytes() == printed.encode() and "班级" in printed


def test_the_output_file_can_hold_tables_or_be_a_workbook(digitpad):
    picture("27 3").save("page.png")
    assert digitpad("read", "--tables", "--out", "t.csv", "page.png")[:2] == (0, "")
    assert "27,3" in Path("t.csv").read_text("utf-8-sig")
    assert digitpad("read", "--out", "t.xlsx", "page.png")[:2] == (0, "")
    assert any(27 in row for row in openpyxl.load_workbook("t.xlsx").active.values)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--out", "ink.jsonl", "ink.jsonl"], 1, "one of the inputs"),
        (["--out", "ink.jsonl", "*/*.png"], 1, "not an earlier result"),
        (["--json", "--out", "班级 [1]/p2.png", "ink.jsonl"], 1, "not an earlier result"),
        (["--out", "old.csv", "missing.png"], 1, "nothing could be read"),
        (["--out", "results", "ink.jsonl"], 2, "must end in .csv, .jsonl, .txt or .xlsx"),
        (["--csv", "--out", "r.xlsx", "ink.jsonl"], 2, "must end in .csv"),
        (["--xlsx", "a.xlsx", "--out", "b.csv", "ink.jsonl"], 2, "cannot go with --xlsx"),
    ],
)
def test_the_output_file_destroys_nothing(digitpad, words, status, cause):
    Path("ink.jsonl").write_text(json.dumps({"source": "me", "strokes": written("7")}))
    Path("old.csv").write_text("earlier,results")

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    found, _, err = digitpad("read", "--single", *words)
    assert (found, cause in err, files()) == (status, True, before)


def test_a_closed_pipe_ends_the_command_quietly():
    Path("many.jsonl").write_text(300 * (json.dumps({"strokes": written("7")}) + "\n"))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "read", "--single", "--json", "many.jsonl"], **pipes) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 1)


def test_redirected_messages_are_utf8_whatever_the_systems_encoding():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "read", "七.png"], capture_output=True, env=environment)
    assert "七.png" in done.stderr.decode()


def test_a_library_that_cannot_load_gets_one_line():
    Path("torch.py").write_text("raise ImportError('DLL load failed while importing _C')")
    done = subprocess.run([*PROGRAM, "train"], capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and "DLL load failed" in line and "install Digitpad again" in line
