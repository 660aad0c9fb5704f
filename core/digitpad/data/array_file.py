"""NumPy's files: a Keras-style .npz of pictures and labels, or a .npy of pictures alone."""

import re
import zlib
from collections.abc import Generator, Mapping
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note, Report
from digitpad.data.datasets import Examples, check_bytes
from digitpad.data.labels import Unlabelled, labelled
from digitpad.data.pixel_arrays import frames_of
from digitpad.model.class_names import checked_names, listing

ARRAY_SUFFIXES = (".npz", ".npy")
_PICTURES = re.compile("x|images?|imgs?|data|inputs?|features|pixels")
_LABELS = re.compile("y|labels?|targets?")
_PARTS = {"test": "testing|test", "val": "validation|valid|val", "train": "training|train"}
_CLASS_NAMES = ("class_names", "classes", "label_names", "target_names")
# What `np.savez(file, x_train, y_train, x_test, y_test)` calls them.
_UNNAMED = {"arr_0": "x_train", "arr_1": "y_train", "arr_2": "x_test", "arr_3": "y_test"}

type Arrays = Mapping[str, NDArray[Any]]


def read_arrays(path: Path) -> Generator[Report, None, dict[str, Examples | Unlabelled]]:
    """The "train" and "test" parts, where there are any."""
    arrays = _load(path)
    pictures, labels = _keys(arrays, _PICTURES), _keys(arrays, _LABELS)
    if "val" in pictures and "test" not in pictures:
        pictures["test"], labels["test"] = pictures["val"], labels.get("val", "")
    pictures.pop("val", None)
    if not pictures:
        raise DigitpadError(
            tr(
                "its arrays are {names}; call them x_train and y_train, or images and labels",
                names=listing(list(arrays)),
            )
        )
    names = next((key for key in _CLASS_NAMES if key in arrays), "")
    used = {*pictures.values(), *(labels.get(part) for part in pictures), names}
    if unused := [key for key in arrays if key not in used]:
        yield Note(
            tr("{path}: left out its other arrays: {names}", path=path, names=listing(unused))
        )
    parts: dict[str, Examples | Unlabelled] = {}
    for part, key in pictures.items():
        frames = yield from frames_of(arrays[key], is_emnist=path.name.lower().startswith("emnist"))
        if not labels.get(part):
            parts[part] = Unlabelled.of(frames)
            continue
        examples = labelled(frames, _label_list(arrays[labels[part]], labels[part], len(frames)))
        parts[part] = _with_names(examples, arrays[names]) if names else examples
    return parts


def _load(path: Path) -> Arrays:
    check_bytes(path.stat().st_size)
    try:
        if not is_zipfile(path):
            with path.open("rb") as file:
                return {"images": np.lib.format.read_array(file)}
        with ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with np.load(path) as arrays:
            return {key: np.asarray(arrays[key]) for key in arrays}
    except (ValueError, EOFError, MemoryError, BadZipFile, zlib.error, TokenError) as error:
        if "allow_pickle" in str(error):
            message = tr(
                "it holds Python objects, which are not safe to open; "
                "save arrays of numbers or text, as `array.astype(str)` makes"
            )
        else:
            message = tr("not a NumPy file, or a damaged one")
        raise DigitpadError(message) from error


def _keys(arrays: Arrays, kind: re.Pattern[str]) -> dict[str, str]:
    """For each part, the key of its array of this kind: x_train, train_images, X and so on."""
    keys: dict[str, str] = {}
    for key in arrays:
        name = re.sub("[^a-z]", "", _UNNAMED.get(key, key).lower())
        part = next((part for part, words in _PARTS.items() if re.search(words, name)), "train")
        if kind.fullmatch(re.sub(_PARTS[part], "", name)):
            keys.setdefault(part, key)
    return keys


def _label_list(labels: NDArray[Any], key: str, count: int) -> list[object]:
    if labels.ndim == 2 and labels.shape[1] > 1 and labels.dtype.kind in "buif":  # one-hot
        labels = labels.argmax(axis=1)
    if labels.size != count:
        raise DigitpadError(
            tr(
                "it has {images:,} images but {labels:,} labels in {key}",
                images=count,
                labels=labels.size,
                key=key,
            )
        )
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise DigitpadError(tr("a label in {key} is NaN or infinite", key=key))
    return labels.ravel().tolist()


def _with_names(examples: Examples, names: NDArray[Any]) -> Examples:
    """If the labels are places in `names`."""
    texts = {str(place): name for place, name in enumerate(names.astype(str).ravel().tolist())}
    if not set(examples.class_names) <= set(texts):
        return examples
    by_place = dict(zip(texts, checked_names(texts.values()), strict=True))
    return replace(examples, class_names=tuple(by_place[name] for name in examples.class_names))
