"""Training time and accuracy beside three baselines, all in one run. About 20 minutes.

Times cover loading and preparing the data and leave out imports. Figures are means of three seeds.
"""

import os
import subprocess
import sys
import time
from functools import cache
from itertools import count, pairwise
from statistics import fmean

from common import DIGITPAD, command, finish, main, row
from digitpad.base.progress import Progress
from digitpad.base.threads import share_cores_politely
from digitpad.data.datasets import load_mnist
from digitpad.training.presets import NO_SYNTHETIC, PRESETS, make_recipe

Result = tuple[float, float]  # seconds, and accuracy on the test set

UNTOUCHED = dict(os.environ)  # before Digitpad's settings for threads, which baselines lack
SEEDS = (0, 1, 2)
TUTORIAL_ACCURACY = 0.976
# The shortest run that matches the tutorial: `--preset quick --epochs 1 --no-synthetic`.
SHORTEST = {"preset": "quick", "epochs": 1, **NO_SYNTHETIC}
TARGETS = {  # the accuracy, and the time as a share of the tutorial's
    "quick": (0.99, 1 / 15),
    "standard": (0.993, 1 / 3),
    "best": (0.995, 3),
    "classic": (TUTORIAL_ACCURACY, 1 / 3),
}


def _mean(module: str, call: str, environment: dict[str, str], seeds: tuple = SEEDS) -> Result:
    """Run `module.call` for each `seed`, in a fresh process, so that nothing is warmed up."""
    environment = environment | {"PYTHONPATH": sys.path[0]}
    codes = (f"import {module}; seed = {seed}; print(*{module}.{call})" for seed in seeds)
    runs = (command(sys.executable, "-c", code, environment=environment) for code in codes)
    seconds, accuracies = zip(*(map(float, run.stdout.split()) for run in runs), strict=True)
    return fmean(seconds), fmean(accuracies)


def run_ours(**settings: object) -> Result:
    share_cores_politely()
    import torch

    from digitpad.training.loop import train

    started = time.perf_counter()
    model = finish(train(make_recipe(**settings), load_mnist(), torch.device("cpu")))
    return time.perf_counter() - started, model.card.accuracy


def _ours(settings: dict, seeds: tuple = SEEDS, **variables: str) -> Result:
    return _mean("training", f"run_ours(seed=seed, **{settings})", UNTOUCHED | variables, seeds)


@cache
def _baseline(name: str, epochs: int) -> Result:
    return _mean("baselines", f"{name}(seed, {epochs})", UNTOUCHED)


def _show(name: str, result: Result, target: str = "") -> None:
    seconds, accuracy = result
    ratio = _baseline("tutorial", 10)[0] / seconds
    share = f"T/{ratio:.1f}" if ratio >= 1 else f"{1 / ratio:.2f} T"
    row(name, f"{seconds:6.2f} s  {share:<7} {100 * accuracy:.2f} %", target)


def baselines() -> None:
    """The baselines, and our shortest run that matches the tutorial"""
    _show("T: the tutorial on a DataLoader", _baseline("tutorial", 10))
    fastest = []
    for name in ("scikit_learn", "hand_tuned"):
        epochs = next(n for n in count(1) if _baseline(name, n)[1] >= TUTORIAL_ACCURACY or n == 12)
        _show(f"{name}, the {epochs} epochs to 97.6 %", _baseline(name, epochs))
        fastest.append(_baseline(name, epochs)[0])
    _show("hand_tuned, 12 epochs", _baseline("hand_tuned", 12))
    ours = _ours(SHORTEST)
    _show("quick, one epoch, no synthetic", ours, "97.6 % in T/50")
    row("against the fastest baseline", f"{min(fastest) / ours[0]:.1f} times faster", "2.5")


def presets() -> None:
    """The presets"""
    for preset, (accuracy, share) in TARGETS.items():
        limit = f"T/{1 / share:.0f}" if share < 1 else f"{share} T"
        _show(preset, _ours({"preset": preset}), f"{100 * accuracy:.1f} % in {limit}")


def without_bfloat16() -> None:
    """In float32, with the matrix library held to AVX2 (seed 0)"""
    runs = {"shortest": SHORTEST} | {n: {"preset": n} for n in ("quick", "standard", "best")}
    for name, settings in runs.items():
        _show(name, _ours(settings, (0,), ONEDNN_MAX_CPU_ISA="AVX2"), "twice the time")


def overheads() -> None:
    """Where the time goes in a `standard` run"""
    import torch

    from digitpad.training.device import fastest_precision
    from digitpad.training.loop import train
    from digitpad.training.projection import COMPONENTS

    row("importing torch", f"{command(sys.executable, '-c', 'import torch').seconds:.2f} s")
    recipe, cpu, clock = PRESETS["standard"], torch.device("cpu"), [time.perf_counter()]
    mnist = load_mnist()
    clock.append(time.perf_counter())
    for event in train(recipe, mnist, cpu):
        if isinstance(event, Progress):
            clock.append(time.perf_counter())
            steps = event.batches
    # The event before the first batch follows the warps, and the one before that the pool.
    stages = {
        "reading MNIST": clock[1] - clock[0],
        "synthetic handwriting": clock[-steps - 2] - clock[1],
        "the bank of warps": clock[-steps - 1] - clock[-steps - 2],
        "the projection, the start and the first batch": clock[-steps] - clock[-steps - 1],
    }
    for stage, seconds in stages.items():
        row(stage, f"{seconds:.2f} s")
    step = (clock[-1] - clock[-steps]) / (steps - 1)
    row("a step of 1,000 frames, with its share of testing", f"{1000 * step:.2f} ms")
    precision = fastest_precision(cpu)
    for name, sizes in (
        ("the plain network's matrix products alone", recipe.sizes),
        ("those of the projected network", (COMPONENTS, *recipe.sizes[1:])),
    ):
        seconds = _products(sizes, recipe.batch_size, precision)
        row(name, f"{1000 * seconds:.2f} ms in {precision}")


def _products(sizes: tuple[int, ...], batch: int, precision: object, rounds: int = 200) -> float:
    """The seconds that a step's forward and backward products take, with nothing between them."""
    import torch

    pairs = []
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        x, w, g = (
            torch.randn(shape).to(precision)
            for shape in ((batch, inputs), (outputs, inputs), (batch, outputs))
        )
        pairs += [(x, w.T), (g.T, x), *([(g, w)] if layer else [])]
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        for left, right in pairs:
            left @ right
        times.append(time.perf_counter() - started)
    return sorted(times)[rounds // 2]


def sharing() -> None:
    """Beside a busy process, and in memory"""
    alone = _ours({"preset": "standard"}, (0,))[0]
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = _ours({"preset": "standard"}, (0,))[0]
        finally:
            busy.kill()
    row("standard beside a busy process", f"{beside / alone:.2f} times as long", "2.5")
    idle = command(sys.executable, "-c", "import torch").megabytes
    for preset in PRESETS:
        peak = command(*DIGITPAD, "train", "--preset", preset, "--epochs", 2).megabytes
        row(f"peak memory of {preset} above an idle torch", f"{peak - idle:.0f} MB", "400 MB")


def experiments() -> None:
    """Other networks and losses"""
    for loss in ("cross-entropy", "hinge", "one-vs-rest"):
        seconds, accuracy = _ours({"preset": "classic", "hidden": (), "loss": loss}, (0,))
        row(f"classic, linear, {loss}", f"{seconds:6.2f} s  {100 * accuracy:.2f} %", "90 %")
    seconds, accuracy = _ours({"preset": "quick", "activation": "sigmoid"}, (0,))
    row("quick, sigmoid", f"{seconds:6.2f} s  {100 * accuracy:.2f} %", "95 %")


if __name__ == "__main__":
    main([baselines, presets, without_bfloat16, overheads, sharing, experiments])
