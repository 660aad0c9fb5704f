"""Short checksums of digits, by which a card records what its model has learned from."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from digitpad.ink.framing import Frames

Checksums = NDArray[np.uint64]  # [n]

_STORED = np.dtype("<u8")  # at 64 bits, two of a few million digits hardly ever share one


def frame_checksums(frames: Iterable[Frames]) -> Checksums:
    return _checksums(frame.tobytes() for frame in frames)


def labelled_checksums(frames: Iterable[Frames], labels: Iterable[int]) -> Checksums:
    """These change when a digit is relabelled."""
    pairs = zip(frames, labels, strict=True)
    return _checksums(frame.tobytes() + bytes([label]) for frame, label in pairs)


def pack(*parts: Checksums) -> bytes:
    return np.unique(np.concatenate(parts)).astype(_STORED).tobytes()


def unpack(stored: bytes) -> Checksums:
    return np.frombuffer(stored, _STORED, len(stored) // _STORED.itemsize)


def _checksums(contents: Iterable[bytes]) -> Checksums:
    return unpack(b"".join(hashlib.sha256(c).digest()[: _STORED.itemsize] for c in contents))
