"""Drawings for the tests, about 100 units tall, written apart from the training skeletons."""

import numpy as np


def arc(x, y, rx, ry, start, end, points=24):
    angles = np.radians(np.linspace(start, end, points))
    return np.stack([x + rx * np.cos(angles), y + ry * np.sin(angles)], axis=1).tolist()


DIGITS = {
    0: [arc(30, 50, 30, 50, -90, -455)],
    1: [[[32, 0], [30, 50], [28, 100]]],
    2: [[*arc(30, 24, 26, 24, 190, 400), [2, 100], [64, 100]]],
    3: [arc(28, 24, 26, 24, 210, 450) + arc(28, 74, 30, 26, 270, 510)],
    4: [[[16, 0], [2, 60], [66, 60]], [[50, 8], [48, 100]]],
    5: [[[58, 0], [12, 0], *arc(28, 68, 30, 32, 235, 510)]],
    6: [arc(50, 70, 48, 70, 265, 180) + arc(30, 74, 28, 26, 180, -170)],
    7: [[[0, 0], [62, 0], [24, 100]]],
    8: [arc(30, 23, 23, 23, 90, 450) + arc(30, 73, 28, 27, 270, -90)],
    9: [[*arc(30, 25, 27, 25, 0, -360), [52, 100]]],
}
LETTER_W = [[[0, 0], [24, 100], [50, 35], [76, 100], [100, 0]]]


def placed(strokes, x=0.0, y=0.0, scale=1.0):
    """The same drawing, scaled and then moved."""
    return [(np.array(stroke, float) * scale + (x, y)).tolist() for stroke in strokes]
