"""CSV files and NumPy's files, as people have them."""

import gzip

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from digitpad import DigitpadError
from digitpad.base.progress import Note
from digitpad.data import datasets
from digitpad.data.csv_numbers import parse_rows
from digitpad.data.own_data import load_dataset, load_examples, load_test_set
from digitpad.data.sources import DataSource
from small import drain, mnist_slice

DIGITS = mnist_slice(120).train
PIXELS = [f"pixel{n}" for n in range(784)]


def rows(cell=str, labels=DIGITS.labels):
    flat = DIGITS.frames.reshape(-1, 784).tolist()
    return [[str(label), *map(cell, row)] for label, row in zip(labels, flat, strict=True)]


def text(table, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in table)


def last(table):
    return [[*row[1:], row[0]] for row in table]


def load(path):
    return drain(load_test_set(path))[1]


def assert_same(examples):
    assert np.array_equal(examples.labels, DIGITS.labels)
    assert np.array_equal(examples.frames, DIGITS.frames)


def headed():
    return [["label", *PIXELS], *rows()]


WAYS = {
    "no header": lambda: text(rows()),
    "header": lambda: text(headed()),
    "label last": lambda: text(last(rows())),
    "label last, under any heading": lambda: text(last([["Ziffer", *PIXELS], *rows()])),
    "tabs": lambda: text(rows(), "\t"),
    "spaces": lambda: text(rows(), "  "),
    "commas and spaces": lambda: text(headed(), ", "),
    "Excel": lambda: "\ufeffsep=;\r\n" + text(headed(), ";", ";\r\n") + ";" * 784 + "\r\n",
    "decimal commas": lambda: text(rows(lambda v: f"{v / 255:.4f}".replace(".", ",")), ";"),
    "savetxt": lambda: text(rows("{:.3e}".format, [f"{n:.3e}" for n in DIGITS.labels]), " "),
    "savetxt's header": lambda: "# " + text(headed(), " "),
    "from ARFF": lambda: text(last(rows(str, [f"'{n}'" for n in DIGITS.labels]))),
    "from SciPy's ARFF": lambda: text(last(rows(str, [f"b'{n}'" for n in DIGITS.labels]))),
    "normalized": lambda: text(rows(lambda v: f"{(v / 255 - 0.1307) / 0.3081:.4f}")),
    "quoted": lambda: text([[f'"{cell}"' for cell in row] for row in headed()]),
    "pandas' index": lambda: text(
        [["", *map(str, range(785))], *([str(n), *row] for n, row in enumerate(rows()))]
    ),
    "an ID first and the label last": lambda: text(
        [[str(n), *r] for n, r in enumerate(last(rows()))]
    ),
    "columns sorted by name": lambda: text(zip(*sorted(zip(*headed(), strict=True)), strict=True)),
    "a further column": lambda: text([*row, "writer"] for row in headed()),
    "joined files": lambda: "My digits\n\n" + text(headed()[:50] + headed()[:1] + headed()[50:]),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_csv_file_gives_the_same_digits_however_it_was_saved(tmp_path, way):
    (tmp_path / "a.csv").write_bytes(WAYS[way]().encode())
    assert_same(load(tmp_path / "a.csv"))


@pytest.mark.parametrize(
    ("encoding", "system", "names"),
    [
        ("utf-16", "utf-8", ("偶", "奇")),
        ("gbk", "cp936", ("偶", "奇")),
        ("cp1252", "cp1252", ("größer", "même")),
        ("utf-8", "cp936", ("偶", "奇")),
    ],
)
def test_labels_keep_their_letters_in_any_usual_encoding(
    tmp_path, monkeypatch, encoding, system, names
):
    monkeypatch.setattr("locale.getencoding", lambda: system)
    labels = [names[digit % 2] for digit in DIGITS.labels]
    (tmp_path / "a.csv").write_bytes(text(rows(str, labels)).encode(encoding))
    found = drain(load_examples(tmp_path / "a.csv"))[1]
    assert [found.class_names[label] for label in found.labels] == labels
    assert np.array_equal(found.frames, DIGITS.frames)


def test_a_gzipped_csv_file_is_read(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text(rows()).encode()))
    assert_same(load(tmp_path / "a.csv.gz"))


def test_a_file_that_begins_with_its_zeros_still_finds_its_label_at_the_end(tmp_path):
    (tmp_path / "a.csv").write_text(text(last(sorted(rows()))))
    assert load(tmp_path / "a.csv").labels.tolist() == sorted(DIGITS.labels)


@given(arrays(np.int64, (3, 7), elements=st.integers(0, 12_000) | st.integers(0, 255)))
def test_whole_numbers_of_any_length_are_parsed_right(values):
    assert np.array_equal(parse_rows([";".join(map(str, row)) for row in values], ";", 7), values)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda row: row[:-1], "line 8 has 784 values, and the first row has 785"),
        (lambda row: [*row, "3"], "line 8 has 786 values"),
        (lambda row: row[:2], "line 8 has 2 values"),
        (lambda row: [*row[:9], "x", *row[10:]], "line 8 has 'x' where a pixel"),
        (lambda row: [*row[:9], "", *row[10:]], "line 8 has '' where a pixel"),
        (lambda row: [*row[:-1], "nan"], "line 8 has 'nan' where a pixel"),
        (lambda row: ["", *row[1:]], "line 8 has no label"),
    ],
)
def test_a_broken_row_is_named_by_its_line(tmp_path, change, cause):
    table = headed()
    table[7] = change(table[7])
    (tmp_path / "a.csv").write_text(text(table))
    with pytest.raises(DigitpadError, match=rf"a\.csv: {cause}"):
        load(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows of pixels"),
        (b"name,mark\nAda,7\n", "no rows of pixels"),
        (text([["1"] * 700]).encode(), "700 columns"),
        (text(headed()[:1]).encode(), "a header but no rows"),
        (text([*r[1:9], r[0], *r[9:]] for r in headed()).encode(), "'label' must be the first"),
        (text(rows()).encode() + b"\x81\xff", "save it as UTF-8"),
    ],
    ids=range(6),
)
def test_a_csv_file_of_something_else_says_so(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(DigitpadError, match=cause):
        load(tmp_path / "a.csv")


def test_words_as_labels_become_classes(tmp_path):
    names = ['"odd, or so"' if label % 2 else "偶" for label in DIGITS.labels]
    (tmp_path / "a.csv").write_text(text(last(rows(labels=names))), "utf-8")
    examples = drain(load_examples(tmp_path / "a.csv"))[1]
    assert examples.class_names == ("odd, or so", "偶")
    assert np.array_equal(examples.labels, 1 - DIGITS.labels % 2)


def test_kaggles_folder_trains_on_one_file_and_answers_the_other(tmp_path, digitpad, recognizer):
    folder = tmp_path / "kaggle"
    folder.mkdir()
    (folder / "train.csv").write_text(text(headed()))
    (folder / "test.csv").write_text(text(row[1:] for row in headed()[:4]))
    events, dataset = drain(load_dataset(folder))
    assert len(dataset.train) + len(dataset.test) == 120 and not dataset.has_test_part
    assert any("no labels" in event.text for event in events if isinstance(event, Note))
    assert digitpad("eval", folder / "test.csv")[:2] == (0, "ImageId,Label\n1,5\n2,0\n3,4\n")
    status, _, error = digitpad("train", "--data", folder / "test.csv")
    assert status == 1 and "no labels to learn from" in error


def test_a_files_own_ids_go_with_its_answers(tmp_path, digitpad):
    table = [["id", *PIXELS], *([str(7 * n), *row[1:]] for n, row in enumerate(rows()[:2]))]
    (tmp_path / "test.csv").write_text(text(table))
    assert digitpad("eval", tmp_path / "test.csv")[1] == "ImageId,Label\n0,5\n7,0\n"


FRAMES, LABELS = DIGITS.frames, DIGITS.labels
ARRAYS = {
    "Keras": {"x_test": FRAMES, "y_test": LABELS, "x_train": FRAMES[:9], "y_train": LABELS[:9]},
    "floats, one-hot": {"X": FRAMES[..., None] / 255, "Y": np.eye(10)[LABELS]},
    "torch's": {"images": FRAMES[:, None] / 127.5 - 1, "labels": LABELS[:, None]},
    "scikit-learn's": {"data": FRAMES.reshape(-1, 784) * 1.0, "target": LABELS.astype(str)},
    "unnamed": {"arr_0": FRAMES.astype(np.int64), "arr_1": LABELS.astype(np.float32)},
    "colour": {"val_images": np.stack([FRAMES] * 3, axis=3), "val_labels": LABELS},
}


@pytest.mark.parametrize("way", ARRAYS)
def test_an_npz_file_gives_the_same_digits_however_its_arrays_are_kept(tmp_path, way):
    np.savez(tmp_path / "a.npz", **ARRAYS[way])
    assert_same(load(tmp_path / "a.npz"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"a": FRAMES, "b": LABELS}, "its arrays are a, b"),
        ({"x": FRAMES, "y": LABELS[:5]}, "120 images but 5 labels"),
        ({"x": FRAMES, "y": LABELS.astype(object)}, "Python objects"),
        ({"x": np.zeros((120, 30)), "y": LABELS}, r"not float64 \[120, 30\]"),
        ({"x": FRAMES * np.nan, "y": LABELS}, "NaN"),
        ({"x": FRAMES, "y": np.arange(120)}, "more than 100 classes"),
        ({"x": np.zeros((1, 600, 8), bool), "y": [1]}, "the limit is 512 pixels"),
    ],
    ids=range(7),
)
def test_an_npz_file_that_cannot_be_used_names_the_cause(tmp_path, content, cause):
    np.savez(tmp_path / "a.npz", **content)
    with pytest.raises(DigitpadError, match=rf"a\.npz: .*{cause}"):
        load(tmp_path / "a.npz")


@given(st.integers(0, 10**6), st.integers(1, 255), st.booleans())
def test_a_damaged_npz_file_is_read_right_or_refused(tmp_path, place, flip, is_cut):
    np.savez_compressed(tmp_path / "a.npz", x=FRAMES[:2], y=LABELS[:2])
    content = bytearray((tmp_path / "a.npz").read_bytes())
    content[place % len(content)] ^= flip
    (tmp_path / "a.npz").write_bytes(content[: place % len(content)] if is_cut else content)
    try:
        assert np.array_equal(load(tmp_path / "a.npz").frames, FRAMES[:2])
    except DigitpadError as error:
        assert "a.npz" in str(error)


@pytest.mark.parametrize("size", [(16, 16), (48, 48), (64, 40)])
@pytest.mark.parametrize("is_dark", [False, True])
def test_digits_of_another_size_are_framed_for_the_network(tmp_path, recognizer, size, is_dark):
    pictures = np.array([cv2.resize(frame[3:-3, 3:-3], size) for frame in FRAMES])
    np.savez(tmp_path / "a.npz", x=255 - pictures if is_dark else pictures, y=LABELS)
    assert (recognizer.score(load(tmp_path / "a.npz").frames).argmax(1) == LABELS).mean() > 0.9


def test_numbered_pictures_that_are_no_digits_are_classes_of_their_own(tmp_path):
    coats = np.zeros_like(FRAMES)
    coats[:, :, 3:-3] = np.random.default_rng(0).integers(100, 256, (120, 28, 22))
    np.savez(tmp_path / "a.npz", x=coats, y=LABELS % 3)
    train = drain(load_dataset(tmp_path / "a.npz"))[1].train
    assert train.class_names == ("0", "1", "2")
    assert {frame.tobytes() for frame in train.frames} < {coat.tobytes() for coat in coats}
    for classes in (), ("coat", "shirt", "bag"), ("2", "0"):
        dataset = drain(load_dataset(DataSource(tmp_path / "a.npz", classes=classes)))[1]
        assert dataset.train.class_names == dataset.test.class_names == classes


@pytest.mark.parametrize("labels", [LABELS[::-1], np.where(LABELS < 5, 3, 8)], ids=["mixed", "two"])
def test_digits_stay_digits_with_wrong_labels_or_only_some(tmp_path, labels):
    np.savez(tmp_path / "a.npz", x=FRAMES, y=labels)
    train = drain(load_dataset(tmp_path / "a.npz"))[1].train
    assert train.class_names == () and set(train.labels) == set(labels)


def test_a_set_past_a_limit_is_refused_before_it_is_read(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2_000_001)
    monkeypatch.setattr(datasets, "MAX_BYTES", 2_000_000)
    with pytest.raises(DigitpadError, match="GB, the limit"):
        load(tmp_path / "huge.csv")
    np.savez_compressed(tmp_path / "a.npz", x=np.zeros((3000, 784), np.uint8))
    with pytest.raises(DigitpadError, match="GB, the limit"):
        load(tmp_path / "a.npz")
    monkeypatch.setattr(datasets, "MAX_EXAMPLES", 100)
    (tmp_path / "a.csv").write_text(text(rows()))
    with pytest.raises(DigitpadError, match="more than 100 examples"):
        load(tmp_path / "a.csv")
