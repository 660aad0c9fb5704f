"""Where the user's work is kept."""

from typing import NamedTuple

from digitpad.store.library import Library
from digitpad.store.samples import SampleStore


class Storage(NamedTuple):
    """Both read and write files, so only workers use them."""

    library: Library
    samples: SampleStore
