"""Process-wide set-up for the window and the commands, to be done before torch is imported."""

import os


def share_cores_politely() -> None:
    """Make idle maths threads sleep soon.

    By default they spin for milliseconds, and when another program takes a core, the spinning
    thread holds up the one that it is waiting for.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    os.environ.setdefault("KMP_BLOCKTIME", "1")
    # NumPy's matrices here are tiny; its own pool of threads would only compete with torch's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
