"""Model files: safetensors, with one JSON metadata key. Nothing is unpickled."""

import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from digitpad.base.destinations import FileKind, write_file
from digitpad.base.errors import DigitpadError, SettingError, file_errors
from digitpad.base.files import check_format
from digitpad.base.language import tr, tr_later
from digitpad.model import format1, format2
from digitpad.model.card import Card
from digitpad.model.class_names import are_sound

FORMAT = 3
METADATA_KEY = "digitpad"
MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    weights: list[NDArray[np.float32]]  # [outputs, inputs] for each layer
    biases: list[NDArray[np.float32]]
    path: Path | None = None  # the file that it was read from

    @property
    def tensors(self) -> dict[str, NDArray[np.float32]]:
        layers = zip(self.weights, self.biases, strict=True)
        arrays = [array for layer in layers for array in layer]
        return dict(zip(_shapes(self.card), arrays, strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 of the weights: the same for the same model, whatever it is called."""
        return hashlib.sha256(b"".join(a.tobytes() for a in self.tensors.values())).hexdigest()

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(array).all() for array in (*self.weights, *self.biases))

    def with_card(self, **changes: Any) -> Model:
        return replace(self, card=replace(self.card, **changes))


class _Metadata(msgspec.Struct):
    format: int
    card: msgspec.Raw
    card_sha256: str
    weights_sha256: str


def _shapes(card: Card) -> dict[str, tuple[int, ...]]:
    """Named as `nn.Sequential(Linear, ReLU, Linear, ...)` names its parameters."""
    shapes: dict[str, tuple[int, ...]] = {}
    for layer, (inputs, outputs) in enumerate(pairwise(card.recipe.sizes)):
        shapes |= {f"{2 * layer}.weight": (outputs, inputs), f"{2 * layer}.bias": (outputs,)}
    return shapes


def encode_model(model: Model) -> bytes:
    card = msgspec.json.encode(model.card)
    metadata = _Metadata(
        FORMAT, msgspec.Raw(card), hashlib.sha256(card).hexdigest(), model.fingerprint
    )
    text = msgspec.json.encode(metadata).decode()
    return safetensors.numpy.save(model.tensors, {METADATA_KEY: text})


def save_model(model: Model, path: Path) -> None:
    """Write a copy that is the user's to keep and to share."""
    card = replace(format1.without_data_name(model.card), personal=False)
    write_file(path, encode_model(replace(model, card=card)), MODEL, [model.path])


def read_card(path: Path) -> tuple[Card, str]:
    """A model's description and fingerprint, without reading its weights."""
    with _opened(path) as file:
        return _description(path, file)


def load_model(path: Path) -> Model:
    with _opened(path) as file:
        card, fingerprint = _description(path, file)
        shapes = _shapes(card)
        stored = {name: file.get_slice(name) for name in file.offset_keys()}
        found = {name: (tuple(t.get_shape()), t.get_dtype()) for name, t in stored.items()}
        if found != {name: (shape, "F32") for name, shape in shapes.items()}:
            raise ValueError(tr("its layers are not the ones that it describes"))
        arrays = [file.get_tensor(name) for name in shapes]
        model = Model(card, arrays[0::2], arrays[1::2], path)
        if model.fingerprint != fingerprint:
            raise ValueError(tr("its weights do not match their checksum"))
        if not model.is_finite:
            raise ValueError(tr("some of its weights are not numbers"))
        return model


def _description(path: Path, file: safe_open) -> tuple[Card, str]:
    text = (file.metadata() or {}).get(METADATA_KEY)
    if text is None:
        raise DigitpadError(tr("{path}: a safetensors file, but not a Digitpad model", path=path))
    version = check_format(path, text, FORMAT)
    metadata = msgspec.json.decode(text, type=_Metadata)
    if hashlib.sha256(metadata.card).hexdigest() != metadata.card_sha256:
        raise ValueError(tr("its description does not match its checksum"))
    card = msgspec.json.decode(metadata.card, type=Card)
    if not 1e-3 < card.temperature < math.inf:
        raise ValueError(tr("its temperature is out of range"))
    if not (math.isfinite(card.mean) and 0 < card.std < math.inf):
        raise ValueError(tr("its normalization is out of range"))
    if len(card.labels) != card.classes or not are_sound(card.labels):
        raise ValueError(tr("it does not name each of its classes"))
    for upgrade in (format1.upgrade, format2.upgrade)[max(version, 1) - 1 :]:
        card = upgrade(card)
    return card, metadata.weights_sha256


@contextmanager
def _opened(path: Path) -> Iterator[safe_open]:
    try:
        # Python opens it first, because safetensors calls every file that it cannot open missing.
        with file_errors(path), path.open("rb"):
            if path.stat().st_size > MAX_FILE_BYTES:
                limit = MAX_FILE_BYTES // 10**6
                raise DigitpadError(
                    tr("{path}: over {limit} MB, the limit for a model", path=path, limit=limit)
                )
            with safe_open(path, "numpy", backend="pread") as file:
                yield file
    except SafetensorError as error:
        raise DigitpadError(
            tr("{path}: not a Digitpad model, or a damaged one", path=path)
        ) from error
    except (ValueError, RecursionError, msgspec.DecodeError, SettingError) as error:
        raise DigitpadError(
            tr("{path}: the model file is damaged: {cause}", path=path, cause=error)
        ) from error


def _is_model(path: Path) -> bool:
    try:
        read_card(path)
    except DigitpadError:
        return False
    return True


MODEL = FileKind(
    tr_later("a model that Digitpad can open"), ".safetensors", _is_model, needs_suffix=False
)
