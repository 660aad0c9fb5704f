"""Process-wide set-up for the window and the commands, to be done before torch is imported."""

import os
import time
from contextlib import suppress
from pathlib import Path

from threadpoolctl import threadpool_limits

# How long an idle maths thread spins before it sleeps. Spinning is quickest while every thread has
# a core, but when another program takes one, it holds up the very thread that it is waiting for.
SPINS_ALONE, SPINS_IN_COMPANY = "3000", "700"
GLANCES, GLANCE_SECONDS = 4, 0.001


def share_cores_politely() -> None:
    """Make idle maths threads sleep soon. By default they spin for milliseconds."""
    with suppress(OSError):  # only Linux says what is running, and only it uses this variable
        os.environ.setdefault("GOMP_SPINCOUNT", SPINS_IN_COMPANY if _in_company() else SPINS_ALONE)
    os.environ.setdefault("KMP_BLOCKTIME", "1")
    # NumPy's matrices here are small; its threads would only compete with other libraries'.
    threadpool_limits(1, "blas")


def _in_company() -> bool:
    """Whether, at each of a few glances, some other thread on the machine is running."""
    for _ in range(GLANCES):
        if Path("/proc/loadavg").read_text().split()[3].startswith(("0/", "1/")):
            return False
        time.sleep(GLANCE_SECONDS)
    return True
