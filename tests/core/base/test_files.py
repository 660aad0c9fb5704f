"""Kills, full disks and rivals, played by real processes."""

import subprocess
import sys
import time

import pytest

from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad.store.settings import load_settings

PRELUDE = """
import itertools, os, numpy as np
from digitpad import DigitpadError
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.store.settings import update_settings
model = Library().load("1")
def save_model(): Library().add(model)
def rename(): Library().rename("1", os.urandom(4).hex())
def save_settings(): update_settings(window={"size": os.urandom(2000).hex()})
def save_sample():
    SampleStore().add([Sample(3, np.frombuffer(os.urandom(784), np.uint8).reshape(28, 28))])
"""
SAVES = ["save_model", "rename", "save_settings", "save_sample"]


def start(code):
    return subprocess.Popen(
        [sys.executable, "-uc", PRELUDE + code], stdout=subprocess.PIPE, text=True
    )


@pytest.fixture(autouse=True)
def library(home, tiny_model):
    Library().add(tiny_model)
    return Library()


def assert_whole(library, tiny_model):
    for entry in library.entries()[1:]:
        assert library.load(entry.id).fingerprint == tiny_model.fingerprint
    assert library.load_active()[2] == ""
    assert SampleStore().read()[1] == 0


@pytest.mark.parametrize("save", SAVES)
def test_a_kill_in_mid_save_loses_nothing(library, tiny_model, save):
    confirmed = 0
    for delay in (0.003, 0.011, 0.023):
        with start(f"while True: {save}(); print()") as process:
            assert process.stdout.readline()
            time.sleep(delay)
            process.kill()
            confirmed += 1 + len(process.stdout.readlines())
        assert_whole(library, tiny_model)
    kept = {"save_model": len(library.entries()) - 2, "save_sample": len(SampleStore().all())}
    assert kept.get(save, confirmed) >= confirmed


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a file's size")
@pytest.mark.parametrize("save", SAVES)
def test_a_full_disk_gives_a_message_and_keeps_what_was_there(home, library, tiny_model, save):
    code = f"""
import resource
save_sample()
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try: {save}()
except DigitpadError as error: print(error)
"""
    assert str(home) in start(code).communicate()[0]
    assert_whole(library, tiny_model)
    assert (len(library.entries()), len(SampleStore().all()), load_settings().window) == (2, 1, {})
    assert not list(home.rglob("*.tmp"))


def test_writers_and_readers_never_trip_over_each_other(library):
    """Windows denies a file to one side while the other has it."""
    writer = start("print()\nfor _ in range(40): save_settings(); rename()")
    assert writer.stdout.readline()
    while writer.poll() is None:
        load_settings()
        assert library.load_active().id == "1" and not library.entries()[1].problem
    assert (writer.communicate()[0], writer.returncode) == ("", 0)


def test_three_programs_share_one_library_and_lose_nothing(library, tiny_model):
    code = "for _ in range(8): save_sample(); save_model(); save_settings()"
    processes = [start(code) for _ in range(3)]
    assert [(process.communicate()[0], process.returncode) for process in processes] == [
        ("", 0)
    ] * 3
    assert (len(library.entries()), len(SampleStore().all())) == (2 + 24, 24)
    assert_whole(library, tiny_model)
