"""Why a library does not load. On Windows, torch and onnxruntime need a runtime that they lack."""

import ctypes
import sys

from digitpad.base.language import tr

# The last two came in 2019 and 2023, so a runtime that an older program installed lacks them.
RUNTIME = ("msvcp140", "msvcp140_1", "msvcp140_atomic_wait", "vcruntime140_threads")


def missing_runtime() -> str:
    """What to tell the user if the runtime cannot be loaded, and "" if it can or is not needed."""
    try:
        for name in RUNTIME if sys.platform == "win32" else ():
            ctypes.CDLL(f"{name}.dll")
    except OSError:
        return tr(
            "Microsoft's Visual C++ runtime is missing or too old; install it from {address} "
            "and start Digitpad again",
            address="https://aka.ms/vs/17/release/vc_redist.x64.exe",
        )
    return ""


def why_it_cannot_load(error: BaseException) -> str:
    """For an error from importing a library. Windows names neither the cause nor the remedy."""
    return missing_runtime() or tr(
        "a library cannot be loaded ({cause}); install Digitpad again", cause=error
    )


def is_load_failure(error: BaseException) -> bool:
    """torch reports a DLL that does not load as an OSError, with one of these numbers."""
    return isinstance(error, ImportError) or getattr(error, "winerror", 0) in (126, 127, 193, 1114)
