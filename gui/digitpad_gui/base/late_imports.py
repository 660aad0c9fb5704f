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


class _TorchLibraries:
    """Opens torch's huge libraries just before torch would, and in its order, on Linux.

    An import holds Python's lock while a library starts up, which freezes the window for a third
    of a second. A foreign call lets go of the lock, and the import then finds the library open.
    """

    def __init__(self) -> None:
        spec = find_spec("torch")
        assert spec and spec.origin
        self._folder = Path(spec.origin).with_name("lib")

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks this about every import, and None leaves the import itself to others."""
        if name == "torch":
            self._open("libtorch_global_deps.so", os.RTLD_GLOBAL)
        elif name == "torch._C":  # by now torch has chosen which CUDA libraries to use
            self._open("libtorch.so", os.RTLD_LOCAL)

    def _open(self, name: str, scope: int) -> None:
        ctypes.CDLL(None).dlopen(os.fsencode(self._folder / name), os.RTLD_NOW | scope)


@cache
def import_torch() -> None:
    """For a worker."""
    if sys.platform == "linux" and "torch" not in sys.modules:
        sys.meta_path = [_TorchLibraries(), *sys.meta_path]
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
