"""Numbers as colours: pictures of weights and activations, in the window's palette."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from digitpad_gui.base.colours import current_colours

# The strongest few values share the full colour, or one outlier would bleach all the others.
FULL_COLOUR_QUANTILE = 0.98


def blend(
    under: QColor | NDArray[np.uint8], over: QColor, shares: NDArray[np.floating]
) -> NDArray[np.uint8]:
    """A picture [h, w, 3] that has `shares` [h, w] of `over`, from 0 to 1, on top of `under`."""
    low = _rgb(under) if isinstance(under, QColor) else under
    return (low + (_rgb(over) - low) * shares.clip(0, 1)[..., None]).astype(np.uint8)


def full_scale(values: NDArray[np.floating]) -> float:
    sizes = np.abs(values[values != 0])
    return float(np.quantile(sizes, FULL_COLOUR_QUANTILE, method="higher")) if sizes.size else 1.0


def signed_map(
    values: NDArray[np.floating], scale: float, under: NDArray[np.uint8] | None = None
) -> NDArray[np.uint8]:
    """Blue above zero and orange below, at full strength from `scale` on."""
    colours = current_colours()
    positive = blend(colours.paper if under is None else under, colours.accent, values / scale)
    return blend(positive, colours.series[1], -values / scale)


def _rgb(colour: QColor) -> NDArray[np.float32]:
    return np.array([colour.red(), colour.green(), colour.blue()], np.float32)
