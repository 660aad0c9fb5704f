"""Numbers written out from the tests' digits, as strokes and as pictures."""

import numpy as np
from PIL import Image, ImageDraw

from handwriting import DIGITS, placed

SIGNS = {
    ".": [[[2, 97], [3, 98]]],
    ",": [[[10, 88], [8, 102], [0, 118]]],
    "-": [[[0, 52], [45, 50]]],
    "/": [[[48, -12], [0, 115]]],
    ":": [[[2, 30], [4, 32]], [[0, 82], [2, 84]]],
}


def characters(text, gap=28):
    """Each character's strokes, in rows 100 units tall."""
    found = []
    for row, line in enumerate(text.split("\n")):
        x = 0
        for character in line:
            if character == " ":
                x += 170
                continue
            strokes = SIGNS.get(character) or DIGITS[int(character)]
            across = np.concatenate(strokes)[:, 0]
            found.append(placed(strokes, x - across.min(), 170 * row))
            x += np.ptp(across) + gap
    return found


def written(text, gap=28):
    return [stroke for strokes in characters(text, gap) for stroke in strokes]


def sheared(strokes, slant=0.0, slope=0.0):
    return [np.array(stroke) @ [[1, slope], [-slant, 1]] for stroke in strokes]


def ink_mask(strokes, pen=7, margin=80):
    """255 under the pen and 0 elsewhere, at a pixel a unit."""
    points = np.concatenate(strokes)
    size = (np.ptp(points, axis=0) + 2 * margin).astype(int)
    fine = Image.new("L", tuple(2 * size))
    draw = ImageDraw.Draw(fine)
    for stroke in strokes:
        path = [tuple(point) for point in 2 * (stroke - points.min(axis=0) + margin)]
        draw.line(path, 255, 2 * pen)
        for point in path:
            draw.circle(point, pen, 255)
    return fine.reduce(2)


def picture(text, ink="black", paper="white", gap=28, **options):
    mask = ink_mask(written(text, gap), **options)
    image = Image.new("RGB", mask.size, paper)
    image.paste(ink, mask=mask)
    return image
