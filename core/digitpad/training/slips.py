"""Which samples may have got their label by a slip of the finger."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from digitpad.data.datasets import Examples
from digitpad.model import forward
from digitpad.model.modelfile import Model
from digitpad.model.verdicts import SURE
from digitpad.store.samples import Sample


def likely_slips(parent: Model, samples: Sequence[Sample]) -> NDArray[np.bool_]:
    """For each sample, whether `parent` is sure that its label is wrong and none vouches for it.

    Two such samples vouch for each other if they make the same correction, as from 7 to 1.
    A close call between those digits does not: it says nothing of the clear ones.
    """
    examples = Examples.of(samples)
    logits = forward.logits(parent, examples.frames)
    probabilities = forward.softmax(logits / parent.card.temperature)
    is_ruled_out = probabilities[np.arange(len(examples)), examples.labels] < 1 - SURE
    corrections = list(zip(logits.argmax(axis=1).tolist(), examples.labels.tolist(), strict=True))
    times = Counter(compress(corrections, is_ruled_out))
    return is_ruled_out & np.array([times[correction] == 1 for correction in corrections], bool)
