"""Find and erase printed straight lines: ruled and squared paper, frames and page edges."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from digitpad.ink.pictures.contrast import shrink, shrink_factor

SEARCH_SIZE = 700  # pixels on the long side, at which lines are looked for
THICKEST = 11  # pixels at that size
FAINTEST = 4  # of 255; a line's length makes it visible where a mark would not be
SHORTEST = 0.3  # of the picture's side
STEEPEST = math.radians(14)  # from level or upright
MAX_TRIED = 2_000  # of the lines that pixels vote for
STRETCHES = 8  # a line is measured in this many parts, so it may bend or fade
DARKER = 1.3  # ink over a line is at least this much stronger than the line


@dataclass(frozen=True)
class Line:
    """From `start` to `end` along its direction, and `offset + slope * along` across it."""

    is_upright: bool
    offset: float
    slope: float
    start: int
    end: int
    thickness: float
    strength: float
    crosses_picture: bool

    @property
    def length(self) -> int:
        return self.end - self.start


def find_lines(strength: MatLike) -> list[Line]:
    """Long straight lines that are about level or upright. Some may be strokes of large digits."""
    small, zoom = shrink(strength, SEARCH_SIZE), shrink_factor(strength, SEARCH_SIZE)
    return [*_level_lines(small, zoom, False), *_level_lines(cv2.transpose(small), zoom, True)]


def _level_lines(image: MatLike, zoom: int, is_upright: bool) -> list[Line]:
    height, width = image.shape
    shortest = max(SHORTEST * width, 30)
    thin = cv2.morphologyEx(cv2.blur(image, (7, 1)), cv2.MORPH_TOPHAT, np.ones((THICKEST, 1)))
    noise = 2.5 * float(np.median(thin[::7, ::7]))
    crest = (thin > max(FAINTEST, noise)) & (thin == cv2.dilate(thin, np.ones((5, 1))))
    near_crest = cv2.dilate(crest.view(np.uint8), np.ones((3, 1)))
    near_crest = cv2.morphologyEx(near_crest, cv2.MORPH_OPEN, np.ones((1, 7)))
    voters = near_crest & crest
    if cv2.countNonZero(voters) < 0.6 * shortest:
        return []
    angles = {"min_theta": math.pi / 2 - STEEPEST, "max_theta": math.pi / 2 + STEEPEST}
    votes = cv2.HoughLines(voters, 1, 2 / width, int(0.4 * shortest), **angles)  # type: ignore[call-overload]
    if votes is None:
        return []
    lines = []
    x = np.arange(width)
    gap = np.ones((1, max(width // 25, 5) | 1))  # where a digit hides the line
    for distance, angle in votes.reshape(-1, 2)[:MAX_TRIED].tolist():
        offset, slope = distance / math.sin(angle), -1 / math.tan(angle)
        y = (offset + 0.5 + slope * x).astype(np.intp)
        inside = (y >= 0) & (y < height)
        y = y.clip(0, height - 1)
        seen = near_crest[y, x] & inside
        if np.count_nonzero(seen) < 0.7 * shortest:
            continue
        start, end = _longest_run(cv2.morphologyEx(seen[None], cv2.MORPH_CLOSE, gap)[0])
        if end - start < shortest or seen[start:end].mean() < 0.7:
            continue
        ends = [(start, int(y[start])), (end - 1, int(y[end - 1]))]
        cv2.line(near_crest, ends[0], ends[1], 0, 4)
        band = y[start:end:3] + np.arange(-THICKEST // 2, THICKEST // 2 + 1)[:, None]
        profile = np.median(image[band.clip(0, height - 1), x[start:end:3]], axis=1)
        level = float(profile.max())
        thickness = zoom * float(profile.sum()) / (level or 1)
        crosses = end - start > 0.93 * np.count_nonzero(inside)
        place = (offset + 0.5) * zoom - 0.5, slope, start * zoom, end * zoom
        lines.append(Line(is_upright, *place, thickness, level, bool(crosses)))
    return lines


def _longest_run(flags: MatLike) -> tuple[int, int]:
    starts, ends = np.flatnonzero(np.diff(flags, prepend=0, append=0)).reshape(-1, 2).T
    longest = np.argmax(ends - starts)
    return int(starts[longest]), int(ends[longest])


def erase_lines(strength: MatLike, lines: list[Line]) -> MatLike:
    """A copy without the lines, in which the strokes that cross them are still whole."""
    cleaned = strength.copy()
    slack = 3 * shrink_factor(strength, SEARCH_SIZE)
    bands = [_band(strength, line, slack) for line in lines]
    for band in bands:
        pixels = strength.ravel()[band]
        cleaned.ravel()[band[pixels <= _ceiling(pixels)]] = 0
    # Only when all are gone can a stroke across a line be told from another line across it.
    mended = cleaned.copy()
    for line, band in zip(lines, bands, strict=True):
        across = np.ones((2 * math.ceil(line.thickness) + 3, 1))
        ink = cv2.dilate(cleaned.ravel()[band], np.ones((1, 3)))
        bridges = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, across, borderValue=0)
        restored = np.minimum(bridges, strength.ravel()[band])
        mended.ravel()[band] = np.maximum(mended.ravel()[band], restored)
    return mended


def _band(image: MatLike, line: Line, slack: int) -> NDArray[np.intp]:
    """Flat indices [across, along] of the pixels around a line."""
    width = image.shape[1]
    breadth, length = image.shape[::-1] if line.is_upright else image.shape
    along = np.arange(max(line.start - slack, 0), min(line.end + slack, length))
    reach = math.ceil(line.thickness) + slack + 1
    middle = np.round(line.offset + line.slope * along).astype(np.intp)
    across = (middle + np.arange(-reach, reach + 1)[:, None]).clip(0, breadth - 1)
    return along * width + across if line.is_upright else across * width + along


def _ceiling(band: MatLike) -> MatLike:
    """The most that the line alone explains at each pixel of its band."""
    step = 1 + band.shape[1] // 400
    sample = band[:, ::step]
    parts = sample[:, : sample.shape[1] // STRETCHES * STRETCHES].reshape(len(band), STRETCHES, -1)
    profiles = np.sort(parts, axis=2)[:, :, parts.shape[2] // 2]
    # A stroke that runs along the line for a whole stretch must not pass for the line.
    profiles = np.minimum(profiles, np.sort(profiles.max(axis=0))[STRETCHES // 2])
    ceiling = cv2.convertScaleAbs(
        cv2.dilate(profiles, np.ones((3, 3))), alpha=DARKER, beta=FAINTEST
    )
    return cv2.resize(ceiling, band.shape[::-1], interpolation=cv2.INTER_LINEAR)
