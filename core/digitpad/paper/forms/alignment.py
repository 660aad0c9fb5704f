"""Finding a form on a page, by SIFT landmarks of its print.

A first homography comes from the landmarks that match anywhere. The page is straightened by it, and
then each landmark is sought only near its place, which tells a table's many like corners apart.
What is left over, since paper is never flat, is smoothed into a gentle bend.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from digitpad.ink.ink_framing import Raster
from digitpad.ink.pictures import Page
from digitpad.ink.pixels import Pixels, excess
from digitpad.ink.strokes import Box
from digitpad.paper.forms.form import LANDMARK_BYTES, LONGEST_SIDE, Form
from digitpad.paper.sheets import boxes

type Points = NDArray[np.floating]  # [n, 2]

MOST_LANDMARKS = 3000
PAGE_SIDE = 1600  # pixels: a photo has some desk around the paper
PAPER_SPAN = 31  # pixels: wider than any stroke, so that what is left is the light
DISTINCT = 0.8  # Lowe's ratio of the best match's distance to the second's
ALIKE = 250  # the distance between two descriptors, of length 512, of the same thing
ROUGH, NEAR, EXACT = 6, 20, 4  # in the form's units: the first fit, the search, and a match
FEWEST = 12  # matches; chance gives fewer
BEND_SPAN = 120  # in the form's units: paper bends no more sharply
REGIONS = 4  # along each side. Another form with the same letterhead matches in only some
FOUND_SHARE, REGION_SHARE, REGIONS_FOUND = 0.2, 0.12, 0.75


class Landmarks(NamedTuple):
    points: Points
    descriptors: NDArray[np.uint8]  # [n, 128]

    @classmethod
    def of_form(cls, form: Form) -> Landmarks:
        descriptors = np.frombuffer(form.descriptors, np.uint8).reshape(-1, LANDMARK_BYTES)
        return cls(np.frombuffer(form.points, "<f4").reshape(-1, 2), descriptors)

    def only(self, chosen: NDArray[np.intp]) -> Landmarks:
        return Landmarks(self.points[chosen], self.descriptors[chosen])


@dataclass(frozen=True, eq=False)
class Alignment:
    """Takes the form's points to the page's pixels."""

    homography: NDArray[np.floating]
    found: NDArray[np.intp]  # which of the form's landmarks
    anchors: Points  # those landmarks
    shifts: Points  # how far each lies from where the homography puts it, in the form's units

    def __call__(self, points: Points) -> Points:
        weights = np.exp(-_squared_distances(points, self.anchors) / (2 * BEND_SPAN**2))
        bend = weights @ self.shifts / (weights.sum(axis=1, keepdims=True) + 0.1)
        return _projected(points + bend, self.homography)

    def box(self, box: Box) -> Box:
        x, y, width, height = box
        corners = self(np.add(_corners((width, height)), (x, y)))
        return (*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())

    def rotation(self, size: tuple[int, int]) -> int:
        """The clockwise turn, in degrees, that makes the page upright."""
        across, down = np.diff(self(np.array([[0, 0.5], [1, 0.5]]) * size), axis=0)[0]
        return -90 * round(np.degrees(np.arctan2(down, across)) / 90) % 360

    def straightened(self, pixels: Pixels, size: tuple[int, int]) -> Pixels:
        """The page as the form lies, with as much detail as the page has."""
        outline = self(_corners(size))
        zoom = np.sqrt(cv2.contourArea(outline.astype(np.float32)) / np.prod(size))
        width, height = (round(side * min(zoom, 1 / excess(*size))) for side in size)
        knots = 64  # the bend is smooth, so it is worked out at few points
        steps = (np.arange(-1, knots + 1) + 0.5) / knots
        grid = np.stack(np.meshgrid(steps * size[0], steps * size[1]), axis=-1)
        coarse = self(grid.reshape(-1, 2)).reshape(grid.shape).astype(np.float32)
        to_knots = np.array([[knots / width, 0, 0.5], [0, knots / height, 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        x, y = (
            cv2.warpAffine(c, to_knots, (width, height), flags=flags) for c in cv2.split(coarse)
        )
        warped = cv2.remap(pixels, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(warped, np.uint8)


def landmarks_of_print(page: Page, hidden: Iterable[Box]) -> tuple[Landmarks, tuple[int, int]]:
    """Of an upright page, once the `hidden` boxes are blanked, and its size as a form."""
    shades = _evenly_lit(page.pixels, LONGEST_SIDE)
    size = shades.shape[1], shades.shape[0]
    for box in hidden:
        left, top, right, bottom = boxes.corners_within(
            boxes.scaled(box, size[0] / page.size[0]), size
        )
        shades[top:bottom, left:right] = 255
    return _landmarks(shades), size


def align(page: Page, own: Landmarks, size: tuple[int, int]) -> Alignment | None:
    """None if the page does not show this form."""
    shades = _evenly_lit(page.pixels, PAGE_SIDE)
    seen = _landmarks(shades)
    if min(len(seen.points), len(own.points)) < FEWEST:
        return None
    distances = _squared_distances(own.descriptors, seen.descriptors)
    best, second = np.partition(distances, 1, axis=1)[:, :2].T
    is_distinct = best < DISTINCT**2 * second
    matched = seen.points[distances.argmin(axis=1)]
    rough = _fit(own.points[is_distinct], matched[is_distinct], ROUGH)
    if rough is None or not _is_a_view(rough, size):
        return None
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen = _landmarks(cv2.warpPerspective(shades, rough, size, flags=flags, borderValue=(255,)))
    if len(seen.points) < FEWEST:
        return None
    distances = _squared_distances(own.descriptors, seen.descriptors)
    distances[_squared_distances(own.points, seen.points) > NEAR**2] = np.inf
    found = np.flatnonzero(distances.min(axis=1) < ALIKE**2)
    anchors, matched = own.points[found], seen.points[distances.argmin(axis=1)[found]]
    if (fine := _fit(anchors, matched, ROUGH)) is None:
        return None
    shifts = _projected(matched, np.linalg.inv(fine)) - anchors
    # A true match moves as its neighbours do.
    neighbours = np.argsort(_squared_distances(anchors, anchors), axis=1)[:, :FEWEST]
    is_true = np.hypot(*(shifts - np.median(shifts[neighbours], axis=1)).T) < EXACT
    if not _is_all_there(own.points, found[is_true], size):
        return None
    scale = page.pixels.shape[1] / shades.shape[1]
    homography = np.diag([scale, scale, 1]) @ rough @ fine
    return Alignment(homography, found[is_true], anchors[is_true], shifts[is_true])


def _corners(size: boxes.Size) -> Points:
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float) * size


def _evenly_lit(pixels: Pixels, side: int) -> Pixels:
    """In grey, `side` pixels long, with white paper."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    size = [max(round(length * side / max(grey.shape)), 1) for length in grey.shape[::-1]]
    how = cv2.INTER_AREA if side < max(grey.shape) else cv2.INTER_CUBIC
    grey = cv2.resize(grey, size, interpolation=how)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((PAPER_SPAN, PAPER_SPAN), np.uint8))
    return np.asarray(cv2.divide(grey, cv2.blur(paper, (9, 9)), scale=255), np.uint8)


def _landmarks(shades: Raster) -> Landmarks:
    # SIFT doubles its picture first. Halving it saves three quarters of the time.
    half = cv2.resize(
        shades, [-(-n // 2) for n in shades.shape[::-1]], interpolation=cv2.INTER_AREA
    )
    keypoints, descriptors = cv2.SIFT.create(MOST_LANDMARKS).detectAndCompute(half, None)
    if not keypoints:
        return Landmarks(np.empty((0, 2), np.float32), np.empty((0, LANDMARK_BYTES), np.uint8))
    points = 2 * np.array([keypoint.pt for keypoint in keypoints], np.float32)
    return Landmarks(points, descriptors.astype(np.uint8))


def _squared_distances(these: NDArray[np.generic], those: NDArray[np.generic]) -> Points:
    """[len(these), len(those)]"""
    a, b = these.astype(np.float32), those.astype(np.float32)
    return (a * a).sum(axis=1)[:, None] - 2 * a @ b.T + (b * b).sum(axis=1)


def _fit(sources: Points, targets: Points, reach: float) -> NDArray[np.floating] | None:
    if len(sources) < FEWEST:
        return None
    homography, fits = cv2.findHomography(sources, targets, cv2.USAC_MAGSAC, reach, maxIters=10_000)
    return (
        np.asarray(homography, float) if homography is not None and fits.sum() >= FEWEST else None
    )


def _projected(points: Points, homography: NDArray[np.floating]) -> Points:
    moved = np.column_stack([points, np.ones(len(points))]) @ homography.T
    return moved[:, :2] / moved[:, 2:]


def _is_a_view(homography: NDArray[np.floating], size: tuple[int, int]) -> bool:
    """A camera neither folds a page, nor mirrors it, nor shrinks it to a dot."""
    outline = _projected(_corners(size), homography)
    outline = outline.astype(np.float32)
    area = cv2.contourArea(outline, oriented=True) / np.prod(size)
    return bool(cv2.isContourConvex(outline) and 1 / 25 < area < 25)


def _is_all_there(points: Points, found: NDArray[np.intp], size: tuple[int, int]) -> bool:
    regions = (REGIONS * points / size).astype(int).clip(0, REGIONS - 1) @ (1, REGIONS)
    wanted, seen = (np.bincount(r, minlength=REGIONS**2) for r in (regions, regions[found]))
    shares = seen[wanted >= FEWEST] / wanted[wanted >= FEWEST]
    is_spread = (shares > REGION_SHARE).sum() >= REGIONS_FOUND * len(shares)
    return bool(is_spread and len(found) >= max(FOUND_SHARE * len(points), FEWEST))
