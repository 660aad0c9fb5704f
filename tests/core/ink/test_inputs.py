import json
import os

import numpy as np
import pytest
import torch

from digitpad import DigitpadError
from digitpad.data.datasets import mnist_test_set
from digitpad.ink.inkfile import Drawing, encode_ink_file
from digitpad.ink.inputs import open_files, single_glyphs
from handwriting import DIGITS
from written import picture

SEVEN = np.array(mnist_test_set().frames[0])
INK = json.dumps({"strokes": DIGITS[2]})


def by_axes(strokes, *, timed=False):
    axes = [np.transpose(stroke).tolist() for stroke in strokes]
    return [[xs, ys, list(range(0, 20 * len(xs), 20))][: 2 + timed] for xs, ys in axes]


@pytest.mark.parametrize(
    "source",
    [
        SEVEN[None],
        SEVEN.ravel(),
        np.stack([SEVEN] * 3) / 255,
        torch.tensor(SEVEN),
        torch.tensor(SEVEN / 255, requires_grad=True)[None],
        (torch.tensor(SEVEN / 255, dtype=torch.bfloat16)[None, None] - 0.1307) / 0.3081,
    ],
)
def test_arrays_and_tensors_in_any_layout_are_pictures(recognizer, source):
    [digit] = recognizer.read(source).digits
    assert digit.summary == "7" and not digit.glyph.strokes


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize(
    "form",
    [
        np.array,
        lambda frames: 255 - frames,
        lambda frames: (torch.tensor(frames) / 255 - 0.1307) / 0.3081,
        lambda frames: torch.tensor(frames)[:, None],
        lambda frames: frames.reshape(-1, 784),
        lambda frames: frames.repeat(2, axis=1).repeat(2, axis=2),
    ],
)
def test_a_batch_of_frames_is_not_taken_for_one_picture(recognizer, form, count):
    test = mnist_test_set()
    for frames in test.frames, test.frames[test.labels == 1]:
        for start in range(20):
            with pytest.raises(DigitpadError, match=r"`read_many`.*`probabilities`"):
                recognizer.read(form(frames[start : start + count]), single=True)


@pytest.mark.parametrize("alpha", [None, "opaque", "the ink's"])
@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        ((200, 0, 0), (255, 255, 255)),
        ((30, 40, 150), (200, 200, 200)),
        ((0, 255, 0), (0, 0, 0)),
        ((20, 20, 120), (250, 240, 150)),
    ],
)
def test_a_colour_picture_with_its_channels_first_is_read(recognizer, ink, paper, alpha):
    colours = np.array(paper) + SEVEN[..., None] / 255 * np.subtract(ink, paper)
    colours += np.random.default_rng(0).normal(0, 4, colours.shape)
    planes = list(np.moveaxis(colours.clip(0, 255), 2, 0).astype(np.uint8))
    if alpha:
        planes.append(np.full_like(SEVEN, 255) if alpha == "opaque" else SEVEN)
    assert recognizer.read(np.stack(planes), single=True).text == "7"


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("digit", [0, 2, 3, 4, 5, 6, 8, 9])
def test_strokes_given_as_xs_and_ys_are_the_same_strokes(recognizer, digit, timed):
    [read] = recognizer.read(by_axes(DIGITS[digit], timed=timed)).digits
    assert read.digit == digit
    assert [stroke.tolist() for stroke in read.glyph.strokes] == DIGITS[digit]


@pytest.mark.parametrize("make", [np.array, torch.tensor])
def test_strokes_in_an_array_are_not_taken_for_a_picture(recognizer, make):
    timed = [[[x, y, time] for time, (x, y) in enumerate(DIGITS[2][0])]]
    sources = [DIGITS[2], timed, by_axes(DIGITS[2]), by_axes(DIGITS[2], timed=True)]
    assert [reading.text for reading in recognizer.read_many(map(make, sources))] == ["2"] * 4


@pytest.mark.parametrize(
    "stroke",
    [
        [[30, 0], [28, 100]],
        [[30, 0, 0.4], [28, 100, 0.7]],
        [[30, 0, 1.8e12], [28, 100, 1.8e12 + 90]],
        [[30, 0, "down"], [28, 100, "up"]],
        [[30, 0, 0], [29, 50, 10], [28, 100, 20]],
    ],
)
def test_a_few_points_stay_points(recognizer, stroke):
    assert recognizer.read([stroke]).digits[0].box == (28, 0, 2, 100)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (by_axes(DIGITS[7]), r"could also be \[xs, ys\]"),
        (by_axes(DIGITS[7], timed=True), r"could also be \[xs, ys\]"),
        ([[list(range(9)), list(range(8))]], r"strokes of \[x, y\]"),
        (SEVEN[None].tolist(), "pass a picture as an array"),
        (np.array(DIGITS[2][0]), "list of strokes"),
        (np.stack([SEVEN] * 5), r"shape \(5, 28, 28\)"),
    ],
)
def test_what_could_be_misread_is_refused_with_what_was_expected(recognizer, source, cause):
    with pytest.raises(DigitpadError, match=cause):
        recognizer.read(source)


@pytest.mark.parametrize("single", [False, True])
def test_a_sample_without_strokes_reaches_the_network_as_it_was_kept(recognizer, tmp_path, single):
    drawing, path = Drawing("sample", [], "7", np.roll(SEVEN, 2)), tmp_path / "samples.jsonl"
    path.write_bytes(encode_ink_file([drawing]))
    [opened] = open_files([path], print)
    readings = [
        *recognizer.read_files(path, single=single),
        *recognizer.read_many([opened, drawing], single=single),
    ]
    glyphs = [reading.digits[0].glyph for reading in readings] + single_glyphs([drawing])
    assert all(np.array_equal(glyph.frame, drawing.frame) for glyph in glyphs)


@pytest.mark.parametrize("name", ["ink.json", "ink.NDJSON", "ink.txt"])
def test_an_ink_file_is_read_under_any_name(recognizer, tmp_path, name):
    (tmp_path / name).write_text(f"{INK}\n{INK}\n")
    assert [reading.text for reading in recognizer.read_files(tmp_path / name)] == ["2", "2"]


def test_a_folder_gives_what_can_be_read_in_order_and_counts_the_rest(tmp_path):
    folder = tmp_path / "scans"
    (folder / "3").mkdir(parents=True)
    for name in ("10.png", "2.pdf", "3/a.avif", ".hidden.png"):
        picture("7").save(folder / name)
    (folder / "4.json").write_text(INK)
    for name in ("package.json", "a.docx", "3/b.DOCX", "Thumbs.db"):
        (folder / name).write_text('{"name": "x"}')
    notes = []
    found = [os.path.relpath(item.source, folder) for item in open_files([folder], notes.append)]
    assert found == ["2.pdf", f"3{os.sep}a.avif", "4.json:1", "10.png"]
    assert notes == ["passed over 3 files that are no picture, PDF or ink file: 2 .docx, 1 .json"]


def test_a_failure_keeps_its_source_apart_from_its_cause(recognizer, tmp_path):
    [failure] = recognizer.read_files(tmp_path / "gone.png")
    assert failure.source == str(tmp_path / "gone.png")
    assert failure.error == "No such file or directory"
