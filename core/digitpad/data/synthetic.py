"""Synthetic handwriting: skeletons, varied as hands vary and framed as the pad frames them.

Each function works on many drawings at once, as arrays [drawings, 2, points] in digit heights.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from digitpad.data.datasets import NOT_A_DIGIT, Examples
from digitpad.data.skeletons import Skeleton, Spline, load_skeletons, spline
from digitpad.ink.framing import Paths, frame_paths
from digitpad.ink.strokes import Strokes, bounding_box
from digitpad.model.recipe import CLASSES

Points = NDArray[np.floating]

CHUNK = 256  # drawings framed together: what fits the processor's cache
JITTER = 0.025  # of each control point, which changes curvature and opens or closes loops
STROKE_SHIFT = 0.025  # of a whole stroke against the others: gaps and crossings
OVERSHOOT = 0.35  # how far the pen runs on or stops short, as a share of the last span
HOOK_SHARE, HOOK = 0.15, 0.07  # the flick where the pen lands or lifts
GAP_SHARE = 0.04  # drawings in which the pen skips
WOBBLE_SHARE, WOBBLE = 0.25, 0.011  # a mouse's tremor
BEND = 0.06  # slow waves across the drawing
WAIST, TAPER = 0.06, 0.35  # how far the middle moves up or down; log of top width to bottom width
WIDTH, SLANT, MEAN_SLANT, TILT = 0.22, 0.2, 0.08, 0.09  # log of width; shear; shear; radians
PEN_WIDTHS = (1.9, 3.0)
SCRIBBLE_SHARE, PAIR_SHARE = 0.2, 0.15  # of the non-digits; the rest come from skeletons
PAIR_GAPS, PAIR_SIZE = (-0.05, 0.4), 0.15  # neighbours may touch; log of their heights' ratio
STRAY, STRAY_SPAN = 0.05, 0.5  # how far another hand strays from a stroke, and how often
STROKE_RESHAPE = 0.08  # a stroke's own stretch and turn
OTHERS_WIDTH, OTHERS_SLANT = 0.15, 0.25  # beyond one writer's: log of width, and shear
RESAMPLE_STEP, MAX_RESAMPLED = 0.07, 200  # a real drawing gets about as few points as a skeleton


@dataclass(frozen=True)
class _Sheet:
    """Drawings with equally many points."""

    points: Points  # [drawings, 2, points]
    joined: NDArray[np.bool_]  # [drawings, points]


def synthesize(digits: int, non_digits: int, rng: Generator) -> Iterator[Examples]:
    """That many digits and non-digits, a few milliseconds' work at a time."""
    skeletons = load_skeletons()
    scribbles, pairs = int(non_digits * SCRIBBLE_SHARE), int(non_digits * PAIR_SHARE)
    totals = [len(range(digit, digits, CLASSES)) for digit in range(CLASSES)]
    for label, total in enumerate([*totals, non_digits - scribbles - pairs]):
        styles = [skeleton for skeleton in skeletons if skeleton.label == label]
        weights = np.array([style.weight for style in styles])
        for style, count in zip(
            styles, rng.multinomial(total, weights / weights.sum()), strict=True
        ):
            for size in _chunks(int(count), CHUNK):
                yield _framed(_write(style, size, rng), label, rng)
    yield from scribble(scribbles, NOT_A_DIGIT, rng)
    digit_styles = [skeleton for skeleton in skeletons if skeleton.label != NOT_A_DIGIT]
    for size in _chunks(pairs, CHUNK // 16):
        left, right = (digit_styles[i] for i in rng.integers(len(digit_styles), size=2))
        yield _framed(_side_by_side(left, right, size, rng), NOT_A_DIGIT, rng)


def scribble(count: int, label: int, rng: Generator) -> Iterator[Examples]:
    """That many random tangles."""
    for size in _chunks(count, CHUNK // 4):
        yield _framed(_scribble(size, rng), label, rng)


def rewrite(
    strokes: Strokes, label: int, count: int, rng: Generator, freedom: float = 0.0
) -> Examples:
    """A real drawing as its writer might draw it another `count` times.

    With some `freedom`, as other people might: each stroke then goes its own way a little.
    """
    _, top, width, height = bounding_box(strokes)
    scaled = [(stroke - (0, top)) / max(width, height, 1e-30) for stroke in strokes]
    walks = [np.linalg.norm(np.diff(s, axis=0, prepend=s[:1]), axis=1).cumsum() for s in scaled]
    step = max(RESAMPLE_STEP, sum(walk[-1] for walk in walks) / MAX_RESAMPLED)
    traces = []
    for stroke, walk in zip(scaled, walks, strict=True):
        places = np.linspace(0, walk[-1], int(walk[-1] / step) + 2)
        x, y = (np.interp(places, walk, axis) for axis in stroke.T)
        upright = np.array([x + y * MEAN_SLANT, y], np.float32)  # it has its own slant already
        trace = np.tile(upright, (count, 1, 1))
        traces.append(trace + freedom * _straying(trace, walk[-1], rng) if freedom else trace)
    sheet = _sheet_of(traces)
    if freedom:
        sheet.points[:, 0] *= np.exp(_normal(rng, freedom * OTHERS_WIDTH, count, 1))
        sheet.points[:, 0] -= sheet.points[:, 1] * _normal(rng, freedom * OTHERS_SLANT, count, 1)
    return _framed(sheet, label, rng)


def _straying(trace: Points, length: float, rng: Generator) -> Points:
    """How far another hand moves each point of one stroke [drawings, 2, points]."""
    count, _, points = trace.shape
    knots = min(int(length / STRAY_SPAN) + 2, points)
    along = np.linspace(0, knots - 1, points, dtype=np.float32)
    shares = np.maximum(1 - np.abs(along - np.arange(knots, dtype=np.float32)[:, None]), 0)
    # A short stroke, such as a dot, strays no more than its own length.
    strays = _normal(rng, min(STRAY, length / 4), count, 2, knots) @ shares
    reshaped = _normal(rng, STROKE_RESHAPE, count, 2, 2) @ (
        trace - trace.mean(axis=2, keepdims=True)
    )
    return strays + reshaped + _normal(rng, STROKE_SHIFT, count, 2, 1)


def draw(skeleton: Skeleton, count: int, rng: Generator) -> Iterator[list[Points]]:
    """That many drawings of one skeleton, each as its strokes [points, 2]."""
    sheet = _write(skeleton, count, rng)
    drawings = _in_one_hand(sheet.points, rng).transpose(1, 2, 0)
    for points, joined in zip(drawings, sheet.joined, strict=True):
        yield np.split(points - points.min(axis=0), np.flatnonzero(~joined)[:-1] + 1)


def _chunks(total: int, size: int) -> list[int]:
    return [min(size, total - start) for start in range(0, total, size)]


def _normal(rng: Generator, spread: float, *shape: int) -> Points:
    return rng.standard_normal(shape, np.float32) * spread


def _write(skeleton: Skeleton, count: int, rng: Generator) -> _Sheet:
    strokes = [_trace(stroke, count, rng) for stroke in skeleton.strokes]
    for points, stroke in zip(strokes, skeleton.strokes, strict=True):
        if stroke.optional:  # a stroke that is left out shrinks to a point of the first one
            absent = rng.random(count) < 0.5
            points[absent] = strokes[0][absent, :, :1]
    sheet = _sheet_of(strokes)
    skips = np.flatnonzero(rng.random(count) < GAP_SHARE)
    sheet.joined[skips, rng.integers(sheet.joined.shape[1], size=len(skips))] = False
    return sheet


def _sheet_of(strokes: list[Points]) -> _Sheet:
    points = np.concatenate(strokes, axis=2)
    joined = np.ones_like(points[:, 0], np.bool_)
    joined[:, np.cumsum([stroke.shape[2] for stroke in strokes]) - 1] = False
    return _Sheet(points, joined)


def _trace(stroke: Spline, count: int, rng: Generator) -> Points:
    shape = (count, *stroke.controls.shape)
    controls = stroke.controls + stroke.spreads * (2 * rng.random(shape, np.float32) - 1)
    controls += _normal(rng, JITTER, *shape) + _normal(rng, STROKE_SHIFT, count, 2, 1)
    ends, inner = controls[..., [0, -1]], controls[..., [1, -2]]
    reach = np.clip(ends - inner, -0.15, 0.15)
    controls[..., [0, -1]] += reach * _normal(rng, OVERSHOOT, count, 1, 2)
    points = (controls.reshape(2 * count, -1) @ stroke.curve).reshape(count, 2, -1)
    hooks = _normal(rng, HOOK, count, 2, 2) * (rng.random((count, 1, 2)) < HOOK_SHARE)
    first, last = points[..., :1] + hooks[..., :1], points[..., -1:] + hooks[..., 1:]
    return np.concatenate([first, points, last], axis=2)


def _scribble(count: int, rng: Generator) -> _Sheet:
    """Random curves and zigzags, tangled enough not to be a digit by chance."""
    strokes = []
    stroke_count = int(rng.integers(1, 6))
    for _ in range(stroke_count):
        controls = int(rng.integers(2, 6)) + 7 // stroke_count
        curve = spline((bool(rng.random() < 0.3),) * controls)
        size = 1 if stroke_count < 3 else rng.uniform(0.3, 1)
        places = rng.random((count, 2, controls)) * size + rng.random((count, 2, 1)) * (1 - size)
        strokes.append(places.astype(np.float32) @ curve)
    return _sheet_of(strokes)


def _side_by_side(left: Skeleton, right: Skeleton, count: int, rng: Generator) -> _Sheet:
    """Two digits are not a digit, which is also how a number gets split in the right places."""
    first, second = _write(left, count, rng), _write(right, count, rng)
    second.points[:] = (second.points - 1) * np.exp(_normal(rng, PAIR_SIZE, count, 1, 1)) + 1
    gap = rng.uniform(*PAIR_GAPS, count)
    second.points[:, 0] += (first.points[:, 0].max(1) - second.points[:, 0].min(1) + gap)[:, None]
    second.points[:, 1] += _normal(rng, 0.08, count, 1)
    points = np.concatenate([first.points, second.points], axis=2)
    return _Sheet(points, np.concatenate([first.joined, second.joined], axis=1))


def _in_one_hand(points: Points, rng: Generator) -> Points:
    """Give each drawing a writer's proportions, slant and steadiness."""
    count = len(points)
    x, y = points[:, 0] - points[:, 0].mean(axis=1, keepdims=True), points[:, 1]
    x = x * np.exp((y - 0.5) * _normal(rng, TAPER, count, 1))
    points = np.stack([x, y + np.sin(np.pi * y) * _normal(rng, WAIST, count, 1)], axis=1)
    for _ in range(2):
        waves = _normal(rng, 2.8, count, 2, 2) @ points + _normal(rng, 10, count, 2, 1)
        points = points + np.sin(waves) * _normal(rng, BEND, count, 2, 1)
    shaky = rng.random((count, 1, 1)) < WOBBLE_SHARE
    points += _normal(rng, WOBBLE, *points.shape) * shaky
    x = points[:, 0] * np.exp(_normal(rng, WIDTH, count, 1))
    y = points[:, 1] + x * _normal(rng, TILT, count, 1)
    return np.stack([x - y * (MEAN_SLANT + _normal(rng, SLANT, count, 1)), y])


def _framed(sheet: _Sheet, label: int, rng: Generator) -> Examples:
    count, length = sheet.joined.shape
    points = _in_one_hand(sheet.points, rng).reshape(2, -1)
    paths = Paths(points, sheet.joined.ravel(), np.full(count, length))
    frames = frame_paths(paths, np.asarray(rng.uniform(*PEN_WIDTHS, count), np.float32))
    return Examples(frames, np.full(count, label))
