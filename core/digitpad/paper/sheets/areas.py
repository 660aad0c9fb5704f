"""Reading one area of a page by itself."""

from collections.abc import Callable

import numpy as np

from digitpad.ink.pictures import Page
from digitpad.ink.strokes import Box
from digitpad.paper.reading import Reading
from digitpad.paper.sheets import boxes
from digitpad.paper.sheets.building import sheet_of
from digitpad.paper.sheets.sheet import Sheet

type Read = Callable[[Page], Reading]

MARGIN = 0.4  # of the area's shorter side: the reader expects paper around the writing
WIDEST_MARGIN = 64  # pixels


def upright(page: Page, rotation: int) -> Page:
    """The page turned clockwise."""
    pixels = np.ascontiguousarray(np.rot90(page.pixels, -rotation // 90))
    width, height = boxes.turned_size(page.size, rotation)
    return Page(page.source, (round(width), round(height)), pixels, rotation=0)


def read_area(page: Page, area: Box, read: Read) -> Sheet:
    """What an area of an upright page holds, with its boxes on that page."""
    height, width = page.pixels.shape[:2]
    scale = width / page.size[0]
    left, top, right, bottom = boxes.corners_within(boxes.scaled(area, scale), (width, height))
    part = np.atleast_3d(page.pixels[top:bottom, left:right])
    margin = min(round(MARGIN * min(part.shape[:2])) + 1, WIDEST_MARGIN)
    pixels = np.empty((*np.add(part.shape[:2], 2 * margin), 3), np.uint8)
    pixels[:] = np.median(part, axis=(0, 1))
    pixels[margin:-margin, margin:-margin] = part
    cutting = Page(page.source, (pixels.shape[1], pixels.shape[0]), pixels, rotation=0)

    def on_page(box: Box) -> Box:
        return boxes.scaled((box[0] + left - margin, box[1] + top - margin, *box[2:]), 1 / scale)

    return sheet_of(read(cutting), cutting).changed(lambda _, __, value: value.moved(on_page))
