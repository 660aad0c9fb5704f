"""Install Digitpad, with the Python and the build of torch that suit this machine.

In a clone it goes into .venv. From a git URL it becomes one of uv's tools.
"""

# This runs before Digitpad's Python is there, so it keeps to the standard library of Python 3.8.
from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
IS_CLONE = (ROOT / "pyproject.toml").exists()
PYTHON = (ROOT / ".python-version").read_text().strip()
OLDEST_UV = (0, 14)
PYPI = "pypi"  # beside uv's names for PyTorch's own indexes, such as cpu, cu126 and auto
# NVIDIA's compute capabilities. CUDA 13 begins with the GTX 16 and RTX 20; 12.6 is the last
# to serve the cards before them, back to the GTX 900.
FOR_NEWEST_CUDA, FOR_CUDA_12 = (7, 5), (5, 0)
OLDEST_MACOS = (14,)
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}  # for which PySide6 has a build


class Machine(NamedTuple):
    system: str  # as `sys.platform` names it
    processor: str
    version: tuple[int, ...] = ()  # of macOS, or of Linux's glibc
    gpu: tuple[int, ...] = ()  # its NVIDIA card's compute capability


def output(*command: object, feed: str = "", **variables: str) -> str:
    """What a command prints, or "" if it fails or is not there."""
    try:
        done = subprocess.run(
            list(map(str, command)),
            input=feed.encode(),
            capture_output=True,
            env={**os.environ, **variables},
        )
    except OSError:
        return ""
    return "" if done.returncode else done.stdout.decode(errors="replace").strip()


def succeeds(*command: object) -> bool:
    return subprocess.run(list(map(str, command))).returncode == 0


def say(text: str) -> None:
    print(text, flush=True)


def version_in(text: str) -> tuple[int, ...]:
    found = re.search(r"\d+(\.\d+)+", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def program_in(environment: Path, name: str) -> Path:
    if sys.platform == "win32":
        return environment / "Scripts" / f"{name}.exe"
    return environment / "bin" / name


def this_machine() -> Machine:
    if sys.platform == "darwin":
        # Under Rosetta, Python takes Apple's chip for Intel's.
        is_apple = output("/usr/sbin/sysctl", "-n", "hw.optional.arm64") == "1"
        version = version_in(output("sw_vers", "-productVersion", SYSTEM_VERSION_COMPAT="0"))
        return Machine("darwin", "aarch64" if is_apple else "x86_64", version)
    gpu = version_in(output("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"))
    library, version = platform.libc_ver()
    glibc = version_in(version) if library == "glibc" else ()
    return Machine(sys.platform, platform.machine(), glibc, gpu)


def objection(machine: Machine) -> str:
    """Why the libraries have no build for a machine. Saying so first spares a long download."""
    if machine.system == "win32":
        return "PyTorch needs a 64-bit Windows" if machine.processor == "x86" else ""
    if machine.system == "darwin":
        if machine.processor != "aarch64":
            return "PyTorch no longer has a build for Intel Macs"
        return "PyTorch and Qt need macOS 14 or later" if machine.version < OLDEST_MACOS else ""
    oldest = OLDEST_GLIBC.get(machine.processor)
    if machine.system != "linux" or not oldest:
        return f"PyTorch has no build for {machine.system} on {machine.processor}"
    return "Qt needs glibc {}.{} or later".format(*oldest) if machine.version < oldest else ""


def torch_builds(machine: Machine) -> list[str]:
    """The builds to try, best first. PyPI's has CUDA on Linux, and none on Windows.

    uv's `auto` goes by the driver alone. It would give an old card a build without code for it,
    and Intel's and AMD's graphics a build of gigabytes, so it gets only the newer NVIDIA cards.
    """
    if machine.system == "darwin":
        return [PYPI]
    if machine.gpu >= FOR_NEWEST_CUDA:
        return ["auto", "cu126", PYPI]
    for_cpu = [PYPI] if machine.system == "win32" else ["cpu", PYPI]
    return ["cu126", *for_cpu] if machine.gpu >= FOR_CUDA_12 else for_cpu


def build_of(version: str) -> str:
    """Such as cpu for 2.16.0+cpu. PyPI's versions name no build."""
    return version.partition("+")[2] or PYPI


def backend_option(build: str) -> list[str]:
    return [] if build == PYPI else ["--torch-backend", build]


def follow_pips_mirror() -> None:
    """uv does not read pip's settings, and where PyPI is slow they usually name a mirror."""
    settings = output(sys.executable, "-m", "pip", "config", "list")
    mirrors = re.findall(r"^(?:global|install)\.index-url='(.+)'", settings, re.MULTILINE)
    mirror = os.environ.get("PIP_INDEX_URL") or (mirrors and mirrors[-1])
    if mirror and not os.environ.keys() & {"UV_DEFAULT_INDEX", "UV_INDEX_URL"}:
        os.environ["UV_DEFAULT_INDEX"] = mirror


def find_uv() -> str:
    """The machine's own if it is recent, or else one from PyPI, which is kept in .uv."""
    own = ROOT / ".uv"
    for uv in filter(None, [os.environ.get("UV"), shutil.which("uv"), program_in(own, "uv")]):
        if version_in(output(uv, "--version")) >= OLDEST_UV:
            return str(uv)
    say("Getting uv, which installs the rest.")
    pip = program_in(own, "python"), "-m", "pip", "--disable-pip-version-check"
    if not (
        succeeds(sys.executable, "-m", "venv", "--clear", own)
        and succeeds(*pip, "install", "--quiet", "uv>={}.{}".format(*OLDEST_UV))
    ):
        sys.exit("uv could not be installed from PyPI; the lines above say why.")
    return str(program_in(own, "uv"))


def find_python(uv: str, machine: Machine) -> str:
    # torch has no build for Windows on ARM, which can run Intel's, and none for Rosetta's Python.
    kinds = {"win32": "-windows-x86_64-none", "darwin": "-macos-aarch64-none"}
    wanted = f"cpython-{PYTHON}{kinds.get(machine.system, '')}"
    find = uv, "python", "find", "--system", "--no-project", wanted
    if not output(*find):
        say(f"Getting Python {PYTHON}.")
        succeeds(uv, "python", "install", "--no-bin", "--no-registry", wanted)
    return output(*find) or sys.exit(
        f"Python {PYTHON} could not be downloaded, and PyPI does not carry it. Install it from "
        "python.org, your system's packages or conda, and run this again."
    )


def requirement(extras: str) -> str:
    """The clone, or else the repository that this installer came from."""
    if IS_CLONE:
        return f"digitpad{extras} @ {ROOT.as_uri()}"
    origin = json.loads(distribution("digitpad-installer").read_text("direct_url.json"))
    return f"digitpad{extras} @ git+{origin['url']}@{origin['vcs_info']['commit_id']}"


def reachable_build(uv: str, python: str, wanted: str, builds: list[str]) -> str | None:
    """The first of `builds` for which all of Digitpad's libraries can be had. Nothing is fetched.

    torch and torchvision come from the same index, since they work only as a pair.
    """
    for build in builds:
        if build == PYPI:
            return PYPI
        say(f"Looking for PyTorch's {build} build.")
        resolve = uv, "pip", "compile", "-", "--python", python, *backend_option(build)
        pins = output(*resolve, feed=wanted, UV_HTTP_RETRIES="1")
        torch = re.search(r"^torch==(\S+)", pins, re.MULTILINE)
        if torch:
            return torch[1].partition("+")[2] or build  # `auto` gets its real name
    return None


def torch_options(
    uv: str, python: str, wanted: str, machine: Machine, present: str, asked: str | None
) -> list[str]:
    """uv's options for the right build. `present` is the version installed already, if any."""
    if present and not asked:  # it may be the user's own choice
        return backend_option(reachable_build(uv, python, wanted, [build_of(present)]) or PYPI)
    builds = torch_builds(machine) if asked in (None, "auto") else [asked]
    build = reachable_build(uv, python, wanted, builds) or sys.exit(
        f"PyTorch's {asked} build cannot be reached, or there is none. Try --torch {PYPI}."
    )
    if build == PYPI != builds[0]:
        lacks = "cannot use a GPU" if machine.system == "win32" else "takes 5 GB, for CUDA"
        say(f"PyTorch's own index has no answer, so this takes PyPI's build, which {lacks}.")
    again = ["--reinstall-package", "torch", "--reinstall-package", "torchvision"]
    return backend_option(build) + (again if present and build_of(present) != build else [])


def install_cpp_runtime(python: Path) -> None:
    """On Windows. The package itself knows what it needs, and what to say if that is missing."""
    code = "from digitpad.base.libraries import missing_runtime as m; print(m())"
    if output(python, "-c", code) and shutil.which("winget"):
        say("PyTorch needs Microsoft's Visual C++ runtime, which winget will now install.")
        succeeds("winget", "install", "--exact", "--id", "Microsoft.VCRedist.2015+.x64")
    remedy = output(python, "-c", code)
    if remedy:
        say(f"Before you can train: {remedy}.")


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--torch",
        metavar="BUILD",
        # Taken out, or uv would apply it to every attempt.
        default=os.environ.pop("UV_TORCH_BACKEND", None) or None,
        help=f"auto, {PYPI}, cpu or a CUDA build such as cu126 (default: keep the one that is "
        "installed, or else auto)",
    )
    parser.add_argument("--extras", metavar="NAMES", help="such as onnx,plots or dev")
    parser.add_argument("--no-launcher", action="store_true", help="leave the system's menu alone")
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    options, machine = parse(arguments), this_machine()
    if objection(machine):
        sys.exit(f"Digitpad cannot run on this machine: {objection(machine)}.")
    os.environ["PYTHON"] = sys.executable  # for the script, which checks that it can make a venv
    if machine.system == "linux" and not succeeds("sh", ROOT / "scripts" / "system-packages.sh"):
        say("Without those packages the commands work, but the window may not open.")
    follow_pips_mirror()
    uv = find_uv()

    environment = ROOT / ".venv" if IS_CLONE else Path(output(uv, "tool", "dir"), "digitpad")
    python = program_in(environment, "python")
    is_usable = output(python, "--version").startswith(f"Python {PYTHON}.")
    base = str(python) if is_usable and IS_CLONE else find_python(uv, machine)
    code = "from importlib.metadata import version; print(version('torch'))"
    present = output(python, "-c", code) if is_usable else ""
    extras = f"[{options.extras}]" if options.extras else ""
    wanted = requirement(extras)
    torch = torch_options(uv, base, wanted, machine, present, options.torch)

    if IS_CLONE:
        is_usable = is_usable or succeeds(
            uv, "venv", "--clear", "--seed", "--python", base, environment
        )
        install = "pip", "install", "--python", python, "--editable", f"{ROOT}{extras}"
    else:
        is_usable, install = True, ("tool", "install", "--python", base, wanted)
    os.environ.setdefault("UV_COMPILE_BYTECODE", "1")  # or the first Train waits for it
    if not (is_usable and succeeds(uv, *install, *torch)):
        sys.exit("Digitpad was not installed; the lines above say why. Run this again to go on.")

    if machine.system == "win32":
        install_cpp_runtime(python)
    if not options.no_launcher:
        succeeds(python, "-m", "digitpad", "launcher")
    window = program_in(environment, "digitpad-gui") if IS_CLONE else "digitpad-gui"
    say(f"Digitpad is installed, with torch {output(python, '-c', code)}. Open it with: {window}")


if __name__ == "__main__":
    main()
