"""The commands, from launch to exit, on usual inputs and on ten times as much."""

import os
import shutil
import struct
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from common import DIGITPAD, Run, command, main, row
from digitpad.data.datasets import load_mnist, mnist_test_set
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad_assets import BUILT_IN_MODEL

_BATCH = """
import sys, timeit
from digitpad import Recognizer
from digitpad.data.datasets import mnist_test_set
recognizer, frames = Recognizer(), mnist_test_set().frames[: int(sys.argv[2])]
score = recognizer.probabilities
if sys.argv[1] == "torch":
    from digitpad.training.network import MLP
    from digitpad.training.scoring import logits_of
    network = MLP.of(recognizer.model)
    score = lambda frames: logits_of(network, frames).softmax(1).numpy()
print(min(timeit.repeat(lambda: score(frames), number=1, repeat=30)))
"""


def _time(*words: object, name: str = "", target: str = "", rounds: int = 3) -> None:
    run = min(command(*DIGITPAD, *words) for _ in range(rounds))
    row(name or " ".join(map(str, words)), f"{run.seconds:.2f} s, {run.megabytes:.0f} MB", target)


def _fastest(*words: object) -> Run:
    return min(command(*words) for _ in range(5))


def reading() -> None:
    """One picture from launch to exit, beside importing torch"""
    picture = Path(os.environ["DIGITPAD_HOME"], "seven.png")
    Image.fromarray(255 - mnist_test_set().frames[0]).resize((280, 280)).save(picture)
    torch = _fastest(sys.executable, "-c", "import torch")
    row("importing torch alone", f"{torch.seconds:.2f} s, {torch.megabytes:.0f} MB")
    code = f"from digitpad import Recognizer; print(Recognizer().read({str(picture)!r}).text)"
    for name, words in (
        ("digitpad read", (*DIGITPAD, "read", picture)),
        ("Recognizer", (sys.executable, "-c", code)),
    ):
        run = _fastest(*words)
        figures = f"{run.seconds:.2f} s, {run.megabytes:.0f} MB"
        row(name, f"{figures}, {torch.seconds / run.seconds:.1f} times faster", "5 times, 120 MB")


def batches() -> None:
    """`Recognizer.probabilities` in NumPy, beside the same network in torch"""
    for count in (1, 256, 10_000):
        # In processes of their own, so that each library has its own default of threads.
        ours, theirs = (
            float(command(sys.executable, "-c", _BATCH, way, count).stdout)
            for way in ("numpy", "torch")
        )
        row(f"{count:,} frames", f"{1000 * ours:.2f} ms; torch {1000 * theirs:.2f} ms", "no slower")


def light() -> None:
    """Commands that need no torch"""
    _time("--help")
    _time("models")
    _time("eval")
    folder = Library().folder
    folder.mkdir()
    for number in range(1, 101):
        shutil.copy(BUILT_IN_MODEL, folder / f"{number}.safetensors")
    _time("models", name="models, with 100 in the library")
    _time("export", folder / "model.onnx", name="export")


def heavy() -> None:
    """Commands that load torch"""
    _time("train", "--preset", "quick")
    Library().choose("built-in")
    home, mnist = Path(os.environ["DIGITPAD_HOME"]), load_mnist().train
    frames = np.roll(mnist.frames, 1, axis=2)  # digits that the model knows would get no trial
    for count in (30, 500, 5000):
        SampleStore().add(map(Sample, mnist.labels[:count].tolist(), frames[:count], strict=False))
        SampleStore().export(home / "mine.jsonl")
        _time("teach", home / "mine.jsonl", name=f"teach, {count:,} samples", rounds=1)


def own_data() -> None:
    """Training on IDX files of MNIST's size, and of ten times that"""
    folder, mnist = Path(os.environ["DIGITPAD_HOME"], "data"), load_mnist().train
    folder.mkdir()
    for times in (1, 10):
        # Each repeat is moved by a pixel or two, because exact copies count as one digit.
        moves = [(move // 3 - 1, move % 3 - 1) for move in range(times)]
        frames = np.concatenate([np.roll(mnist.frames, move, (1, 2)) for move in moves])
        for name, array in (("images-idx3", frames), ("labels-idx1", np.tile(mnist.labels, times))):
            shape = array.shape
            header = struct.pack(f">{1 + len(shape)}I", 0x800 + len(shape), *shape)
            with (folder / f"train-{name}-ubyte").open("wb") as file:
                file.writelines([header, array.astype(np.uint8).tobytes()])
        words = ("train", "--preset", "quick", "--data", folder)
        _time(*words, name=f"quick on {shape[0]:,} digits", target="in proportion", rounds=1)


if __name__ == "__main__":
    main([reading, batches, light, heavy, own_data])
