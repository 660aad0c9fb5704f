"""What the finder sees and says: the one description that its training and its use share."""

from enum import IntEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import Raster

STRIDE = 4  # pixels to a cell of the finder's maps
DIGIT_HEIGHT = 20.0  # pixels: a page is scaled until its digits are about this tall
BLANK = 128  # paper, once it is flattened

# What may stand on either side of a digit. None is the end of the number, and "" another digit.
AFTER = (None, "", ".", ",", "/", ":")
BEFORE = (*AFTER, "-", "0.")  # a leading minus; a leading point, as in .5
NOT_A_DIGIT = 10

_COARSE = 8  # light and contrast change slowly, so they are measured on a smaller picture
_PAPER_SPAN, _CONTRAST_SPAN = 7, 11  # in its pixels: a few digits wide
_GRAIN = 3.0  # grey levels: contrast below this is not lifted further
_GAIN = 16.0
_DARK = 8.0  # grey levels: darker paper has no colour to speak of


class Kind(IntEnum):
    """What runs through a cell of the maps."""

    PAPER = 0
    WRITTEN_NUMBER = 1
    WRITTEN_WORDS = 2
    PRINTED_NUMBER = 3
    PRINTED_WORDS = 4


class Maps:
    """Where each thing lies among the channels of the finder's maps."""

    CENTRE = 0  # a digit's centre is here
    KIND = slice(1, 6)
    HEIGHT = 6  # of the writing here, as the log of its ratio to DIGIT_HEIGHT
    TURN = slice(7, 11)  # clockwise quarter turns that would set the writing upright
    RULES = slice(11, 13)  # a table's or a box's line runs here: across, down
    INK = slice(13, 17)  # the ink of a written number lies in this quarter of the cell
    COUNT = 17


class Facts:
    """Where each thing lies in the row that the finder gives for a digit."""

    CLASS = slice(0, 11)
    AFTER = slice(11, 17)
    BEFORE = slice(17, 25)
    PRINTED = 25
    OFFSET = slice(26, 28)  # from its cell's middle to its centre, in cells
    SIZE = slice(28, 30)  # the log of its width and height, in DIGIT_HEIGHTs
    STEP = slice(30, 32)  # to the centre of the number's next digit, in DIGIT_HEIGHTs
    COUNT = 32


def flatten(pixels: Raster) -> Raster:
    """[height, width, 3] with the light taken out: paper is BLANK, and faint ink is lifted."""
    height, width = pixels.shape[:2]
    coarse = (max(width // _COARSE, 1), max(height // _COARSE, 1))

    def around(image: Raster, span: int) -> NDArray[np.float32]:
        small = cv2.resize(image, coarse, interpolation=cv2.INTER_AREA).astype(np.float32)
        return np.asarray(cv2.stackBlur(small, (span, span)), np.float32)

    paper = around(pixels, _PAPER_SPAN)
    detail = cv2.subtract(pixels, cv2.resize(paper, (width, height)), dtype=cv2.CV_32F)
    power = around(cv2.cvtColor(detail * detail, cv2.COLOR_RGB2GRAY), _CONTRAST_SPAN)
    # Ink takes a share of the light, so on yellow paper black would otherwise look like blue.
    light = cv2.dilate(paper, np.ones((_CONTRAST_SPAN,) * 2, np.uint8)) + _DARK
    balance = light.mean(axis=2, keepdims=True) / light
    gain = balance * _GAIN / (np.sqrt(np.abs(power[..., None])) + _GRAIN)
    detail = cv2.multiply(detail, cv2.resize(gain, (width, height)))
    return np.asarray(cv2.addWeighted(detail, 1, detail, 0, BLANK, dtype=cv2.CV_8U), np.uint8)
