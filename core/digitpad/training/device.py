"""Choosing the device, and the precision that is fastest on it."""

import os
import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import torch

from digitpad.base.devices import GPUS, check_device
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note

# Only CUDA's own allocator raises a class of its own for this; the rest differ in their words.
_COMPUTER_IS_FULL = re.compile(r"DefaultCPUAllocator|allocate memory|bad[_ ]alloc")
_GPU_IS_FULL = re.compile(r"out of memory|_STATUS_ALLOC_FAILED|Invalid buffer size")


def available_devices() -> list[str]:
    """The devices that work on this machine, fastest first."""
    return [*(name for name in GPUS if _is_present(name) and not _fault(name)), "cpu"]


def choose_device(name: str = "auto") -> torch.device:
    """A GPU that is chosen by name must work. `auto` takes the fastest device that does."""
    check_device(name)
    if name == "auto":
        return torch.device(available_devices()[0])
    if name in GPUS and not _is_present(name):
        raise DigitpadError(_absence(name))
    if name in GPUS and (fault := _fault(name)):
        raise DigitpadError(
            tr("the GPU cannot be used ({cause}); choose the device auto or cpu", cause=fault)
        )
    return torch.device(name)


def training_device(name: str = "auto") -> Generator[Note, None, torch.device]:
    """`choose_device`, with a note where `auto` has to pass over a GPU."""
    device = choose_device(name)
    if name == "auto" and device.type == "cpu":
        for fault in filter(None, map(_fault, filter(_is_present, GPUS))):
            text = tr("The GPU cannot be used ({cause}), so the CPU does the work.", cause=fault)
            yield Note(text, is_warning=True)
    return device


def _is_present(gpu: str) -> bool:
    if gpu == "mps":
        return torch.backends.mps.is_available()
    with warnings.catch_warnings(action="ignore"):  # `_fault` says the same in one line
        # A card whose driver is too old is counted, though it is not available.
        return torch.cuda.is_available() or torch.cuda.device_count() > 0


def _fault(gpu: str) -> str:
    """Why a small sum fails on the GPU, if it does. torch offers cards that it has no code for."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(8, 8, device=gpu)
            (ones @ ones).sum().item()  # reading the result waits for it, and for its errors
    except Exception as error:  # which class it is depends on the build and on the driver
        if "no kernel image" in str(error):
            card = torch.cuda.get_device_name()
            return tr("the installed PyTorch has no code for the {card}", card=card)
        return re.split(r"\n|\. ", str(error).strip())[0] or type(error).__name__
    return ""


def _absence(gpu: str) -> str:
    if gpu == "cuda" and not torch.backends.cuda.is_built():
        return tr(
            "PyTorch finds no CUDA GPU, because it is a build without CUDA; "
            "choose the device auto or cpu, or install the CUDA build"
        )
    return tr(
        "PyTorch finds no {kind} GPU on this machine; choose the device auto or cpu",
        kind=gpu.upper(),
    )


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
    """Turn running out of memory into advice."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError) or _COMPUTER_IS_FULL.search(str(error)):
            advice = tr("the computer ran out of memory; try a smaller batch or smaller layers")
        elif isinstance(error, torch.OutOfMemoryError) or _GPU_IS_FULL.search(str(error)):
            advice = tr(
                "the GPU ran out of memory; try a smaller batch or smaller layers, "
                "or the device cpu"
            )
        else:
            raise
        raise DigitpadError(advice) from error
