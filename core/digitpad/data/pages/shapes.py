"""The shapes that pages are written with: digits, letters, words and marks, from every source.

A written shape is kept as the distance from each pixel to the pen's path. So it can be redrawn at
any size with any pen, and nothing but its form tells one source from another.
"""

import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.data.datasets import NOT_A_DIGIT, load_mnist
from digitpad.data.skeletons import load_skeletons
from digitpad.data.synthetic import draw
from digitpad.ink.ink_framing import Raster

UNIT = 40  # pixels to a digit's height in a stored shape
MARGIN = 8  # pixels around it, for the widest pen
STEPS = 16  # grey levels to a pixel of distance
PER_STYLE, PER_MARK = 150, 60  # drawings of each skeleton
MNIST_DIGITS = 40_000
LATIN = string.ascii_letters + string.digits + ".,:/-()%=+?*#&$"
SCRIPTS = {  # the characters to draw from a font whose name has this word
    "chinese": "姓名学号班级成绩语文数英物理化生总分平均日期时间备注合计金额单价量序项目实验温度"
    "压力结果一二三四五六七八九十年月人王李张刘陈杨黄赵周吴小明华强芳伟国大中上下工了子口",
    "devanagari": "".join(map(chr, range(0x905, 0x939))),
    "malayalam": "".join(map(chr, range(0xD15, 0xD39))),
    "thai": "".join(map(chr, range(0xE01, 0xE2F))),
}


@dataclass(frozen=True, eq=False)
class Shape:
    pixels: Raster  # with MARGIN on every side: distances if it is written, and ink if printed
    drop: float = 0.0  # pixels by which it hangs below the baseline

    @property
    def width(self) -> float:
        """In digit heights, as is `height`."""
        return (self.pixels.shape[1] - 2 * MARGIN) / UNIT

    @property
    def height(self) -> float:
        return (self.pixels.shape[0] - 2 * MARGIN) / UNIT


type Alphabet = dict[str, list[Shape]]


@dataclass(frozen=True)
class Shapes:
    hands: dict[str, list[Alphabet]]  # each source's writers of digits
    letters: list[Alphabet]  # handwriting fonts
    scripts: list[Alphabet]  # the same for other scripts than Latin
    words: list[Shape]  # real ones
    marks: Alphabet  # the skeletons that are no digits, by name
    typefaces: list[dict[str, Raster]]  # each character's ink, all of one height


def load_shapes(trainable: Path, fonts: Path, rng: Generator) -> Shapes:
    """`trainable` holds swiss-digits.npz and words.npz; scripts/finder-fonts.sh fills `fonts`."""
    with file_errors(trainable):
        swiss, words = (
            dict(np.load(trainable / "swiss-digits.npz")),
            np.load(trainable / "words.npz"),
        )
    written, printed = (sorted(fonts.glob(f"{kind}/*.woff")) for kind in ("written", "printed"))
    if not (written and printed):
        raise DigitpadError(f"{fonts}: it holds no fonts; run scripts/finder-fonts.sh")
    mnist = load_mnist().train.take(slice(MNIST_DIGITS))
    letters = [_traced_font(font) for font in written if "latin" in font.name]
    drawn = _drawn_skeletons(rng)
    writers = (swiss["writers"] == writer for writer in np.unique(swiss["writers"]))
    return Shapes(
        hands={
            "mnist": [_digits(mnist.frames, mnist.labels)],
            "swiss": [_digits(255 - swiss["images"][own], swiss["labels"][own]) for own in writers],
            "skeletons": [{digit: drawn.pop(digit) for digit in string.digits}],
            "fonts": letters,
        },
        letters=letters,
        scripts=[_traced_font(font) for font in written + printed if "latin" not in font.name],
        words=[shape for image in words["images"] if (shape := _word(255 - image))],
        marks=drawn,
        typefaces=[_typeface(font) for font in printed],
    )


def from_path(path: Raster, drop: float = 0.0) -> Shape:
    """From a picture that is non-zero along the pen's path."""
    left, top, width, height = cv2.boundingRect(path.astype(np.uint8))
    clear = np.pad(path[top : top + height, left : left + width] == 0, MARGIN, constant_values=True)
    distance = cv2.distanceTransform(clear.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    # The blur takes out the staircase of a one-pixel path.
    return Shape(np.asarray(cv2.convertScaleAbs(cv2.blur(distance, (2, 2)), alpha=STEPS)), drop)


def _traced(ink: Raster, zoom: float, share: float = 0.4) -> NDArray[np.bool_]:
    """The middle line of the ink that has over this `share` of its full strength."""
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    ink = cv2.GaussianBlur(cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=method), (3, 3), 0)
    return skeletonize(ink > share * ink.max())


def _digits(images: Iterable[Raster], labels: Iterable[int]) -> Alphabet:
    digits = defaultdict(list)
    for ink, label in zip(images, labels, strict=True):
        if height := cv2.boundingRect((ink > 0.3 * ink.max()).view(np.uint8))[3]:
            shape = from_path(_traced(ink, 1.1 * UNIT / height, 0.5 if len(ink) < UNIT else 0.3))
            if 0.7 < shape.height < 1.3 and shape.width < 1.8:
                digits[str(label)].append(shape)
    return dict(digits)


def _word(ink: Raster) -> Shape | None:
    """Without the lines of the form that it was cut from."""
    rules = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 45), np.uint8))
    ink = np.asarray(cv2.subtract(ink, cv2.dilate(rules, np.ones((3, 9), np.uint8))))
    mass = np.cumsum((ink > 0.35 * ink.max()).sum(axis=1))
    top, bottom = np.searchsorted(mass, mass[-1] * np.array([0.03, 0.97])).tolist()
    if not 11 < bottom - top < 45:
        return None
    reach = (bottom - top) // 4
    ink = ink[max(top - reach, 0) : bottom + reach]
    return from_path(_traced(ink, 0.95 * UNIT / (bottom - top), 0.3), drop=0.15 * UNIT)


def _drawn_skeletons(rng: Generator) -> Alphabet:
    shapes = defaultdict(list)
    for skeleton in load_skeletons() + load_skeletons("pages/styles.txt"):
        is_mark = skeleton.label == NOT_A_DIGIT
        for strokes in draw(
            skeleton, PER_MARK if is_mark else int(PER_STYLE * skeleton.weight), rng
        ):
            size = np.concatenate(strokes).max(axis=0)
            zoom = UNIT / (size.max() if is_mark else size[1])
            path = np.zeros((size * zoom).astype(int)[::-1] + 2, np.uint8)
            cv2.polylines(
                path, [(s * zoom * 16).astype(np.int32) for s in strokes], False, 1, shift=4
            )
            shapes[skeleton.name if is_mark else str(skeleton.label)].append(from_path(path))
    return dict(shapes)


def _typeface(file: Path, zoom: int = 1) -> dict[str, Raster]:
    """Each character as wide as its advance, with the baseline 1.3 digit heights from the top."""
    characters = (
        LATIN
        if "latin" in file.name
        else next(text for word, text in SCRIPTS.items() if word in file.name)
    )
    unit, trial = zoom * UNIT, ImageFont.truetype(file, 100)
    _, top, _, bottom = trial.getbbox("H" if characters is LATIN else characters[0])
    font = trial.font_variant(size=100 * unit / (bottom - top))
    glyphs = {}
    for character in characters:
        left, _, right, _ = font.getbbox(character, anchor="ls")
        image = Image.new("L", (max(round(right - left), 1), round(1.7 * unit)))
        ImageDraw.Draw(image).text((-left, 1.3 * unit), character, 255, font, anchor="ls")
        if image.getbbox():
            glyphs[character] = np.asarray(image)
    return glyphs


def _traced_font(file: Path) -> Alphabet:
    alphabet = {}
    for character, ink in _typeface(file, zoom=2).items():
        if (path := _traced(ink, 0.55, 0.3)).any():
            lowest = int(np.flatnonzero(path.any(axis=1))[-1])
            alphabet[character] = [from_path(path, lowest - 1.38 * UNIT)]
    return alphabet
