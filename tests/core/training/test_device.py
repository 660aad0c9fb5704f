"""The choice of device, with the faults of real GPUs played by `gpus.py`."""

import numpy as np
import pytest
import torch

from digitpad import DigitpadError, Recognizer
from digitpad.training.device import (
    choose_device,
    fastest_precision,
    memory_errors,
    training_device,
)
from gpus import BUSY, NO_KERNELS, OLD_DRIVER, SMALL_MAC, fake_gpu
from small import drain, trained

FAULTS = [
    ("cuda", NO_KERNELS, "has no code for the NVIDIA GeForce GTX 1060"),
    ("cuda", OLD_DRIVER, "driver on your system is too old (found version 11040))"),
    ("cuda", BUSY, "busy or unavailable)"),
    ("mps", SMALL_MAC, "MPS backend out of memory"),
]


@pytest.mark.parametrize(("gpu", "error", "cause"), FAULTS)
def test_auto_passes_over_a_gpu_that_fails_and_says_why(monkeypatch, gpu, error, cause):
    fake_gpu(monkeypatch, gpu, error)
    [note], device = drain(training_device("auto"))
    assert device.type == "cpu" and note.is_warning
    assert cause in note.text and "\n" not in note.text


@pytest.mark.parametrize(("gpu", "error", "cause"), FAULTS)
def test_a_failing_gpu_that_is_chosen_by_name_is_refused(monkeypatch, gpu, error, cause):
    fake_gpu(monkeypatch, gpu, error)
    with pytest.raises(DigitpadError, match="choose the device auto or cpu") as refusal:
        Recognizer("built-in", gpu)
    assert cause in str(refusal.value)
    assert drain(training_device("cpu")) == ([], torch.device("cpu"))


@pytest.mark.parametrize("gpu", ["cuda", "mps"])
def test_auto_takes_a_gpu_that_works_even_if_it_was_busy_before(monkeypatch, gpu):
    with monkeypatch.context() as earlier:
        fake_gpu(earlier, gpu, BUSY)
        assert choose_device().type == "cpu"
    fake_gpu(monkeypatch, gpu)
    assert drain(training_device("auto")) == ([], torch.device(gpu))


def test_a_machine_without_a_gpu_trains_on_the_cpu_without_a_word(monkeypatch):
    fake_gpu(monkeypatch, None)
    assert drain(training_device("auto")) == ([], torch.device("cpu"))


def test_a_build_without_cuda_is_named_as_the_cause(monkeypatch):
    fake_gpu(monkeypatch, None)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: False)
    with pytest.raises(DigitpadError, match="a build without CUDA"):
        choose_device("cuda")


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
    advice = "computer ran out of memory; try a smaller"
    with pytest.raises(DigitpadError, match=advice), memory_errors():
        torch.empty(2**60, dtype=torch.uint8)


@pytest.mark.parametrize(
    ("words", "what"),
    [
        ("DefaultCPUAllocator: not enough memory: you tried to allocate 9 bytes.", "computer"),
        ("bad allocation", "computer"),
        ("std::bad_alloc", "computer"),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", "GPU"),
        ("CUDA error: out of memory", "GPU"),
        ("Invalid buffer size: 64.00 GiB", "GPU"),
        (str(SMALL_MAC), "GPU"),
    ],
)
def test_each_systems_words_for_a_full_memory_are_known(words, what):
    with pytest.raises(DigitpadError, match=f"the {what} ran out of memory"), memory_errors():
        raise RuntimeError(words)


def test_another_error_is_not_taken_for_a_full_memory():
    with pytest.raises(RuntimeError, match="shapes"), memory_errors():
        torch.ones(2, 3) @ torch.ones(2, 3)


def test_the_train_command_finishes_on_the_cpu_of_a_machine_with_an_old_card(digitpad, monkeypatch):
    fake_gpu(monkeypatch, "cuda", NO_KERNELS)
    short = "--preset", "classic", "--epochs", 1, "--hidden", 16, "--train-size", 2000
    status, out, err = digitpad("train", *short)
    assert status == 0 and "Accuracy on test set" in out
    assert "so the CPU does the work" in err
    status, _, err = digitpad("train", *short, "--device", "cuda")
    assert status == 1 and "has no code for the NVIDIA GeForce GTX 1060" in err
