"""torchvision's sets, from small folders in their layouts, and Quick, Draw!'s files."""

import bz2
import gzip
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from digitpad import DigitpadError
from digitpad.base.progress import Note
from digitpad.data import quickdraw
from digitpad.data.own_data import load_dataset, load_examples, load_test_set
from digitpad.data.sources import DataSource
from small import drain, idx, mnist_slice
from symbols import SHAPES

TRAIN, TEST = mnist_slice(60).train, mnist_slice().test.take(slice(30))


def write_raw(root, name, prefixes=("train", "t10k"), pixels=np.asarray, first_label=0):
    raw = root / name / "raw"
    raw.mkdir(parents=True)
    for prefix, part in zip(prefixes, (TRAIN, TEST), strict=True):
        (raw / f"{prefix}-images-idx3-ubyte").write_bytes(idx(pixels(part.frames)))
        (raw / f"{prefix}-labels-idx1-ubyte").write_bytes(idx(part.labels + first_label))
    return raw


def read_right(recognizer, examples):
    return (recognizer.score(examples.frames).argmax(1) == examples.labels).mean()


@pytest.mark.parametrize("folder", ["", "FashionMNIST", "FashionMNIST/raw"])
def test_fashion_mnist_has_its_classes_names_and_its_pixels_untouched(tmp_path, folder):
    write_raw(tmp_path, "FashionMNIST")
    dataset = drain(load_dataset(DataSource(tmp_path / folder, "fashion-mnist")))[1]
    assert dataset.train.class_names[::9] == ("T-shirt/top", "Ankle boot")
    assert np.array_equal(dataset.train.frames, TRAIN.frames)
    assert np.array_equal(dataset.test.labels, TEST.labels)


def test_a_set_is_found_by_any_spelling_where_the_tutorials_put_it(tmp_path, monkeypatch):
    write_raw(tmp_path / "data", "KMNIST")
    monkeypatch.chdir(tmp_path)
    assert drain(load_dataset("K-MNIST"))[1].train.class_names[:2] == ("お", "き")


def test_emnist_is_turned_upright_and_its_letters_count_from_one(tmp_path, recognizer):
    for root, split, first in (tmp_path / "a", "digits", 0), (tmp_path / "b", "letters", 1):
        prefixes = f"emnist-{split}-train", f"emnist-{split}-test"
        write_raw(root, "EMNIST", prefixes, lambda frames: frames.transpose(0, 2, 1), first)
    digits = drain(load_dataset(DataSource(tmp_path / "a", "emnist-digits")))[1].train
    letters = drain(load_examples(DataSource(tmp_path / "b", "emnist-letters")))[1]
    assert digits.class_names == () and read_right(recognizer, digits) > 0.95
    assert [letters.class_names[label] for label in letters.labels[:3]] == ["f", "a", "e"]


def test_usps_is_digits_framed_as_mnist_is(tmp_path, digitpad):
    lines = []
    for label, frame in zip(TEST.labels, TEST.frames, strict=True):
        levels = cv2.resize(frame[4:-4, 4:-4], (16, 16)).ravel() / 127.5 - 1
        lines.append(" ".join([str(label + 1), *(f"{n}:{v:.4f}" for n, v in enumerate(levels, 1))]))
    for name in "usps.bz2", "usps.t.bz2":
        (tmp_path / name).write_bytes(bz2.compress("\n".join(lines).encode()))
    status, out, _ = digitpad("eval", "usps", "--from", tmp_path, "--json")
    assert status == 0 and json.loads(out)["accuracy"] > 0.9


def test_a_damaged_set_says_so(tmp_path):
    (write_raw(tmp_path, "KMNIST") / "t10k-images-idx3-ubyte").write_bytes(b"cut")
    with pytest.raises(DigitpadError, match=r"KMNIST: .* incomplete or damaged"):
        drain(load_dataset(DataSource(tmp_path, "kmnist")))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Stands in for Fashion-MNIST's site, as a folder that has the only address it knows."""
    from torchvision.datasets import FashionMNIST, utils

    raw, resources = write_raw(tmp_path / "site", "FashionMNIST"), []
    for file in sorted(raw.iterdir()):
        packed = gzip.compress(file.read_bytes())
        file.with_suffix(".gz").write_bytes(packed)
        resources.append((f"{file.name}.gz", hashlib.md5(packed).hexdigest()))
    monkeypatch.setattr(FashionMNIST, "mirrors", [f"{raw.as_uri()}/"])
    monkeypatch.setattr(utils, "_urlretrieve", lambda url, to: Path.from_uri(url).copy(to))
    monkeypatch.setattr(FashionMNIST, "resources", resources)
    monkeypatch.chdir(tmp_path)
    return raw


def test_a_set_is_downloaded_only_when_asked_for_and_only_once(mirror, digitpad, home):
    status, _, error = digitpad("train", "--data", "fashion-mnist")
    assert status == 1 and "31 MB (--download)" in error and not (home / "downloads").exists()
    source = DataSource(named="fashion-mnist", download=True)
    events, dataset = drain(load_dataset(source))
    assert np.array_equal(dataset.train.frames, TRAIN.frames)
    assert [path.name for path in (home / "downloads").iterdir()] == ["FashionMNIST"]
    assert any(isinstance(event, Note) for event in events)
    assert not any(isinstance(event, Note) for event in drain(load_dataset(source))[0])


def test_a_download_that_fails_leaves_nothing(mirror, home):
    (mirror / "train-labels-idx1-ubyte.gz").write_bytes(b"cut")
    with pytest.raises(DigitpadError, match=r"the download failed: .*train-labels"):
        drain(load_test_set(DataSource(named="fashion-mnist", download=True)))
    assert not list((home / "downloads").iterdir())


def test_torchvision_is_not_imported_until_a_set_needs_it():
    code = "import sys, digitpad.cli, digitpad.data.preview; sys.exit('torchvision' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_folder_of_quick_draw_files_gives_a_class_for_each_word(tmp_path, monkeypatch):
    monkeypatch.setattr(quickdraw, "MAX_PER_WORD", 3)
    for word, strokes in ("circle", SHAPES["○"]), ("river", SHAPES["川"]):
        drawing = [np.transpose(stroke).round().tolist() for stroke in strokes]
        line = json.dumps({"word": word, "recognized": True, "key_id": "5", "drawing": drawing})
        (tmp_path / f"{word}.ndjson").write_text(f"{line}\n" * 4 + line[:40])
    events, examples = drain(load_examples(tmp_path))
    assert (examples.class_names, examples.counts.tolist()) == (("circle", "river"), [3, 3])
    assert [stroke.tolist() for stroke in examples.samples()[-1].strokes] == SHAPES["川"]
    notes = [event for event in events if isinstance(event, Note)]
    assert sum("left out 1" in note.text for note in notes) == 2
    assert sum(note.is_failure and ".ndjson:5" in note.text for note in notes) == 2
