import numpy as np

from digitpad.ink.pointing import box_at, stroke_at


def test_a_stroke_is_found_between_its_points_and_only_within_reach():
    strokes = [np.array([[0.0, 0], [100, 0]]), np.array([[50.0, 9]])]
    found = [stroke_at(strokes, point, 5) for point in ((50, 3), (50, 7), (110, 0))]
    assert found == [0, 1, None]


def test_where_boxes_overlap_the_nearer_middle_wins():
    boxes = [(0, 0, 10, 10), (6, 0, 10, 10)]
    assert [box_at(boxes, point, 1) for point in ((7, 5), (9, 5), (20, 5))] == [0, 1, None]
