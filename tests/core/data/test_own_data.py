import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from digitpad import DigitpadError
from digitpad.base.progress import Note
from digitpad.data.datasets import Examples
from digitpad.data.own_data import load_dataset, load_samples, load_test_set
from handwriting import DIGITS
from small import drain, idx, mnist_slice, write_ink

DIGITS_200, OTHERS = mnist_slice(200).train, mnist_slice().test


def write_idx(folder, prefix="train", examples=DIGITS_200, names="{}-{}-idx{}-ubyte"):
    folder.mkdir(parents=True, exist_ok=True)
    for kind, array in (("images", examples.frames), ("labels", examples.labels)):
        path = folder / names.format(prefix, kind, array.ndim)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(idx(array)) if path.suffix == ".gz" else idx(array))


def write_folders(folder, count=120, examples=DIGITS_200):
    for index in range(count):
        path = folder / str(examples.labels[index]) / f"{index}.PNG"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(examples.frames[index]).save(path)


@pytest.mark.parametrize(
    "layouts",
    [
        ["{}-{}-idx{}-ubyte"],
        ["{}-{}-idx{}-ubyte.gz"],
        ["{}-{}.idx{}-ubyte"],
        ["{0}-{1}.idx{2}-ubyte", "{0}-{1}-idx{2}-ubyte/{0}-{1}-idx{2}-ubyte"],
        ["raw/{}-{}-idx{}-ubyte", "raw/{}-{}-idx{}-ubyte.gz"],
    ],
)
def test_idx_files_load_however_they_were_downloaded(tmp_path, layouts):
    for names in layouts:
        write_idx(tmp_path / "MNIST", names=names)
        write_idx(tmp_path / "MNIST", "t10k", OTHERS.take(slice(30)), names)
    _, dataset = drain(load_dataset(tmp_path if "raw" in layouts[0] else tmp_path / "MNIST"))
    assert np.array_equal(dataset.train.frames, DIGITS_200.frames)
    assert np.array_equal(dataset.test.labels, OTHERS.labels[:30])
    assert "test part" in dataset.test.name


def test_a_set_without_a_test_part_holds_a_share_of_each_digit_out(tmp_path):
    _, dataset = drain(load_dataset(write_ink(tmp_path / "ink.jsonl", per_digit=10)))
    assert np.bincount(dataset.train.labels).tolist() == [8] * 10
    assert np.bincount(dataset.test.labels).tolist() == [2] * 10
    assert dataset.test.name == "a held-out 20% of ink.jsonl"


def test_a_folder_per_label_skips_strays_and_reports_a_broken_picture(tmp_path, recognizer):
    write_folders(tmp_path / "Training")
    write_folders(tmp_path / "test", 20, OTHERS)
    for stray in (
        ".DS_Store",
        "3/.DS_Store",
        "3/._1.PNG",
        "3/Thumbs.db",
        "README.txt",
        "3/cut.png",
    ):
        (tmp_path / "Training" / stray).write_bytes(b"stray")
    events, dataset = drain(load_dataset(tmp_path))
    note, count = (event for event in events if isinstance(event, Note))
    assert "cut.png" in note.text and note.is_failure
    assert count.text.endswith("left out 1 file in no label's folder") and not count.is_failure
    assert (len(dataset.train), len(dataset.test)) == (120, 20)
    assert (
        recognizer.probabilities(dataset.train.frames).argmax(1) == dataset.train.labels
    ).mean() > 0.95


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"digits": {7: DIGITS[7]}}, "every label is '7'"),
        ({"digits": {"A": DIGITS[4], "B": DIGITS[8]}, "per_digit": 1}, "'A' has 1"),
        ({"per_digit": 2}, "too small to learn from"),
        ({"per_digit": 0}, "no labelled drawings"),
    ],
)
def test_a_set_that_cannot_be_learned_from_names_the_cause(tmp_path, options, cause):
    with pytest.raises(DigitpadError, match=cause):
        drain(load_dataset(write_ink(tmp_path / "ink.jsonl", **options)))


def test_two_sets_in_one_folder_are_not_guessed_between(tmp_path):
    write_idx(tmp_path / "MNIST" / "raw")
    write_idx(tmp_path / "KMNIST" / "raw")
    with pytest.raises(DigitpadError, match="several sets"):
        drain(load_dataset(tmp_path))


@given(st.integers(0, 15), st.integers(1, 255), st.sampled_from(["images-idx3", "labels-idx1"]))
def test_a_damaged_idx_header_is_an_error_that_names_the_file(tmp_path, place, flip, kind):
    write_idx(tmp_path)
    path = tmp_path / f"train-{kind}-ubyte"
    content = bytearray(path.read_bytes())
    content[place % 8 if "labels" in kind else place] ^= flip
    path.write_bytes(content)
    with pytest.raises(DigitpadError, match=kind):
        drain(load_test_set(tmp_path))


def test_dark_on_white_idx_files_give_the_same_digits(tmp_path):
    write_idx(tmp_path, examples=Examples(255 - DIGITS_200.frames, DIGITS_200.labels))
    frames = drain(load_test_set(tmp_path))[1].frames
    assert np.abs(frames.astype(int) - DIGITS_200.frames).max() <= 3


def test_a_labels_subfolders_are_read_and_other_files_are_counted_in_one_line(tmp_path):
    write_folders(tmp_path, 20)
    (tmp_path / "7/alice/monday").mkdir(parents=True)
    Image.fromarray(OTHERS.frames[0]).save(tmp_path / "7/alice/monday/a.png")
    (tmp_path / "7/alice/b.jsonl").write_text(f'{{"strokes": {np.array(DIGITS[7]).tolist()}}}')
    for stray in ("7/alice/notes.docx", "1/a.txt", "loose.png"):
        (tmp_path / stray).write_text("stray")
    events, examples = drain(load_test_set(tmp_path))
    assert len(examples) == 22
    assert (examples.labels == 7).sum() == (DIGITS_200.labels[:20] == 7).sum() + 2
    (note,) = (event.text for event in events if isinstance(event, Note))
    assert "1 .docx" in note and "1 .txt" in note and "1 file in no label's folder" in note


def test_a_part_that_is_not_used_is_named(tmp_path):
    for seed, part in enumerate(("train", "test", "val")):
        write_ink(tmp_path / f"{part}.jsonl", seed=seed)
    (note,) = (event for event in drain(load_dataset(tmp_path))[0] if isinstance(event, Note))
    assert note.text.endswith("left out 1 beside its parts: val.jsonl")


@pytest.mark.parametrize("write", [write_idx, lambda f, p, e: write_folders(f / p, len(e), e)])
@pytest.mark.parametrize("parts", [["train"], ["test"], ["train", "test"]])
def test_teaching_takes_every_set_that_can_be_scored(tmp_path, write, parts):
    for count, part in enumerate(parts, 12):
        write(tmp_path, part, DIGITS_200.take(slice(count)))
    labels = [sample.label for sample in drain(load_samples(tmp_path))[1]]
    assert sorted(labels) == sorted(DIGITS_200.labels[:12])
