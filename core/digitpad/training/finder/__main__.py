"""`python -m digitpad.training.finder`: train the page finder, and write it as ONNX."""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from digitpad.base.destinations import check_destination
from digitpad.base.errors import DigitpadError
from digitpad.data.pages.shapes import load_shapes
from digitpad.model.onnx_export import ONNX
from digitpad.training.finder.loop import export_finder, train_finder
from digitpad.training.finder.network import Finder

STEPS = 30_000  # about as many as the shipped finder took
REPORT_EVERY = 500


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m digitpad.training.finder", description="Train the page finder."
    )
    parser.add_argument(
        "trainable", type=Path, help="the folder with swiss-digits.npz and words.npz"
    )
    parser.add_argument("fonts", type=Path, help="the folder that scripts/finder-fonts.sh filled")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    parser.add_argument("--steps", type=int, default=STEPS, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    check_destination(options.out, ONNX)
    torch.manual_seed(options.seed)
    rng, finder = np.random.default_rng(options.seed), Finder()
    shapes = load_shapes(options.trainable, options.fonts, rng)
    totals: Counter[str] = Counter()
    steps = tqdm(
        train_finder(finder, shapes, options.steps, rng), total=options.steps, disable=None
    )
    for step, parts in enumerate(steps, 1):
        totals.update(parts)
        if step % REPORT_EVERY == 0:
            steps.write(
                f"[{step}] "
                + "  ".join(f"{name} {total / REPORT_EVERY:.3f}" for name, total in totals.items())
            )
            totals.clear()
    export_finder(finder, options.out)


if __name__ == "__main__":
    try:
        main()
    except DigitpadError as error:
        sys.exit(str(error))
