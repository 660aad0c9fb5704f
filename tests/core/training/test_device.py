import numpy as np
import pytest
import torch

from digitpad import DigitpadError, Recognizer
from digitpad.base.progress import Progress
from digitpad.model.modelfile import load_model, save_model
from digitpad.training.device import available_devices, fastest_precision, memory_errors
from digitpad.training.loop import train
from small import mnist_slice, tiny_recipe, trained

GPUS = [
    pytest.param(
        name, marks=pytest.mark.skipif(name not in available_devices(), reason=f"no {name} GPU")
    )
    for name in ("cuda", "mps")
]
needs_cuda = pytest.mark.skipif("cuda" not in available_devices(), reason="no cuda GPU")


@pytest.mark.parametrize(
    ("features", "limit", "precision"),
    [
        ({"amx_bf16": True}, "ALL", torch.bfloat16),
        ({"amx_bf16": True}, "AVX2", torch.float32),
        ({"avx512_bf16": True, "cpu_name": "Intel Xeon"}, "ALL", torch.float32),
        ({"avx512_bf16": True, "cpu_name": "AMD EPYC"}, "ALL", torch.bfloat16),
        ({"avx512_bf16": True, "cpu_name": "AMD EPYC"}, "AVX2", torch.float32),
        ({"avx2": True, "cpu_name": "AMD Ryzen 5 3600"}, "ALL", torch.float32),
        ({"avx2": True}, "ALL", torch.float32),
    ],
)
def test_bfloat16_is_chosen_only_where_it_is_faster(monkeypatch, features, limit, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", limit)
    assert fastest_precision(torch.device("cpu")) is precision


def test_training_in_bfloat16_learns_and_keeps_float32_weights(monkeypatch, tiny_model):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": True})
    monkeypatch.delenv("ONEDNN_MAX_CPU_ISA", raising=False)
    model = trained()
    assert model.weights[0].dtype == np.float32
    assert model.card.accuracy == pytest.approx(tiny_model.card.accuracy, abs=0.02)


def test_running_out_of_memory_gives_advice():
    with pytest.raises(DigitpadError, match="ran out of memory; try a smaller"), memory_errors():
        torch.empty(2**60, dtype=torch.uint8)


@pytest.mark.parametrize("gpu", GPUS)
def test_a_model_trained_on_a_gpu_reads_the_same_on_the_cpu(gpu, tmp_path):
    model = trained(tiny_recipe(epochs=3, synthetic=500, non_digits=100), device=gpu)
    assert model.card.accuracy > 0.9
    save_model(model, tmp_path / "gpu.safetensors")
    frames = mnist_slice().test.frames
    on_cpu = Recognizer(load_model(tmp_path / "gpu.safetensors"), "cpu").probabilities(frames)
    assert np.allclose(on_cpu, Recognizer(model, gpu).probabilities(frames), atol=1e-3)


@needs_cuda
def test_a_step_never_waits_for_the_gpu():
    events = train(tiny_recipe(), mnist_slice(), torch.device("cuda"))
    next(event for event in events if isinstance(event, Progress) and event.batches_done == 2)
    torch.cuda.set_sync_debug_mode("error")
    try:
        assert [next(events).batches_done for _ in range(5)] == [3, 4, 5, 6, 7]
    finally:
        torch.cuda.set_sync_debug_mode("default")


@needs_cuda
def test_running_out_of_gpu_memory_says_so():
    with pytest.raises(DigitpadError, match="GPU ran out of memory"), memory_errors():
        torch.empty(2**45, dtype=torch.uint8, device="cuda")
