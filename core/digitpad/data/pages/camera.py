"""From a canvas's layers to a photo or a scan of them: ink, paper, light, clutter and wear."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from digitpad.data.pages.canvas import SIDE, Canvas, Pen
from digitpad.data.pages.texts import pick, weighted
from digitpad.ink.ink_framing import Raster

type Layer = NDArray[np.float32]  # [SIDE, SIDE]

# The share of red, green and blue that each ink takes out of the light, and how common it is.
INKS = {
    (0.9, 0.9, 0.9): 4.0,
    (0.85, 0.8, 0.35): 4,
    (0.65, 0.65, 0.25): 1.5,
    (0.12, 0.8, 0.7): 1,
    (0.55, 0.55, 0.53): 1.5,
    (0.8, 0.4, 0.7): 0.3,
}
_GRAIN = np.random.default_rng(0).standard_normal((3 * SIDE, 3 * SIDE), np.float32)


def photograph(canvas: Canvas, height: float) -> tuple[Raster, Layer]:
    """The picture [SIDE, SIDE, 3], and where the ink of its written numbers lies."""
    rng = canvas.rng
    black = np.full(3, rng.uniform(0.55, 0.95)) if rng.random() < 0.85 else _ink(rng)
    faint = rng.uniform(0.05, 0.42) * np.array(
        pick(rng, ((1, 1, 1), (1, 0.85, 0.5), (0.8, 1, 0.6), (1, 0.6, 0.7)))
    )
    _add_clutter(canvas, height)
    lines = canvas.lines / np.float32(255) * (1 + 0.2 * _field(rng, 40)).clip(0, 1)
    layers: list[tuple[Raster, Raster]] = [
        (canvas.print / np.float32(255), black),
        (lines, black * rng.uniform(0.5, 1)),
        (canvas.squares / np.float32(255) * (1 + 0.25 * _field(rng, 30)).clip(0, 1.3), faint),
        (canvas.shading / np.float32(255), rng.uniform(0.7, 1, 3)),
    ]
    if rng.random() < (0.65 if canvas.crops else 0.03):
        layers.append((_guilloche(rng), np.full(3, rng.uniform(0.05, 0.28))))
    elif rng.random() < (0.16 if canvas.digits else 0.7):
        layers.append((_texture(rng), np.full(3, rng.uniform(0.04, 0.2))))
    numbers = np.zeros((SIDE, SIDE), np.float32)
    for pen in canvas.pens:
        ink, in_numbers = _inked(pen, rng)
        strength = (
            rng.uniform(0.2, 0.55)
            if rng.random() < 0.17 and height > 10
            else rng.uniform(0.7, 1.08)
        )
        layers.append(
            (
                ink,
                _ink(rng)
                * (max(strength, 0.7) if canvas.crops or faint.max() > 0.25 else strength),
            )
        )
        numbers = np.maximum(numbers, in_numbers)
    if rng.random() < 0.15:  # the other side shows through
        behind = cv2.blur(layers[-1][0][:, ::-1], (3, 3))
        layers.append(
            (np.roll(behind, int(height * 0.7), axis=0), layers[-1][1] * rng.uniform(0.05, 0.2))
        )
    colour = rng.uniform(150, 255) * (1 - rng.uniform(0, 0.3 if rng.random() < 0.25 else 0.06, 3))
    light, channels = _light(rng), []
    for channel in range(3):
        shade = light * np.float32(colour[channel])
        for layer, darkness in layers:
            shade *= 1 - layer * np.float32(min(darkness[channel], 0.97))
        channels.append(shade)
    return _worn(cv2.merge(channels), rng, height), numbers


def _ink(rng: Generator) -> NDArray[np.float64]:
    return (np.array(weighted(rng, INKS)) + rng.normal(0, 0.05, 3)).clip(0.02, 0.97)


def _grain(rng: Generator) -> Layer:
    top, left = rng.integers(2 * SIDE, size=2)
    return _GRAIN[top : top + SIDE, left : left + SIDE]


def _field(rng: Generator, span: float) -> Layer:
    """Smooth noise whose bumps are `span` pixels apart."""
    knots = int(SIDE / span) + 2
    return np.asarray(
        cv2.resize(_grain(rng)[:knots, :knots], (SIDE, SIDE), interpolation=cv2.INTER_CUBIC),
        np.float32,
    )


def _inked(pen: Pen, rng: Generator) -> tuple[Layer, Layer]:
    """The pen's ink, with its changing pressure, and the part of it that is in numbers."""
    unevenness = 0.0 if rng.random() < 0.15 else 1.0  # a felt tip, or a stylus
    pressure = unevenness * _field(rng, rng.uniform(4, 14))
    reach = pen.width / 2 * (1 + rng.uniform(0.05, 0.28) * pressure) + 0.5
    numbers = (reach - pen.numbers).clip(0, 1)
    ink = np.maximum(numbers, (reach - pen.rest).clip(0, 1))
    flow = (
        0.92 + rng.uniform(0.03, 0.22) * pressure + unevenness * rng.uniform(0, 0.2) * _grain(rng)
    )
    return ink * flow.clip(0.15, 1), numbers


def _guilloche(rng: Generator) -> Layer:
    """The fine waves behind the writing on a cheque."""
    ramp = np.arange(SIDE, dtype=np.float32)
    waves = np.zeros((SIDE, SIDE), np.float32)
    for _ in range(rng.integers(1, 3)):
        across, down = rng.normal(0, 0.8), rng.uniform(0.7, 2.2)
        phase = across * ramp + down * ramp[:, None] + rng.uniform(1, 12) * _field(rng, 40)
        waves = np.maximum(waves, np.sin(phase).clip(0) ** 2)
    return waves


def _texture(rng: Generator) -> Layer:
    """Fibres, crumples or the dots of a printed tint."""
    if rng.random() < 0.3:  # dust, toner and scratches, dark or light
        specks = cv2.blur(
            (_grain(rng) > rng.uniform(1.8, 3.2) + 0.4 * _field(rng, 30)).astype(np.float32),
            rng.integers(1, 4, 2).tolist(),
        )
        return np.asarray(
            (specks * rng.uniform(2, 8)).clip(0, 2.5) * pick(rng, (1, 1, -1)), np.float32
        )
    if rng.random() < 0.5:
        ramp, (a, b) = np.arange(SIDE, dtype=np.float32), rng.uniform(0.15, 1.6, 2).tolist()
        dots = np.sin(a * ramp + b * ramp[:, None]) * np.sin(b * ramp - a * ramp[:, None])
        return (dots.clip(0) ** 3 * (0.8 + 0.3 * _grain(rng))).clip(0, 1)
    fibres = cv2.resize(
        _grain(rng)[: rng.integers(30, 250), : rng.integers(30, 250)],
        (SIDE, SIDE),
        interpolation=cv2.INTER_CUBIC,
    )
    return np.asarray((0.4 + 0.25 * fibres).clip(0, 1), np.float32)


def _add_clutter(canvas: Canvas, height: float) -> None:
    """Specks, streaks, watermarks, bar codes and blots."""
    rng = canvas.rng
    for _ in range(rng.poisson(6) if rng.random() < 0.3 else 0):
        speck = rng.uniform(0, SIDE, 2)
        canvas.line(
            canvas.shading, [speck, speck + rng.normal(0, 0.8, 2)], 1, int(rng.uniform(40, 200))
        )
    if rng.random() < 0.1:
        for y in rng.uniform(0, SIDE, rng.integers(1, 5)):
            streak = np.array([(-SIDE, y), (2 * SIDE, y + rng.normal(0, 6))])
            canvas.line(
                canvas.lines,
                streak if rng.random() < 0.8 else streak[:, ::-1],
                int(rng.integers(1, 3)),
            )
    if rng.random() < 0.1:
        canvas.shading[
            np.abs(_field(rng, height * rng.uniform(0.6, 2)) - 0.5) < rng.uniform(0.1, 0.6)
        ] = int(rng.uniform(12, 50))
    for _ in range(4 if rng.random() < 0.35 else 0):
        size = height * rng.uniform(0.4, 4) * rng.uniform(0.7, 1.3, 2)
        corner = rng.uniform(0, SIDE, 2)
        left, top, right, bottom = (
            canvas.seen([corner - 4, corner + size + 4]).ravel().clip(0, SIDE).astype(int)
        )
        region = np.s_[top:bottom, left:right]
        if canvas.print[region].any() or any(
            (np.minimum(p.numbers[region], p.rest[region]) < 2).any() for p in canvas.pens
        ):
            continue
        cells = pick(rng, ((1, 1), (1, 1), (1, 40), (1, 25), (15, 15), (25, 25), (2, 2), (7, 7)))
        code: Raster = (rng.random(cells) < 0.5 + (cells == (1, 1))).astype(np.uint8) * 255
        code = cv2.resize(
            code, (int(size[0]) + 1, int(size[1]) + 1), interpolation=cv2.INTER_NEAREST
        )
        canvas.stamp(canvas.print, code, [corner, corner + size * (1, 0), corner + size * (0, 1)])


def _light(rng: Generator) -> Layer:
    """Even, or with a gradient, creases and a shadow's edge."""
    light = (
        1
        + rng.uniform(0, 0.1) * _field(rng, 150)
        + rng.exponential(0.006) * _field(rng, rng.uniform(1.5, 12))
    )
    for _ in range(2):
        if rng.random() < 0.15:
            edge = _field(rng, rng.uniform(120, 400)) * rng.lognormal(2.5, 1.2)
            light *= 1 - rng.uniform(0.08, 0.55) * edge.clip(0, 1)
    return light


def desk(rng: Generator) -> Raster:
    """Something that is no paper: wood, cloth, cables or a dark table."""
    grain = cv2.resize(_grain(rng)[: rng.integers(3, 200), : rng.integers(3, 200)], (SIDE, SIDE))
    shade = 1 + rng.uniform(0, 0.25) * grain + 0.15 * _field(rng, 60)
    if rng.random() < 0.5:
        shade *= np.where(
            np.abs(_field(rng, rng.uniform(15, 90))) < rng.uniform(0.05, 0.5),
            rng.uniform(0.1, 1.8),
            1,
        )
    colour = rng.uniform(15, 190) * rng.uniform(0.6, 1.1, 3)
    return np.asarray(
        cv2.blur((shade[..., None] * colour).clip(0, 255).astype(np.uint8), (2, 2)), np.uint8
    )


def _worn(picture: Raster, rng: Generator, height: float) -> Raster:
    """As lenses, sensors, scanners and JPEG leave it."""
    if rng.random() < 0.7:
        picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.3, 0.4 + height * 0.025))
    if rng.random() < 0.15:
        picture = cv2.addWeighted(picture, 2, cv2.GaussianBlur(picture, (7, 7), 1.5), -1, 0)
    picture += (min(rng.exponential(1.8), 7) * _grain(rng))[..., None]
    if rng.random() < 0.25:  # a scanner's white
        picture = picture * np.float32(rng.uniform(255, 285) / np.median(picture[::8, ::8]))
    pixels: Raster = picture.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        if rng.random() < 0.15 and np.ptp(grey) < 8 * (
            np.median(grey) - np.percentile(grey[::2, ::2], 2)
        ):  # one bit, with lines that break up
            low, paper = np.percentile(grey[::2, ::2], (0.5, 50))
            level = cv2.blur(grey, (41, 41)) - (paper - low) * (
                0.3 + rng.uniform(0.02, 0.17) * _grain(rng)
            ).clip(0.15)
            grey = cv2.GaussianBlur(
                (grey > level).astype(np.uint8) * 255, (3, 3), rng.uniform(0.2, 0.8)
            )
        pixels = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    if height > 16 and rng.random() < 0.2:  # a small picture, enlarged
        side = int(SIDE * rng.uniform(max(12 / height, 0.4), 0.9))
        pixels = cv2.resize(
            _jpeg(cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA), rng),
            (SIDE, SIDE),
            interpolation=cv2.INTER_CUBIC,
        )
    elif rng.random() < 0.3:
        pixels = _jpeg(pixels, rng)
    return np.asarray(255 - pixels if rng.random() < 0.03 else pixels, np.uint8)


def _jpeg(pixels: Raster, rng: Generator) -> Raster:
    _, encoded = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))))
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR), np.uint8)
