import ctypes
import sys

import pytest

from digitpad.base.libraries import RUNTIME, is_load_failure, why_it_cannot_load


@pytest.mark.parametrize("lacking", RUNTIME)
def test_windows_without_all_of_the_cpp_runtime_is_told_where_to_get_it(monkeypatch, lacking):
    def load(name):
        if name == f"{lacking}.dll":
            raise FileNotFoundError(name)

    error = OSError("The specified module could not be found. Error loading c10.dll")
    error.winerror = 126
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(ctypes, "CDLL", load)
        said = why_it_cannot_load(error)
    assert is_load_failure(error) and "vc_redist.x64.exe" in said


def test_another_failure_to_load_gives_its_own_cause():
    assert "libGL.so.1" in why_it_cannot_load(ImportError("libGL.so.1: cannot open"))
    assert not is_load_failure(OSError(28, "No space left on device"))
