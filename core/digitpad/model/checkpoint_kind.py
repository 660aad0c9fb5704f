"""Tells a PyTorch checkpoint from Digitpad's own model file, without loading torch."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from digitpad.model.modelfile import METADATA_KEY, MODEL

TORCH_SUFFIXES = (".pth", ".pt", ".ckpt", ".bin", ".pth.tar")
MODEL_SUFFIXES = (MODEL.suffix, *TORCH_SUFFIXES)


def is_model_file(path: Path) -> bool:
    """Of either kind, by its name."""
    return path.name.lower().endswith(MODEL_SUFFIXES)


def is_checkpoint(path: Path) -> bool:
    if not (is_model_file(path) and path.is_file()):
        return False
    try:
        with safe_open(path, "numpy", backend="pread") as file:
            return METADATA_KEY not in (file.metadata() or {})
    except SafetensorError, OSError:
        return path.suffix.lower() != MODEL.suffix
