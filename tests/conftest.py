import locale
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from digitpad import Recognizer
from digitpad.base import language
from digitpad.base.threads import share_cores_politely
from digitpad.cli import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"  # whatever the machine's is
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for the tests that import onnxruntime themselves
# Many tests start a Python. Without a cache of bytecode, each would compile torch or NumPy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
if "PYTEST_XDIST_WORKER" in os.environ:  # every core has a worker already
    os.environ["OMP_NUM_THREADS"] = "1"
share_cores_politely()
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: goes first, or the other cores would wait for it")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("long"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a fresh folder of models, samples and settings."""
    monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def in_english():
    if sys.platform != "win32":  # Qt turns on libc's translations, which outlast a test's LANGUAGE
        locale.setlocale(locale.LC_MESSAGES, "C")
    yield
    language.use(language.ENGLISH)


@pytest.fixture(scope="session")
def recognizer():
    return Recognizer("built-in", "cpu")


@pytest.fixture
def digitpad(capsys):
    """Runs a command in this process and gives its status, stdout and stderr."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return (status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_model():
    from small import trained  # torch must load after `share_cores_politely`

    return trained()


@pytest.fixture(scope="session")
def shapes_model(tmp_path_factory):
    """Of the four classes of `symbols.SHAPES`, from five drawings of each."""
    from digitpad.training.presets import make_recipe
    from small import drain, run
    from symbols import write_drawings

    folder = tmp_path_factory.mktemp("shapes")
    data, recipe = write_drawings(folder / "shapes.jsonl"), make_recipe("quick", hidden=(64, 32))
    events, _ = drain(run(recipe, data=data, use_samples=False, out=folder / "a", device="cpu"))
    return events[-1].model
