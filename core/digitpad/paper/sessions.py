"""The two ONNX models that read pages. Nothing else imports onnxruntime."""

import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad_assets import FINDER

RECOGNIZER_FILE = "models/PP-OCRv6_rec_small.onnx"  # in the rapidocr package

_loading = threading.Lock()


def finder_session() -> Any:
    with _loading:
        return _session(FINDER)


@cache
def recognizer_session() -> Any:
    """Only the file is used. rapidocr's own classes load slowly, and may download other models."""
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / RECOGNIZER_FILE if package and package.origin else None
    if path is None or not path.is_file():
        raise DigitpadError(
            tr("reading pages needs PP-OCRv6 from rapidocr 3.10; install Digitpad again")
        )
    with _loading:
        return _session(path)


@cache
def _session(path: Path) -> Any:
    # It sends telemetry unless this is set before its import. The pad never waits for that import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are read side by side, which wastes less
    options.enable_mem_pattern = False  # it would keep a plan for every size of picture
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
