"""Make photos of real ink on generated paper: python benchmarks/paper.py DATA OUT [--count N].

Each page is decided by its seed. The writers are real; the paper, pen, light and camera are not.
"""

import argparse
import csv
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from digitpad.ink.inkfile import Drawing, read_ink_file
from digitpad.ink.strokes import Stroke, bounding_box

Shades = NDArray[np.float32]  # [height, width] or [height, width, 3], from 0 to 1

KINDS = (
    *("plain", "pencil", "shadow", "ruled", "squared", "desk", "framed"),
    *("specks", "sloping", "board", "touching", "crop", "signs", "blank"),
    *("dotted", "boxes", "underlined", "objects", "reverse", "spaced", "marker", "far"),
)
BLANK_LOOKS = ("plain", "shadow", "ruled", "squared", "dotted", "desk")
PENS = ((0.08, 0.08, 0.1), (0.12, 0.16, 0.55), (0.75, 0.12, 0.12), (0.1, 0.45, 0.22))
CHALKS = ((0.95, 0.95, 0.95), (0.95, 0.9, 0.4), (0.6, 0.85, 0.95))
BOARDS = ((0.1, 0.1, 0.1), (0.12, 0.28, 0.2), (0.1, 0.15, 0.35))
RULES = ((0.55, 0.68, 0.9), (0.7, 0.7, 0.72), (0.45, 0.45, 0.5), (0.72, 0.82, 0.9))
CELL = 1.4  # the side of a form's box, in digit heights


@dataclass(frozen=True)
class Photo:
    kind: str
    text: str
    jpeg: bytes


@cache
def real_digits(data: Path) -> list[Drawing]:
    drawings = read_ink_file(data / "ink" / "crohme.jsonl")
    return [drawing for drawing in drawings if isinstance(drawing, Drawing)]


def write_row(rng: Generator, digits: list[Drawing], kind: str) -> tuple[str, list[Stroke]]:
    """A number about one unit tall that starts at the origin."""
    text, strokes, x = "", [], 0.0
    count = rng.integers(1, 4) if kind in ("crop", "marker") else rng.integers(2, 7)
    count += 3 * (kind == "spaced")
    gap = rng.uniform(-0.06, 0.04) if kind == "touching" else rng.uniform(0.15, 0.45)
    sign_at = rng.integers(count) if kind == "signs" else None
    for place in range(count):
        if place == sign_at:
            point, comma = [[0.02, 0.95], [0.05, 0.97]], [[0.12, 0.85], [0.1, 1.0], [0.0, 1.15]]
            sign = np.array([point, comma][rng.integers(2)] if place else [[0, 0.5], [0.5, 0.48]])
            strokes.append(sign + np.array([x, 0]))
            text, x = text + "?", x + sign[:, 0].max() + gap
        if kind == "spaced" and place and place % 3 == 0:
            text, x = text + " ", x + rng.uniform(1.0, 2.5)
        while True:
            digit = digits[rng.integers(len(digits))]
            left, top, width, height = bounding_box(digit.strokes)
            if width < 1.1 * height:  # wider ones were written small, as in exponents
                break
        scale = rng.uniform(0.88, 1.12) / height
        if kind == "boxes":
            x = CELL * (place + 0.5) - width * scale / 2 + rng.normal(0, 0.07)
        corner = np.array([x, 1 - height * scale + rng.normal(0, 0.04)])
        strokes += [(stroke - (left, top)) * scale + corner for stroke in digit.strokes]
        text, x = f"{text}{digit.label}", x + width * scale + gap + rng.uniform(0, 0.08)
    return text, strokes


def make_photo(data: Path, seed: int) -> Photo:
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    count = 1 if kind in ("crop", "touching", "marker") else rng.integers(1, 4)
    rows = [write_row(rng, real_digits(data), kind) for _ in range(count)]
    height, pitch = rng.uniform(30, 90) * (3 if kind == "marker" else 1), rng.uniform(1.5, 2.1)
    strokes = [(s + np.array([0, pitch * i])) * height for i, r in enumerate(rows) for s in r[1]]
    if kind == "sloping":  # the line climbs or falls, and the digits lean half as much
        slope = rng.choice([-1, 1]) * rng.uniform(0.1, 0.35)
        strokes = [stroke @ np.array([[1, slope], [-slope / 2, 1]]) for stroke in strokes]
    pen = max(1.6, height * rng.uniform(0.025, 0.06 if kind == "pencil" else 0.12))
    left, top, width, tall = bounding_box(strokes)
    pen = height * rng.uniform(0.08, 0.17) if kind == "marker" else pen
    room = {"marker": (0.1, 0.7), "far": (3, 12), "objects": (3, 5)}.get(kind, (1.2, 4))
    margins = rng.uniform(*room, 4) * height if kind != "crop" else np.full(4, pen / 2)
    shape = int(tall + margins[1] + margins[3]) + 1, int(width + margins[0] + margins[2]) + 1
    origin = margins[:2] - (left, top)
    strokes = [stroke + origin for stroke in strokes]

    look = rng.choice(BLANK_LOOKS) if kind in ("blank", "far") else kind
    page = _paper(rng, shape, look, pitch * height, origin[1] + height)
    if kind == "framed":
        near, far = margins[:2] * rng.uniform(0.1, 0.7), shape[::-1] - margins[2:] * 0.5
        corners = np.array([near, (far[0], near[1]), far, (near[0], far[1]), near])
        page = _lay(page, _lines(shape, [corners], rng.uniform(1, 4)), PENS[rng.integers(4)])
    if kind in ("boxes", "underlined"):
        lines = [
            (line + np.array([0, pitch * index])) * height + origin
            for index, (text, row) in enumerate(rows)
            for line in (_boxes(len(text)) if kind == "boxes" else _underline(rng, row))
        ]
        page = _lay(page, _lines(shape, lines, rng.uniform(1, 2.5)), (rng.uniform(0.1, 0.6),) * 3)
    if kind == "objects":
        page = _with_objects(rng, page, height)
    if kind == "reverse":  # what is written on the other side shows through
        mirrored = cv2.GaussianBlur(_lines(shape, strokes, pen)[::-1, ::-1], (0, 0), 0.5 * pen)
        page = _lay(page, mirrored * rng.uniform(0.08, 0.3), PENS[1])
    if kind in ("specks", "blank"):
        spots = [rng.uniform(0, shape[::-1]) + rng.normal(0, 0.5, (2, 2)) for _ in range(25)]
        page = _lay(page, _lines(shape, spots, max(1, pen * 0.5)) * 0.6, PENS[0])
    if kind != "blank":
        pressure = 1 - rng.uniform(0, 0.15) * np.abs(_clouds(rng, shape, height / 3))
        colour = CHALKS[rng.integers(3)] if kind == "board" else PENS[rng.integers(4)]
        if kind == "pencil":
            pressure *= 1 - 0.25 * np.abs(_clouds(rng, shape, 1.5))
            colour = (rng.uniform(0.4, 0.62),) * 3
        page = _lay(page, _lines(shape, strokes, pen) * pressure.clip(0.2, 1), colour)
    text = "" if kind == "blank" else "\n".join(row[0] for row in rows)
    return Photo(kind, text, _photograph(rng, page, str(look), height))


def _boxes(count: int) -> list[Stroke]:
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * CELL
    return [square + np.array([CELL * place, 0.5 - CELL / 2]) for place in range(count)]


def _underline(rng: Generator, row: list[Stroke]) -> list[Stroke]:
    x = np.linspace(-rng.uniform(0, 0.6), bounding_box(row)[2] + rng.uniform(0, 0.6), 12)
    y = rng.uniform(1.0, 1.25) + 0.02 * np.sin(x * rng.uniform(0.5, 2)) + rng.normal(0, 0.01) * x
    return [np.stack([x, y], axis=1)]


def _with_objects(rng: Generator, page: Shades, height: float) -> Shades:
    """Punched holes down one side, and a pen or a finger that reaches in from another."""
    tall, wide = shape = page.shape[:2]
    holes = [
        np.array([[0.9 * height, y]]) for y in np.arange(height, tall, rng.uniform(1, 4) * height)
    ]
    page = _lay(page, _lines(shape, holes, rng.uniform(0.3, 0.6) * height), BOARDS[0])
    tip = np.array([wide - rng.uniform(1.2, 2.2) * height, rng.uniform(0.2, 0.7) * tall])
    thing = np.array([tip, (wide + rng.uniform(-1, 3) * height, tall + height)])
    colour = (*PENS, (0.8, 0.58, 0.48))[rng.integers(5)]
    return _lay(page, _lines(shape, [thing], rng.uniform(0.4, 1.3) * height), colour)


def _clouds(rng: Generator, shape: tuple[int, ...], size: float) -> Shades:
    """Smooth noise with features about `size` pixels across."""
    coarse = rng.standard_normal([int(side / size) + 2 for side in shape[:2]], np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _lines(shape: tuple[int, ...], strokes: list[Stroke], pen: float) -> Shades:
    fine = np.zeros((shape[0] * 3, shape[1] * 3), np.uint8)
    points = [np.round(np.concatenate([s, s[-1:]]) * 3).astype(np.int32) for s in strokes]
    cv2.polylines(fine, points, False, 255, round(pen * 3))
    return cv2.resize(fine, shape[1::-1], interpolation=cv2.INTER_AREA) / np.float32(255)


def _lay(page: Shades, cover: Shades, colour: tuple[float, ...] | Shades) -> Shades:
    return page + cover[..., None] * (np.asarray(colour, np.float32) - page)


def _paper(rng: Generator, shape: tuple[int, int], kind: str, pitch: float, base: float) -> Shades:
    tint = BOARDS[rng.integers(3)] if kind == "board" else 1 - rng.uniform(0, (0.06, 0.08, 0.2))
    page = np.float32(tint) + rng.uniform(0, 0.012) * _clouds(rng, shape, 2)[..., None]
    if kind == "dotted":
        step = pitch / rng.integers(2, 4)
        dots = np.mgrid[0 : shape[1] : step, 0 : shape[0] : step].reshape(2, -1).T[:, None]
        return _lay(page, _lines(shape, list(dots), rng.uniform(1.5, 3)), RULES[rng.integers(4)])
    if kind not in ("ruled", "squared"):
        return page
    step = pitch if kind == "ruled" else pitch / rng.integers(1, 4)
    first = (base + rng.uniform(-0.15, 0.1) * pitch) % step
    lines = [np.array([[0, y], [shape[1], y]]) for y in np.arange(first, shape[0], step)]
    columns = np.arange(rng.uniform(0, step), shape[1], step) if kind == "squared" else [25.0]
    lines += [np.array([[x, 0], [x, shape[0]]]) for x in columns]
    return _lay(page, _lines(shape, lines, rng.uniform(0.8, 2)), RULES[rng.integers(4)])


def _photograph(rng: Generator, page: Shades, kind: str, height: float) -> bytes:
    if kind in ("ruled", "squared"):  # a notebook's page bulges
        y, x = np.indices(page.shape[:2], np.float32)
        bulge = rng.uniform(0, 0.03) * x.max() * (x / x.max() - rng.uniform()) ** 2
        page = cv2.remap(page, x, y - bulge, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    if kind != "crop":
        page = _at_an_angle(rng, page, on_desk=kind == "desk")
    shape = page.shape[:2]
    y, x = np.mgrid[-1 : 1 : shape[0] * 1j, -1 : 1 : shape[1] * 1j].astype(np.float32)
    dimming = rng.uniform(0, 0.08 if kind == "crop" else 0.25)
    light = rng.uniform(0.65, 1) * (1 - dimming * (x**2 + y**2) + dimming * rng.uniform(-1, 1) * x)
    if kind == "shadow":
        edge = _clouds(rng, shape, max(shape) / 1.5) * rng.uniform(3, 40)
        light *= 1 - rng.uniform(0.25, 0.6) * edge.clip(0, 1)
    page = cv2.GaussianBlur(page * light[..., None], (0, 0), rng.uniform(0.3, 0.5 + height / 80))
    page += rng.uniform(0.002, 0.02) * rng.standard_normal(page.shape, np.float32)
    file = io.BytesIO()
    image = Image.fromarray((page.clip(0, 1) * 255).astype(np.uint8))
    image.save(file, "JPEG", quality=int(rng.integers(60, 95)))
    return file.getvalue()


def _at_an_angle(rng: Generator, page: Shades, *, on_desk: bool) -> Shades:
    """Seen in perspective, a little turned, and perhaps with a wooden desk around it."""
    size = np.array(page.shape[1::-1])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2
    turn = rng.normal(0, 0.03)
    seen = corners @ np.array([[1, turn], [-turn, 1]]) + rng.normal(0, 0.012, (4, 2)) * size.min()
    seen *= 1 if on_desk else 1.12
    view = (size * (rng.uniform(1.05, 1.5) if on_desk else 1)).astype(int)
    warp = cv2.getPerspectiveTransform(np.float32(corners + size / 2), np.float32(seen + view / 2))
    photo = cv2.warpPerspective(page, warp, view, borderMode=cv2.BORDER_REPLICATE)
    if not on_desk:
        return photo
    grain = cv2.resize(_clouds(rng, (view[1], view[0] // 30), 3), view)[..., None]
    wood = np.float32([0.6, 0.42, 0.28]) * rng.uniform(0.2, 1.1) * (1 + rng.uniform(0, 0.1) * grain)
    return _lay(wood, cv2.warpPerspective(np.ones(page.shape[:2], np.float32), warp, view), photo)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ink/crohme.jsonl")
    parser.add_argument("out", type=Path, help="a folder for the photos and their labels.csv")
    parser.add_argument("--count", type=int, default=20 * len(KINDS))
    parser.add_argument("--seed", type=int, default=0, help="the first page's seed")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with (options.out / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        labels = csv.writer(file)
        labels.writerow(["file", "text", "kind"])
        for seed in range(options.seed, options.seed + options.count):
            photo = make_photo(options.data, seed)
            name = f"{photo.kind}-{seed}.jpg"
            (options.out / name).write_bytes(photo.jpeg)
            labels.writerow([name, photo.text.replace("\n", "|"), photo.kind])


if __name__ == "__main__":
    main()
