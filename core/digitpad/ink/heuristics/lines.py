"""Find and erase long lines that are about level or upright, even where the page bulges."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.heuristics.morphology import Raster, runs, shrink, shrink_factor

SEARCH_SIZE = 700  # pixels on the long side, at which lines are looked for
THICKEST = 11  # pixels at that size
FAINTEST = 4  # of 255; a line's length makes it visible where a mark would not be
SHORTEST, SHORTEST_PIXELS = 0.25, 80  # of the picture's side; and in pixels, where there is room
STEEPEST = math.radians(14)  # from level or upright
MAX_TRIED = 2_000  # of the lines that pixels vote for
STEP, BEND = 20, 16  # a line is followed in steps of so many pixels, and may bend by so many
UNBROKEN = 0.93  # of a whole line's length is inked
STRETCHES = 8  # a line's shade is measured in this many parts, so it may fade
DARKER = 1.3  # ink over a line is at least this much stronger than the line


@dataclass(frozen=True, eq=False)
class Line:
    is_upright: bool
    start: int  # along its direction
    middle: NDArray[np.floating]  # [length]: its place across, at each pixel along
    thickness: float
    strength: float
    crosses_picture: bool = False
    is_broken: bool = False  # as the tops of a row of digits are

    @property
    def length(self) -> int:
        return len(self.middle)


def find_lines(strength: Raster) -> list[Line]:
    """Some may be strokes of large digits."""
    small, zoom = shrink(strength, SEARCH_SIZE), shrink_factor(strength, SEARCH_SIZE)
    return [*_level_lines(small, zoom, False), *_level_lines(cv2.transpose(small), zoom, True)]


def _level_lines(image: Raster, zoom: int, is_upright: bool) -> list[Line]:
    """The crests of thin level lines vote for straight ones, which are then followed both ways."""
    height, width = image.shape
    shortest = max(SHORTEST * width, min(SHORTEST_PIXELS, 0.85 * width), 30)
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
    x, widened = np.arange(width), cv2.dilate(image, np.ones((3, 1)))
    for distance, angle in votes.reshape(-1, 2)[:MAX_TRIED].tolist():
        middle = distance / math.sin(angle) - x / math.tan(angle)
        seen = _along(near_crest, middle)
        if np.count_nonzero(seen) < 0.7 * shortest:
            continue
        start, end = _longest_run(seen, gap=max(width // 25, 5))
        if end - start < shortest or seen[start:end].mean() < 0.7:
            continue
        middle = _followed(thin, middle, start, end)
        band = _band(image, 0, middle, THICKEST // 2)[:, start:end:3]
        profile = np.median(image.ravel()[band], axis=1)
        level = float(profile.max())
        # Writing may hide the line, but where there is bare paper it has ended.
        inked = (_along(widened, middle) > 0.5 * level).view(np.uint8) | _along(near_crest, middle)
        is_broken = bool(inked[start:end].mean() < UNBROKEN)
        inked[start:end] = 1
        start, end = _longest_run(inked, gap=7)
        course = np.stack([x, middle.round()], axis=1)[start:end].astype(np.int32)
        cv2.polylines(near_crest, [course], False, 0, 4)
        thickness = zoom * float(profile.sum()) / (level or 1)
        crosses = end - start > 0.93 * np.count_nonzero((middle >= 0) & (middle < height))
        full_size = (middle[start:end].repeat(zoom) + 0.5) * zoom - 0.5
        lines.append(
            Line(is_upright, start * zoom, full_size, thickness, level, bool(crosses), is_broken)
        )
    return lines


def _along(image: Raster, middle: NDArray[np.floating]) -> Raster:
    """The pixel of each column that a line runs through, or 0 where it has left the image."""
    x, y = np.arange(len(middle), dtype=np.float32), middle.astype(np.float32)
    return cv2.remap(image, x[None], y[None], cv2.INTER_NEAREST)[0]


def _longest_run(flags: Raster, gap: int) -> tuple[int, int]:
    joined = cv2.morphologyEx(flags[None], cv2.MORPH_CLOSE, np.ones((1, gap | 1)))[0]
    starts, ends = runs(joined > 0).T
    longest = np.argmax(ends - starts)
    return int(starts[longest]), int(ends[longest])


def _followed(
    thin: Raster, straight: NDArray[np.floating], start: int, end: int
) -> NDArray[np.floating]:
    """A parabola through the crest that runs along `straight` from `start` to `end`."""
    steps = len(straight) // STEP
    if steps < 6:
        return straight
    band = thin.ravel()[_band(thin, 0, straight, BEND)]
    profiles = np.sort(band[:, : steps * STEP].reshape(-1, steps, STEP))[..., STEP // 2].T
    level = np.median(band[BEND - 1 : BEND + 2, start:end].max(axis=0))
    first, crests = min((start + end) // 2 // STEP, steps - 1), {}
    for way in (range(first, steps), range(first, -1, -1)):
        place, missed = BEND, 0
        for step in way:
            low = max(place - 2, 0)
            near = profiles[step, low : place + 3]
            missed += 1
            if 0.4 * level < near.max() < 1.8 * level:
                place, missed = low + int(near.argmax()), 0
                crests[(step + 0.5) * STEP] = place - BEND
            elif missed > steps // 3:
                break
    if len(crests) < steps // 2:
        return straight
    bend = np.polyfit(list(crests), list(crests.values()), 2)
    return straight + np.polyval(bend, np.arange(len(straight)))


def _band(
    image: Raster, start: int, middle: NDArray[np.floating], reach: int, is_upright: bool = False
) -> NDArray[np.intp]:
    """Flat indices [across, along] of the pixels within `reach` of a line."""
    width = image.shape[1]
    breadth, length = image.shape[::-1] if is_upright else image.shape
    along = np.arange(start, start + len(middle)).clip(0, length - 1)
    across = (middle.round().astype(np.intp) + np.arange(-reach, reach + 1)[:, None]).clip(
        0, breadth - 1
    )
    return along * width + across if is_upright else across * width + along


def erase_lines(strength: Raster, lines: list[Line]) -> Raster:
    """A copy without the lines, in which the strokes that cross them are still whole."""
    zoom, pixels = shrink_factor(strength, SEARCH_SIZE), strength.ravel()
    slack = 3 * zoom
    bands = []
    ceilings = np.zeros((2, strength.size), np.uint8)  # of the level and of the upright lines
    for line in lines:
        middle, reach = np.pad(line.middle, slack, "edge"), math.ceil(line.thickness) + slack + 1
        band = _band(strength, line.start - slack, middle, reach, line.is_upright)
        ceiling = ceilings[int(line.is_upright)]
        # A stroke may run beside a short line all the way; the search saw the line blurred.
        most = min(round(line.strength * (1 + zoom)) + FAINTEST, 255)
        ceiling[band] = np.maximum(ceiling[band], np.minimum(_ceiling(pixels[band]), most))
        bands.append(band)
    # Where two lines cross, their shades add up.
    cleaned = pixels * (pixels > cv2.add(ceilings[:1], ceilings[1:])[0])
    # Only when all are gone can a stroke across a line be told from another line across it.
    mended = cleaned.copy()
    for line, band in zip(lines, bands, strict=True):
        across = np.ones((2 * math.ceil(line.thickness) + 3, 1))
        ink = cv2.dilate(cleaned[band], np.ones((1, 3)))
        bridges = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, across, borderValue=0)
        mended[band] = np.maximum(mended[band], np.minimum(bridges, pixels[band]))
    return mended.reshape(strength.shape)


def _ceiling(band: Raster) -> Raster:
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
