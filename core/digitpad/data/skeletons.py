"""Reads `skeletons.txt`, whose first lines describe its format."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from digitpad.data.datasets import NOT_A_DIGIT

POINTS_PER_SPAN = 3  # between two control points; enough for a curve that ends up 20 px tall


@dataclass(frozen=True, eq=False)
class Spline:
    controls: NDArray[np.floating]  # [2, controls], in digit heights
    spreads: NDArray[np.floating]  # [2, controls]
    curve: NDArray[np.float32]  # [controls, points]: `controls @ curve` lies along the stroke
    optional: bool


@dataclass(frozen=True, eq=False)
class Skeleton:
    label: int
    name: str
    weight: float
    strokes: list[Spline]


@cache
def load_skeletons(name: str = "skeletons.txt") -> list[Skeleton]:
    skeletons, label = [], NOT_A_DIGIT
    for line in files(__package__).joinpath(name).read_text("utf-8").splitlines():
        if line.startswith("["):
            label = NOT_A_DIGIT if line == "[none]" else int(line[1])
        elif line and not line.startswith("#"):
            title, strokes = line.split(":")
            style, weight = [*re.split(r" x(?=\d)", title.strip()), "1"][:2]
            parts = [_stroke(text) for text in strokes.split(";")]
            skeletons.append(Skeleton(label, style, float(weight), parts))
    return skeletons


def _stroke(text: str) -> Spline:
    words = text.replace("?", "").split()
    axes = [[axis.partition("~") for axis in word.rstrip("!").split(",")] for word in words]
    controls = np.array([[float(value) for value, _, _ in point] for point in axes], np.float32)
    spreads = np.array(
        [[float(spread or 0) for _, _, spread in point] for point in axes], np.float32
    )
    curve = spline(tuple(word.endswith("!") for word in words))
    return Spline(controls.T / 100, spreads.T / 100, curve, "?" in text)


@cache
def spline(corners: tuple[bool, ...]) -> NDArray[np.float32]:
    """A Catmull-Rom curve through control points, as a matrix [controls, points]."""
    count = len(corners)
    control = np.eye(count)
    # The pen's direction is the line between a point's neighbours, or at a corner the span's own.
    smooth = np.multiply(np.gradient(control, axis=0), 1.1)
    chord = np.diff(control, axis=0)
    is_corner = np.array(corners)[:, None]
    leaving = np.where(is_corner[:-1], chord, smooth[:-1])
    arriving = np.where(is_corner[1:], chord, smooth[1:])
    t = np.arange(POINTS_PER_SPAN)[:, None, None] / POINTS_PER_SPAN
    spans = (
        (2 * t**3 - 3 * t**2 + 1) * control[:-1]
        + (t**3 - 2 * t**2 + t) * leaving
        + (3 * t**2 - 2 * t**3) * control[1:]
        + (t**3 - t**2) * arriving
    )
    points = np.vstack([spans.transpose(1, 0, 2).reshape(-1, count), control[-1:]])
    return np.ascontiguousarray(points.T, np.float32)
