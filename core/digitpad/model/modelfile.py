"""Model files: safetensors, with one JSON metadata key. Nothing is unpickled.

NumPy is imported only where weights are touched, so that listing models stays quick.
"""

import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import safetensors

from digitpad.base.errors import DigitpadError, NewerFormatError, SettingError, file_errors
from digitpad.base.files import write_atomically
from digitpad.model.card import Card
from digitpad.store.settings import Versioned

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMAT = 1
MODEL_SUFFIX = ".safetensors"
METADATA_KEY = "digitpad"
MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    weights: list[NDArray[np.float32]]  # [outputs, inputs] for each layer
    biases: list[NDArray[np.float32]]

    @property
    def tensors(self) -> dict[str, NDArray[np.float32]]:
        layers = zip(self.weights, self.biases, strict=True)
        arrays = [array for layer in layers for array in layer]
        return dict(zip(_shapes(self.card), arrays, strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 of the weights: the same for the same model, whatever it is called."""
        return hashlib.sha256(b"".join(a.tobytes() for a in self.tensors.values())).hexdigest()


class _Metadata(msgspec.Struct):
    format: int
    card: msgspec.Raw
    card_sha256: str
    weights_sha256: str


class _Header(msgspec.Struct):
    metadata: dict[str, str] = msgspec.field(default_factory=dict, name="__metadata__")


def _shapes(card: Card) -> dict[str, tuple[int, ...]]:
    """Named as `nn.Sequential(Linear, ReLU, Linear, ...)` names its parameters."""
    shapes: dict[str, tuple[int, ...]] = {}
    for layer, (inputs, outputs) in enumerate(pairwise(card.recipe.sizes)):
        shapes |= {f"{2 * layer}.weight": (outputs, inputs), f"{2 * layer}.bias": (outputs,)}
    return shapes


def save_model(model: Model, path: Path) -> None:
    from safetensors.numpy import save

    card = msgspec.json.encode(model.card)
    metadata = _Metadata(
        FORMAT, msgspec.Raw(card), hashlib.sha256(card).hexdigest(), model.fingerprint
    )
    text = msgspec.json.encode(metadata).decode()
    write_atomically(path, save(model.tensors, {METADATA_KEY: text}))


def read_card(path: Path) -> tuple[Card, str]:
    """A model's description and fingerprint, without reading its weights."""
    with _model_errors(path), path.open("rb") as file:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise DigitpadError(f"{path}: over {MAX_FILE_BYTES // 10**6} MB, the limit for a model")
        # safetensors' own reader would import NumPy, which takes longer than `digitpad models`.
        header_bytes = int.from_bytes(file.read(8), "little")
        if not 0 < header_bytes < size:
            raise DigitpadError(f"{path}: not a Digitpad model, or cut short")
        text = msgspec.json.decode(file.read(header_bytes), type=_Header).metadata.get(METADATA_KEY)
        if text is None:
            raise DigitpadError(f"{path}: a safetensors file, but not a Digitpad model")
        version = msgspec.json.decode(text, type=Versioned).format
        if version > FORMAT:
            raise NewerFormatError(path, version)
        metadata = msgspec.json.decode(text, type=_Metadata)
        if hashlib.sha256(metadata.card).hexdigest() != metadata.card_sha256:
            raise ValueError("its description does not match its checksum")
        card = msgspec.json.decode(metadata.card, type=Card)
        if not 1e-3 < card.temperature < math.inf:
            raise ValueError("its temperature is out of range")
        return card, metadata.weights_sha256


def load_model(path: Path) -> Model:
    import numpy as np

    card, fingerprint = read_card(path)
    with _model_errors(path):
        stored = dict(safetensors.deserialize(path.read_bytes()))
        shapes = _shapes(card)
        found = {name: (tuple(item["shape"]), item["dtype"]) for name, item in stored.items()}
        if found != {name: (shape, "F32") for name, shape in shapes.items()}:
            raise ValueError("its layers are not the ones that it describes")
        arrays = [
            np.frombuffer(stored[name]["data"], np.float32).reshape(shape)
            for name, shape in shapes.items()
        ]
        model = Model(card, arrays[0::2], arrays[1::2])
        if model.fingerprint != fingerprint:
            raise ValueError("its weights do not match their checksum")
        if not all(np.isfinite(array).all() for array in arrays):
            raise ValueError("some of its weights are not numbers")
        return model


@contextmanager
def _model_errors(path: Path) -> Iterator[None]:
    faults = (ValueError, RecursionError, msgspec.DecodeError, safetensors.SafetensorError)
    try:
        with file_errors(path):
            yield
    except (*faults, SettingError) as error:
        raise DigitpadError(f"{path}: the model file is damaged: {error}") from error
