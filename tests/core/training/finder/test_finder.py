from pathlib import Path

import matplotlib
import numpy as np
import onnxruntime
import pytest
import torch
from fontTools.ttLib import TTFont

from digitpad.data.datasets import load_mnist
from digitpad.data.pages import shapes as shapes_module
from digitpad.data.pages.tiles import CELLS, make_tile
from digitpad.paper.sessions import finder_session
from digitpad.paper.vocabulary import BLANK, Facts, Kind
from digitpad.training.finder.loop import export_finder, train_finder
from digitpad.training.finder.network import Finder
from pages import Paper


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    """From small stand-ins for the fonts and the two data sets."""
    folder = tmp_path_factory.mktemp("sources")
    font = TTFont(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
    for kind, script in ("written", "latin"), ("printed", "latin"), ("printed", "thai"):
        (folder / kind).mkdir(exist_ok=True)
        font.save(folder / kind / f"sans-{script}.woff")
    digits = load_mnist().train.take(slice(60))
    images = 255 - digits.frames.repeat(3, 1).repeat(3, 2)
    np.savez(folder / "swiss-digits.npz", images=images, labels=digits.labels, writers=np.zeros(60))
    np.savez(
        folder / "words.npz", images=[Paper(256, 64).print("Harbour", 20, 10).image.convert("L")]
    )
    with pytest.MonkeyPatch.context() as patch:
        for name, count in ("MNIST_DIGITS", 200), ("PER_STYLE", 5), ("PER_MARK", 2):
            patch.setattr(shapes_module, name, count)
        return shapes_module.load_shapes(folder, folder, np.random.default_rng(0))


def test_the_shipped_finder_finds_generated_digits_where_their_labels_say(shapes):
    rng, right = np.random.default_rng(0), []
    for tile in (make_tile(shapes, rng) for _ in range(40)):
        _, cells, facts = finder_session().run(None, {"pixels": tile.pixels[None]})
        for x, y, digit in tile.digits[:, :3]:
            assert 0 <= x < CELLS and 0 <= y < CELLS and tile.centres[int(y), int(x)] == 1
            near = np.hypot(*(cells[:, 1:] + 0.5 - (y, x)).T) < 1.5
            right.append(digit in facts[near, Facts.CLASS].argmax(axis=1))
        assert tile.kinds.max() <= max(Kind)
    assert len(right) > 400 and np.mean(right) > 0.8


def test_training_lowers_the_loss_and_the_export_says_what_torch_says(shapes, tmp_path):
    torch.manual_seed(0)
    finder = Finder()
    losses = [
        parts["kinds"] for parts in train_finder(finder, shapes, 16, np.random.default_rng(0))
    ]
    assert np.mean(losses[-3:]) < np.mean(losses[:3])
    export_finder(finder, tmp_path / "finder.onnx")
    assert b"network.py" not in (tmp_path / "finder.onnx").read_bytes()
    pixels = make_tile(shapes, np.random.default_rng(1)).pixels[None, :96]
    session = onnxruntime.InferenceSession(tmp_path / "finder.onnx")
    for picture in pixels, np.full_like(pixels, BLANK):
        with torch.no_grad():
            wanted = finder(torch.from_numpy(picture))
        for ours, theirs in zip(session.run(None, {"pixels": picture}), wanted, strict=True):
            assert ours == pytest.approx(theirs.numpy(), abs=1e-2)
