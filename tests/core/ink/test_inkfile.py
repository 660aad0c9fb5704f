import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.base.errors import DigitpadError
from digitpad.ink.failures import Failure
from digitpad.ink.inkfile import Drawing, read_ink_file

CLEAN = '{"label": "7", "strokes": [[[0, 0], [9, 0], [4, 12]]]}'


def read(tmp_path, content):
    path = tmp_path / "ink.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_ink_file(path))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        f"\r\n  \r\n{CLEAN}\r\n\r\n",
        CLEAN.replace('"7"', "7"),
        CLEAN.replace('"7"', '" 7 "'),
        '{"writer": 3, "label": 7.0, "strokes": [[], [[0, 0, 0.5], [9, 0], [4.0, 12, null]]]}',
        json.dumps(json.loads(CLEAN), indent=2),
        json.dumps([json.loads(CLEAN)], indent=2),
        f"[{CLEAN}]",
        CLEAN.replace(', "strokes"', ',\n "strokes"'),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, content):
    (drawing,) = read(tmp_path, content)
    assert drawing.label == "7"
    assert [stroke.tolist() for stroke in drawing.strokes] == [[[0, 0], [9, 0], [4, 12]]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "JSON"),
        (CLEAN[:-5], "JSON"),
        ("[1, 2]", "not a drawing"),
        ('{"label": "7"}', "strokes"),
        ('{"strokes": [[0, 0], [1, 1]]}', "not a drawing"),
        ('{"strokes": [[[0], [1]]]}', "[x, y]"),
        ('{"strokes": [[["a", 0]]]}', "[x, y]"),
        ('{"strokes": [[[NaN, 0]]]}', "NaN"),
        ('{"strokes": [[[1e300, 0]]]}', "beyond"),
        (json.dumps({"strokes": [[[0, 0]] * 200_001]}), "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_the_others_are_read(tmp_path, line, cause):
    first, bad, last = read(tmp_path, f"{CLEAN}\n{line}\n{CLEAN}")
    assert first.label == last.label == "7"
    assert bad.source.endswith("ink.jsonl:2")
    assert cause in bad.error


def test_a_first_line_that_breaks_off_does_not_take_the_others_with_it(tmp_path):
    bad, good = read(tmp_path, f'{{"label": "7",\n{CLEAN}\n')
    assert "JSON" in bad.error and good.source.endswith(":2") and good.label == "7"


def test_indented_json_that_breaks_off_is_one_failure(tmp_path):
    [failure] = read(tmp_path, json.dumps(json.loads(CLEAN), indent=2)[:-9])
    assert "JSON" in failure.error


def test_drawings_before_damage_are_kept(tmp_path):
    (tmp_path / "ink.jsonl").write_text(f"{CLEAN}\n\0\0")
    drawings = read_ink_file(tmp_path / "ink.jsonl")
    assert next(drawings).label == "7"
    with pytest.raises(DigitpadError, match="UTF-8"):
        next(drawings)


def test_short_strokes_take_the_form_of_the_files_other_drawings(tmp_path):
    short = '{"strokes": [[[5, 5], [0, 9]]]}\n{"strokes": [[[0, 9, 4], [0, 0, 12]]]}\n'
    by_axes = read(tmp_path, short + json.dumps({"strokes": [[[*range(9)], [0] * 9]]}))
    assert by_axes[0].strokes[0].tolist() == [[5, 0], [5, 9]]
    assert by_axes[1].strokes[0].tolist() == [[0, 0], [9, 0], [4, 12]]
    by_points = read(tmp_path, short + json.dumps({"strokes": [[[0, y] for y in range(9)]]}))
    assert by_points[0].strokes[0].tolist() == [[5, 5], [0, 9]]
    assert by_points[1].strokes[0].tolist() == [[0, 9], [0, 0]]


def test_a_file_in_utf_16_is_refused_once_with_the_cure(tmp_path):
    with pytest.raises(DigitpadError, match="save it as UTF-8"):
        read(tmp_path, CLEAN.encode("utf-16"))


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3),
)


@given(values, st.binary(max_size=30))
def test_any_line_gives_a_drawing_or_a_failure(tmp_path, strokes, noise):
    content = json.dumps({"strokes": [[strokes]]}).encode() + b"\n" + noise.replace(b"\0", b"")
    items = read(tmp_path, content)
    assert items
    assert all(isinstance(item, Drawing | Failure) for item in items)
