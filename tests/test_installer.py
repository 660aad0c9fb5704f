"""The installer's choices, on machines and with indexes that are pretended."""

import importlib.util
import os
import re
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts" / "install.py"
spec = importlib.util.spec_from_file_location("install", SCRIPT)
install = importlib.util.module_from_spec(spec)
spec.loader.exec_module(install)
Machine = install.Machine

WINDOWS, MAC = Machine("win32", "AMD64"), Machine("darwin", "aarch64", (14, 7))
LINUX = Machine("linux", "x86_64", (2, 36))
RTX_3060, GTX_1060, GT_730 = (8, 6), (6, 1), (3, 5)
EVERY_INDEX = {"auto": "cu132", "cu132": "cu132", "cu126": "cu126", "cpu": "cpu"}


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs the installer, and gives the commands that would have changed the machine."""
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(install, "ROOT", tmp_path)
    monkeypatch.setattr(install.shutil, "which", lambda name: name)

    def run(machine, *arguments, indexes=EVERY_INDEX, present="", pip="", runtime="", fails=""):
        commands = []

        def output(*command, **_):
            line = " ".join(map(str, command))
            if "pip compile" in line:
                return f"torch==2.16.0+{indexes[command[-1]]}" if command[-1] in indexes else ""
            answers = {
                "uv --version": "uv 0.14.0",
                "--version": present and f"Python {install.PYTHON}.8",
                "python find": "" if fails == "python install" else "the-python",
                "version('torch')": present,
                "pip config": pip,
                "missing_runtime": runtime,
            }
            return next(answer for words, answer in answers.items() if words in line)

        def succeeds(*command):
            commands.append(" ".join(map(str, command)))
            return not (fails and fails in commands[-1])

        monkeypatch.setattr(install, "this_machine", lambda: machine)
        monkeypatch.setattr(install, "output", output)
        monkeypatch.setattr(install, "succeeds", succeeds)
        install.main(list(arguments))
        return "\n".join(commands)

    return run


def build(commands):
    named = re.search(r"--torch-backend (\S+)", commands)
    return named[1] if named else "pypi"


@pytest.mark.parametrize(
    ("machine", "gpu", "wanted"),
    [
        (WINDOWS, (), "pypi"),
        (WINDOWS, RTX_3060, "cu132"),
        (WINDOWS, GTX_1060, "cu126"),
        (LINUX, GT_730, "cpu"),
        (LINUX, (), "cpu"),
        (LINUX, RTX_3060, "cu132"),
        (MAC, (), "pypi"),
    ],
)
def test_each_machine_gets_its_build_of_torch(run, machine, gpu, wanted):
    assert build(run(machine._replace(gpu=gpu))) == wanted


def test_an_old_card_without_a_build_of_its_own_gets_the_small_one(run):
    assert (
        build(run(LINUX._replace(gpu=GTX_1060), indexes={"auto": "cu132", "cpu": "cpu"})) == "cpu"
    )


@pytest.mark.parametrize(
    ("machine", "words"), [(LINUX, "5 GB"), (WINDOWS._replace(gpu=RTX_3060), "cannot use a GPU")]
)
def test_with_only_pypi_it_takes_that_build_and_says_what_it_means(run, capsys, machine, words):
    commands = run(machine, indexes={})
    assert "pip install" in commands and build(commands) == "pypi"
    assert words in capsys.readouterr().out


def test_a_second_run_keeps_the_environment_and_its_torch(run):
    commands = run(LINUX._replace(gpu=RTX_3060), present="2.16.0+cpu")
    assert build(commands) == "cpu" and "--reinstall" not in commands and "--clear" not in commands


def test_asking_for_another_build_replaces_torch_and_torchvision_together(run):
    commands = run(WINDOWS._replace(gpu=RTX_3060), "--torch", "auto", present="2.16.0")
    assert "cu132 --reinstall-package torch --reinstall-package torchvision" in commands


def test_a_build_that_is_asked_for_is_never_swapped_for_another(run):
    os.environ["UV_TORCH_BACKEND"] = "cpu"
    with pytest.raises(SystemExit, match="cpu build cannot be reached"):
        run(LINUX, indexes={})


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (Machine("darwin", "x86_64", (15, 1)), "Intel Macs"),
        (Machine("darwin", "aarch64", (13, 6)), "macOS 14"),
        (Machine("linux", "x86_64", (2, 31)), "glibc 2.34"),
        (Machine("linux", "x86_64"), "glibc 2.34"),
        (Machine("linux", "aarch64", (2, 36)), "glibc 2.39"),
        (Machine("linux", "armv7l", (2, 41)), "no build for linux on armv7l"),
        (Machine("win32", "x86"), "64-bit"),
    ],
)
def test_a_machine_that_the_libraries_leave_out_is_refused_with_the_cause(run, machine, cause):
    with pytest.raises(SystemExit, match=cause):
        run(machine)


@pytest.mark.parametrize(
    ("step", "words"), [("python install", "python.org"), ("pip install", "was not installed")]
)
def test_a_step_that_fails_ends_the_install_with_a_message(run, step, words):
    with pytest.raises(SystemExit, match=words):
        run(LINUX, fails=step)


def test_pips_mirror_is_passed_on_to_uv(run):
    run(WINDOWS, pip="global.timeout='9'\r\nglobal.index-url='https://mirror.example/simple'\r\n")
    assert os.environ["UV_DEFAULT_INDEX"] == "https://mirror.example/simple"


def test_windows_gets_the_cpp_runtime_only_if_it_lacks_it(run, capsys):
    assert "winget" not in run(WINDOWS)
    assert "winget install" in run(WINDOWS, runtime="get the runtime")
    assert "Before you can train: get the runtime." in capsys.readouterr().out


def test_the_launcher_is_added_unless_it_is_declined(run):
    assert "digitpad launcher" in run(MAC) and "digitpad launcher" not in run(MAC, "--no-launcher")


def test_the_machine_that_runs_the_tests_is_accepted():
    machine = install.this_machine()
    assert machine.system == sys.platform and not install.objection(machine)
