"""Photographed copies of one mark sheet. Run it to make the example pile that Digitpad ships.

The example's digits are MNIST's training digits. The paper, pen, light and camera are generated.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from digitpad import Recognizer
from digitpad.data.datasets import load_mnist
from digitpad.ink.pictures import Page
from digitpad.paper.forms.form import Field, Form
from digitpad.paper.forms.making import make_form
from digitpad.paper.sheets.scanning import scan
from digitpad_assets import EXAMPLE_FORM, EXAMPLE_PILE

type Shades = NDArray[np.float32]  # from 0 to 1
type Hand = Callable[[Generator, int, int], Shades]  # the ink of a digit, so many pixels tall

WIDTH, HEIGHT = 1050, 1400
COLUMNS, TOP, PITCH = (110, 330, 620, 940), 470, 96
TOPICS = ("Counting", "Fractions", "Angles", "Graphs", "Equations", "Puzzle")
OUT_OF = (10, 15, 20, 15, 25, 15)
QUESTIONS = tuple(f"Question {number}" for number in range(1, len(TOPICS) + 1))
PENS = ((0.08, 0.08, 0.1), (0.12, 0.16, 0.55), (0.7, 0.12, 0.12))


def _marks_box(row: int) -> tuple[int, int, int, int]:
    return COLUMNS[2], TOP + PITCH * row, COLUMNS[3] - COLUMNS[2], PITCH


FIELDS = (
    Field("Student number", (480, 280, 460, 100), digits=5),
    *(
        Field(name, _marks_box(row), 0, most)
        for row, (name, most) in enumerate(zip(QUESTIONS, OUT_OF, strict=True), 1)
    ),
    Field("Total", _marks_box(len(QUESTIONS) + 1), 0, sum(OUT_OF), sum_of=QUESTIONS),
)


@dataclass(frozen=True)
class Copy:
    texts: dict[str, str]  # what is written in each field
    paper: Shades  # [HEIGHT, WIDTH, 3]


def blank_sheet() -> Shades:
    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw = ImageDraw.Draw(image)

    def say(x: float, y: float, text: str, size: int = 30) -> None:
        draw.text((x, y), text, "#181818", ImageFont.load_default(size), anchor="lm")

    say(110, 130, "Mathematics: mark sheet", 56)
    say(110, 205, "Use one sheet for each student, and write inside the boxes.")
    x, y, width, height = FIELDS[0].box
    say(110, y + height / 2, FIELDS[0].name, 36)
    draw.rectangle((x, y, x + width, y + height), outline="#303030", width=3)
    topics = (f"{topic}, out of {most}" for topic, most in zip(TOPICS, OUT_OF, strict=True))
    lines = [("Question", "Topic", "Marks"), *zip(QUESTIONS, topics, strict=True), ("Total",)]
    for row, texts in enumerate(lines):
        top = TOP + PITCH * row
        for left, right in pairwise(COLUMNS):
            draw.rectangle((left, top, right + 1, top + PITCH + 1), outline="#303030", width=2)
        for left, text in zip(COLUMNS, texts, strict=False):
            say(left + 16, top + PITCH / 2, text, 27 if row else 32)
    say(110, 1300, "Add up the marks, and return this sheet with the script.")
    return np.asarray(image, np.float32) / 255


def filled_copy(rng: Generator, hand: Hand, slip: int = 0) -> Copy:
    """`slip` is by how much the marker's total is wrong."""
    marks = [rng.integers(most // 4, most + 1) for most in OUT_OF]
    numbers = [rng.integers(100, 100_000), *marks, sum(marks) + slip]
    texts = {f.name: str(n).zfill(f.digits or 1) for f, n in zip(FIELDS, numbers, strict=True)}
    ink, size = np.zeros((HEIGHT, WIDTH), np.float32), rng.uniform(42, 62)
    for field in FIELDS:
        left, top, width, height = field.box
        digits = [hand(rng, int(d), round(size * rng.uniform(0.9, 1.1))) for d in texts[field.name]]
        gap = size * rng.uniform(0.05, 0.25)
        room = width - sum(digit.shape[1] + gap for digit in digits)
        x, middle = left + room * rng.uniform(0.15, 0.7), top + height / 2 + rng.normal(0, 7)
        for digit in digits:
            y = round(middle - len(digit) / 2 + rng.normal(0, 2))
            under = ink[y : y + len(digit), round(x) : round(x) + digit.shape[1]]
            np.maximum(under, digit, out=under)
            x += digit.shape[1] + gap
    paper = blank_sheet()
    return Copy(texts, paper + ink[..., None] * (np.float32(PENS[rng.integers(3)]) - paper))


def photographed(rng: Generator, paper: Shades, *, noise: float = 0.012, turn: int = 0) -> bytes:
    """A JPEG of it on a desk: askew, in perspective, a little curled, and in uneven light."""
    y, x = np.indices((HEIGHT, WIDTH), np.float32)
    curl = rng.uniform(-14, 14) * np.sin(x / WIDTH * np.pi + rng.uniform(0, 1))
    paper = cv2.remap(paper, x, y + curl, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    size, view = np.array([WIDTH, HEIGHT]), np.array([1300, 1650])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2
    angle = np.radians(rng.uniform(-9, 9))
    spin = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = corners @ spin * rng.uniform(0.88, 1.02) + rng.uniform(-45, 45, (4, 2)) + view / 2
    warp = cv2.getPerspectiveTransform(np.float32(corners + size / 2), np.float32(seen))
    desk = np.multiply((0.6, 0.45, 0.32), rng.uniform(0.4, 1.1)).tolist()
    photo = cv2.warpPerspective(paper, warp, view, borderValue=desk)
    light = cv2.resize(
        np.float32(rng.uniform(0.68, 1, (3, 3))), view, interpolation=cv2.INTER_CUBIC
    )
    photo = cv2.GaussianBlur(photo * light[..., None], (0, 0), rng.uniform(0.5, 1.2))
    photo += noise * rng.standard_normal(photo.shape, np.float32)
    file = io.BytesIO()
    image = Image.fromarray((np.rot90(photo, turn).clip(0, 1) * 255).astype(np.uint8))
    image.save(file, "JPEG", quality=70, optimize=True)
    return file.getvalue()


def form_from(copy: Copy, recognizer: Recognizer) -> Form:
    """Marked on a scan of one filled copy."""
    page = Page.of((copy.paper * 255).astype(np.uint8))
    return make_form(page, scan(page, recognizer.read, None), FIELDS, ())


def mnist_hand() -> Hand:
    train = load_mnist().train

    def write(rng: Generator, digit: int, height: int) -> Shades:
        frame = train.frames[rng.choice(np.flatnonzero(train.labels == digit))]
        zoom = height / 20  # MNIST's digits are 20 pixels tall
        ink = cv2.resize(
            frame / np.float32(255), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC
        )
        ink = ((cv2.GaussianBlur(ink, (0, 0), 0.8) - 0.45) * 4).clip(0, 0.95)
        left, top, width, tall = cv2.boundingRect((ink > 0).view(np.uint8))
        return ink[top : top + tall, left : left + width]

    return write


def main() -> None:
    """The fourth sheet's total is wrong, as a marker's may be, and the fifth lies on its side."""
    rng, hand = np.random.default_rng(0), mnist_hand()
    EXAMPLE_PILE.mkdir(exist_ok=True)
    copies = [filled_copy(rng, hand, slip=10 * (number == 4)) for number in range(1, 7)]
    for number, copy in enumerate(copies, 1):
        jpeg = photographed(rng, copy.paper, noise=0.003, turn=number == 5)
        (EXAMPLE_PILE / f"sheet-{number}.jpg").write_bytes(jpeg)
        print(number, *copy.texts.values())
    form_from(copies[0], Recognizer("built-in")).save(EXAMPLE_FORM)


if __name__ == "__main__":
    main()
