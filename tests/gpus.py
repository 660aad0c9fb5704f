"""A pretended GPU, which torch offers and which then works or fails as real ones do."""

import torch

NO_KERNELS = RuntimeError(
    "CUDA error: no kernel image is available for execution on the device\n"
    "CUDA kernel errors might be asynchronously reported at some other API call"
)
OLD_DRIVER = RuntimeError(
    "The NVIDIA driver on your system is too old (found version 11040). Please update it."
)
BUSY = RuntimeError("CUDA error: CUDA-capable device(s) is/are busy or unavailable\nSearch for it")
SMALL_MAC = RuntimeError("MPS backend out of memory (MPS allocated: 0 bytes). Tried to allocate 1")


def fake_gpu(monkeypatch, gpu, error=None):
    """The machine has only `gpu`, or none. Its first tensor raises `error`, or is the CPU's."""
    ones = torch.ones

    def ones_on(*shape, device=None, **options):
        if gpu and device == gpu and error:
            raise error
        return ones(*shape, device="cpu" if device == gpu else device, **options)

    monkeypatch.setattr(torch, "ones", ones_on)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: gpu == "mps")
    is_offered = gpu == "cuda" and error is not OLD_DRIVER
    monkeypatch.setattr(torch.cuda, "is_available", lambda: is_offered)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: int(gpu == "cuda"))
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda *_: "NVIDIA GeForce GTX 1060")
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
