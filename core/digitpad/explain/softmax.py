"""From scores to probabilities, with every step kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from digitpad.model.forward import softmax

Values = NDArray[np.float64]  # one number for each class

# exp overflows a 32-bit float from 89 on, and rounds to nothing about as far below zero.
MAX_EXPONENT = 80.0
# Scores are cut to the decimals that are shown, so that a calculator gives the very same chain.
PLACES = 3


@dataclass(frozen=True, eq=False)
class SoftmaxSteps:
    """`probabilities` = `exponentials` / `total`, where `exponentials` = exp(`exponents`)."""

    scores: Values  # z, the logits
    temperature: float  # T
    scaled: Values  # z / T
    shift: float  # 0, or the top of `scaled` where exp could not hold it; p is the same either way
    exponents: Values  # z / T - shift
    exponentials: Values
    total: float
    probabilities: Values


def softmax_steps(scores: ArrayLike, calibration: float = 1.0, factor: float = 1.0) -> SoftmaxSteps:
    """T is the model's `calibration` times a `factor` that a student chooses."""
    logits = np.array(scores, np.float64).round(PLACES)
    temperature = calibration * factor
    scaled = (logits / temperature).round(PLACES)
    top = float(scaled.max())
    shift = top if abs(top) > MAX_EXPONENT else 0.0
    exponentials = np.exp(scaled - shift)
    return SoftmaxSteps(
        scores=logits,
        temperature=temperature,
        scaled=scaled,
        shift=shift,
        exponents=scaled - shift,
        exponentials=exponentials,
        total=float(exponentials.sum()),
        probabilities=softmax(scaled),
    )


def on_log_scale(probabilities: Values, decades: int) -> Values:
    """Bar lengths from 0 to 1, on which each tenth of the probability is one step shorter."""
    return 1 + np.log10(np.maximum(probabilities, 10.0**-decades)) / decades


def leading(scores: Values, count: int, *needed: int) -> list[int]:
    """The `count` classes with the highest scores, in order of class, the `needed` among them."""
    ranked = dict.fromkeys([*needed, *np.argsort(-scores, kind="stable").tolist()])
    return sorted(list(ranked)[:count])
