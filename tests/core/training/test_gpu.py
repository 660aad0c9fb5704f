"""On a real GPU, and skipped without one. These need neither Qt nor `conftest.py`."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from digitpad import DigitpadError, Recognizer
from digitpad.base.progress import Progress
from digitpad.cli import main
from digitpad.model.modelfile import load_model, save_model
from digitpad.store.library import Library
from digitpad.training.device import available_devices, choose_device, memory_errors
from digitpad.training.loop import train
from digitpad.training.presets import PRESETS
from handwriting import DIGITS
from small import drain, mnist_slice, run, tiny_recipe, trained, write_ink

WORKING = available_devices()
needs_cuda = pytest.mark.skipif("cuda" not in WORKING, reason="no cuda GPU")
# Floors on MNIST's test set, well under what the CPU reaches in two epochs of each preset.
FLOORS = {"classic": 0.85, "quick": 0.96, "standard": 0.96, "best": 0.96}


@pytest.fixture(params=["cuda", "mps"])
def gpu(request, tmp_path, monkeypatch):
    if request.param not in WORKING:
        pytest.skip(f"no {request.param} GPU")
    monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / "home"))
    return request.param


def test_auto_takes_the_gpu(gpu):
    assert choose_device("auto").type == gpu


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_learns(gpu, preset):
    recipe = PRESETS[preset]
    fewer = {name: min(getattr(recipe, name), 4000) for name in ("synthetic", "non_digits")}
    drain(run(replace(recipe, epochs=2, **fewer), device=gpu))
    card = Library().load_active().model.card
    assert card.recipe.preset == preset and card.device.startswith("GPU")
    assert card.accuracy > FLOORS[preset]


def test_reading_on_the_gpu_agrees_with_numpy(gpu):
    on_gpu, on_cpu = Recognizer("built-in", gpu), Recognizer("built-in", "cpu")
    assert on_gpu.device_name.startswith("GPU")
    frames = mnist_slice().test.frames
    assert np.allclose(on_gpu.probabilities(frames), on_cpu.probabilities(frames), atol=1e-3)
    assert [on_gpu.read(strokes).text for strokes in DIGITS.values()] == list(map(str, DIGITS))


def test_a_model_trained_on_a_gpu_reads_the_same_on_the_cpu(gpu, tmp_path):
    recipe = tiny_recipe(epochs=3, synthetic=500, non_digits=100)
    model = trained(recipe, device=gpu)
    assert model.card.accuracy > trained(recipe).card.accuracy - 0.06  # the two draw differently
    save_model(model, tmp_path / "gpu.safetensors")
    frames = mnist_slice().test.frames
    on_cpu = Recognizer(load_model(tmp_path / "gpu.safetensors"), "cpu").probabilities(frames)
    assert np.allclose(on_cpu, Recognizer(model, gpu).probabilities(frames), atol=1e-3)


def test_teaching_runs_on_the_gpu(gpu, tmp_path):
    ink = write_ink(tmp_path / "mine.jsonl")
    assert main(["teach", str(ink), "--device", gpu]) == 0
    card = Library().load_active().model.card
    assert card.personal and card.device.startswith("GPU") and card.accuracy > 0.98


@needs_cuda
def test_a_step_never_waits_for_the_gpu():
    events = train(tiny_recipe(), mnist_slice(), torch.device("cuda"))
    steps = (event.batches_done for event in events if isinstance(event, Progress))
    next(done for done in steps if done == 12)  # until the next point of the curves
    torch.cuda.set_sync_debug_mode("error")
    try:
        assert [next(steps) for _ in range(5)] == [13, 14, 15, 16, 17]
    finally:
        torch.cuda.set_sync_debug_mode("default")


def test_running_out_of_gpu_memory_says_so(gpu):
    with pytest.raises(DigitpadError, match="GPU ran out of memory"), memory_errors():
        torch.empty(2**45, dtype=torch.uint8, device=gpu)


@needs_cuda
def test_a_run_that_fills_the_gpu_keeps_nothing_and_the_next_one_works(tmp_path, monkeypatch):
    monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path))
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 200 * 2**20
    total = torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction(allowed / total)
    try:
        with pytest.raises(DigitpadError, match="GPU ran out of memory"):
            drain(run(tiny_recipe(hidden=(4096, 4096), batch_size=60_000), device="cuda"))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert len(Library().entries()) == 1
    drain(run(tiny_recipe(), device="cuda"))
    assert len(Library().entries()) == 2
