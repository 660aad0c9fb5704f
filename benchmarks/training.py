"""Training time and accuracy beside three baselines, all in one run. About 15 minutes.

Times cover loading and preparing the data and leave out imports. Figures are means of three seeds.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from itertools import count, pairwise
from statistics import fmean

from common import DIGITPAD, command, finish, main, row
from digitpad.training.presets import NO_SYNTHETIC, PRESETS, make_recipe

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


def _mean(run: Callable[[int], tuple[float, float]]) -> tuple[float, float]:
    seconds, accuracies = zip(*map(run, SEEDS), strict=True)
    return fmean(seconds), fmean(accuracies)


def _ours(**settings: object) -> tuple[float, float]:
    import torch

    from digitpad.training.datasets import load_mnist
    from digitpad.training.loop import train

    started = time.perf_counter()
    model = finish(train(make_recipe(**settings), load_mnist(), torch.device("cpu")))
    return time.perf_counter() - started, model.card.accuracy


@cache
def _tutorial() -> tuple[float, float]:
    from baselines import tutorial

    return _mean(lambda seed: list(tutorial(seed))[-1])


def _fewest_epochs(baseline: Callable, accuracy: float) -> tuple[float, float]:
    for epochs in count(1):
        result = _mean(lambda seed, epochs=epochs: list(baseline(seed, epochs))[-1])
        if result[1] >= accuracy or epochs == 10:
            return result
    raise AssertionError


def _show(name: str, result: tuple[float, float], target: str = "") -> None:
    seconds, accuracy = result
    ratio = _tutorial()[0] / seconds
    share = f"T/{ratio:.1f}" if ratio >= 1 else f"{1 / ratio:.2f} T"
    row(name, f"{seconds:6.2f} s  {share:<7} {100 * accuracy:.2f} %", target)


def baselines() -> None:
    """The baselines, and our shortest run that matches the tutorial"""
    from baselines import hand_tuned, scikit_learn

    _show("T: the tutorial on a DataLoader", _tutorial())
    fastest = []
    for name, baseline in (("scikit-learn", scikit_learn), ("hand-tuned PyTorch", hand_tuned)):
        result = _fewest_epochs(baseline, TUTORIAL_ACCURACY)
        _show(f"{name}, fewest epochs to 97.6 %", result)
        fastest.append(result[0])
    _show("hand-tuned PyTorch, 12 epochs", _mean(lambda seed: next(hand_tuned(seed, 12))))
    ours = _mean(lambda seed: _ours(**SHORTEST, seed=seed))
    _show("quick, one epoch, no synthetic", ours, "97.6 % in T/50")
    row("against the fastest baseline", f"{min(fastest) / ours[0]:.1f} times faster", "2.5")


def presets() -> None:
    """The presets"""
    for preset, (accuracy, share) in TARGETS.items():
        limit = f"T/{1 / share:.0f}" if share < 1 else f"{share} T"
        result = _mean(lambda seed, preset=preset: _ours(preset=preset, seed=seed))
        _show(preset, result, f"{100 * accuracy:.1f} % in {limit}")


def without_bfloat16() -> None:
    """The presets in float32, with the matrix library held to AVX2 (seed 0)"""
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    for settings in (SHORTEST, *({"preset": name} for name in ("quick", "standard", "best"))):
        code = f"import training; print(*training._ours(**{settings}))"
        environment["PYTHONPATH"] = sys.path[0]
        run = command(sys.executable, "-c", code, environment=environment)
        seconds, accuracy = map(float, run.stdout.split())
        _show("shortest" if settings is SHORTEST else settings["preset"], (seconds, accuracy), "twice the times")


def overheads() -> None:
    """Where the time goes in a `standard` run"""
    import torch

    from digitpad.network.device import fastest_precision
    from digitpad.training.datasets import load_mnist
    from digitpad.training.events import Progress
    from digitpad.training.learner import COMPONENTS
    from digitpad.training.loop import train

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
        "the projection, the first weights and the first batch": clock[-steps] - clock[-steps - 1],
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
        row(name, f"{1000 * seconds:.2f} ms in {precision}", "")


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
    alone = _ours(preset="standard")[0]
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = _ours(preset="standard")[0]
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
        seconds, accuracy = _ours(preset="classic", hidden=(), loss=loss)
        row(f"classic, linear, {loss}", f"{seconds:6.2f} s  {100 * accuracy:.2f} %", "90 %")
    seconds, accuracy = _ours(preset="quick", activation="sigmoid")
    row("quick, sigmoid", f"{seconds:6.2f} s  {100 * accuracy:.2f} %", "95 %")


if __name__ == "__main__":
    main([baselines, presets, without_bfloat16, overheads, sharing, experiments])
