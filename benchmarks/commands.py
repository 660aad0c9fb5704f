"""The commands, from launch to exit, on usual inputs and on ten times as much."""

import os
import shutil
import struct
import sys
from pathlib import Path

import numpy as np

from common import DIGITPAD, command, main, row
from digitpad.data.datasets import load_mnist
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad_assets import BUILT_IN_MODEL


def _time(*words: object, name: str = "", target: str = "", rounds: int = 3) -> None:
    run = min(command(*DIGITPAD, *words) for _ in range(rounds))
    row(name or " ".join(map(str, words)), f"{run.seconds:.2f} s, {run.megabytes:.0f} MB", target)


def light() -> None:
    """Commands that need no network"""
    _time("--help", target="0.2 s")
    _time("models", target="0.2 s")
    folder = Library().folder
    folder.mkdir()
    for number in range(1, 101):
        shutil.copy(BUILT_IN_MODEL, folder / f"{number}.safetensors")
    _time("models", name="models, with 100 in the library", target="0.2 s")
    _time("export", folder / "model.onnx", name="export")


def heavy() -> None:
    """Commands that load torch"""
    run = min(command(sys.executable, "-c", "import torch") for _ in range(3))
    row("importing torch alone", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB")
    _time("eval")
    _time("train", "--preset", "quick")
    Library().choose("built-in")
    home, mnist = Path(os.environ["DIGITPAD_HOME"]), load_mnist().train
    for count in (30, 500, 5000):
        SampleStore().add(
            map(Sample, mnist.labels[:count].tolist(), mnist.frames[:count], strict=False)
        )
        SampleStore().export(home / "mine.jsonl")
        _time("teach", home / "mine.jsonl", name=f"teach, {count:,} samples", rounds=1)


def own_data() -> None:
    """Training on IDX files of MNIST's size, and of ten times that"""
    folder, mnist = Path(os.environ["DIGITPAD_HOME"], "data"), load_mnist().train
    folder.mkdir()
    for times in (1, 10):
        for name, array in (("images-idx3", mnist.frames), ("labels-idx1", mnist.labels)):
            shape = (times * len(array), *array.shape[1:])
            header = struct.pack(f">{1 + len(shape)}I", 0x800 + len(shape), *shape)
            with (folder / f"train-{name}-ubyte").open("wb") as file:
                file.writelines([header, *[array.astype(np.uint8).tobytes()] * times])
        words = ("train", "--preset", "quick", "--data", folder)
        _time(*words, name=f"quick on {shape[0]:,} digits", target="in proportion", rounds=1)


if __name__ == "__main__":
    main([light, heavy, own_data])
