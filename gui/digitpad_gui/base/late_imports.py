"""The two libraries that are slow to import, loaded so that the window goes on answering."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

SLICE_SECONDS = 0.004  # of the GUI thread's time at once, which the pen does not notice
# In torch/lib, each after those that it needs. Only Linux's build has these names.
TORCH_LIBRARIES = (
    {"libtorch_global_deps.so": os.RTLD_GLOBAL, "libtorch.so": os.RTLD_LOCAL}
    if sys.platform == "linux"
    else {}
)


@cache
def import_torch() -> None:
    """For a worker. Python holds its lock while it opens a library, but not in a foreign call."""
    spec = find_spec("torch")
    assert spec and spec.origin
    for name, scope in TORCH_LIBRARIES.items():
        path = Path(spec.origin).with_name("lib") / name
        ctypes.CDLL(None).dlopen(os.fsencode(path), os.RTLD_NOW | scope)
    import_module("torch")


def has_torch() -> bool:
    """Whether `import_torch` has ever come to its end."""
    return import_torch.cache_info().currsize > 0


def finish_loading_qt() -> Iterator[None]:
    """PySide makes each class at its first use, and importing pyqtgraph uses them all.

    If a worker does that, the GUI thread can meet a half-made class, and the process crashes.
    This yields whenever the GUI thread should have a turn at its events.
    """
    deadline = time.perf_counter() + SLICE_SECONDS
    for name in "QtCore", "QtGui", "QtWidgets", "QtSvg", "QtOpenGL", "QtOpenGLWidgets", "QtTest":
        module = import_module(f"PySide6.{name}")
        for member in dir(module) if name in ("QtCore", "QtGui", "QtWidgets") else [""]:
            getattr(module, member, None)
            if time.perf_counter() > deadline:
                yield
                deadline = time.perf_counter() + SLICE_SECONDS
