"""Choosing the device, and the precision that is fastest on it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from digitpad.base.devices import check_device
from digitpad.base.errors import DigitpadError


def available_devices() -> list[str]:
    """The devices that this machine has, fastest first."""
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, present in gpus.items() if present), "cpu"]


def choose_device(name: str = "auto") -> torch.device:
    check_device(name)
    available = ["cpu"] if name == "cpu" else available_devices()
    if name != "auto" and name not in available:
        raise DigitpadError(
            f"PyTorch finds no {name.upper()} GPU on this machine; choose the device auto or cpu"
        )
    return torch.device(available[0] if name == "auto" else name)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "GPU (Apple)" if device.type == "mps" else "CPU"


def fastest_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it faster than float32; emulated, it is far slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and _cpu_has_fast_bfloat16()
    return torch.bfloat16 if native else torch.float32


def _cpu_has_fast_bfloat16() -> bool:
    """AMD's AVX-512 instructions for it beat float32 fourfold. Intel's lose to it, but for AMX."""
    features = torch.cpu.get_capabilities()
    # This variable takes instructions from torch's matrix library, but not from its report.
    limit = os.environ.get("ONEDNN_MAX_CPU_ISA", "ALL").upper()
    if "AMD" in features.get("cpu_name", ""):
        return bool(features.get("avx512_bf16") and re.search("ALL|DEFAULT|AMX|BF16|FP16", limit))
    return bool(features.get("amx_bf16") and re.search("ALL|DEFAULT|AMX", limit))


@contextmanager
def memory_errors() -> Iterator[None]:
    """Turn running out of memory into advice. MPS and the CPU raise a plain RuntimeError."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        on_gpu = isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)
        if not (on_gpu or isinstance(error, MemoryError) or "allocate memory" in str(error)):
            raise
        advice = "try a smaller batch or smaller layers" + (", or the device cpu" if on_gpu else "")
        raise DigitpadError(
            f"the {'GPU' if on_gpu else 'computer'} ran out of memory; {advice}"
        ) from error
