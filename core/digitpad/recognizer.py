"""The Python door: ink in, readings out. The window and the commands come through here too."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from digitpad.base.errors import DigitpadError
from digitpad.ink.framing import Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.inkfile import Failure
from digitpad.ink.inputs import Input, as_input, list_files, open_inputs
from digitpad.ink.numbers import Splitter
from digitpad.ink.strokes import as_strokes
from digitpad.model.modelfile import Model
from digitpad.model.verdicts import judge
from digitpad.paper.batching import glyph_batches
from digitpad.paper.reading import Digit, Reading
from digitpad.store.library import Library
from digitpad.training.device import choose_device, memory_errors
from digitpad.training.losses import softmax
from digitpad.training.network import MLP, normalize, to_pixels

BATCH = 1024  # frames that go through the network together


class Recognizer:
    """Reads digits with one model. It never changes, so threads may share it.

    `model` is a library ID or name, or a model file's path; by default, the active model.
    """

    def __init__(self, model: Model | str | Path | None = None, device: str = "auto") -> None:
        if model is None:
            _, model, notice = Library().load_active()
            if notice:
                warnings.warn(notice, stacklevel=2)
        self.model = model if isinstance(model, Model) else Library().load(model)
        self.device = choose_device(device)
        with memory_errors():
            self.network = MLP.of(self.model, self.device)

    def read(self, source: Any, *, single: bool = False) -> Reading:
        """Read one drawing or picture. With `single`, all its ink is taken as one digit.

        `source` is a list of strokes of `[x, y]` points, a picture's path (its first page is read),
        a PIL image, a NumPy image array or a `Page`. Bad input raises `DigitpadError`.
        """
        return self.read_many([source], single=single)[0]

    def read_many(self, sources: Iterable[Any], *, single: bool = False) -> list[Reading]:
        """`read` for many sources at once, which is far quicker than one by one."""
        readings = []
        for result in self._read_inputs(map(as_input, sources), single):
            if isinstance(result, Failure):
                raise DigitpadError(str(result))
            readings.append(result)
        return readings

    def read_files(
        self, paths: Iterable[str | Path] | str | Path, *, single: bool = False
    ) -> Iterator[Reading | Failure]:
        """Read pictures, folders and ink files, giving a result for each page or drawing in order.

        A bad input gives a `Failure` and the rest are still read. Memory does not grow with them.
        """
        files = list_files([paths] if isinstance(paths, str | Path) else paths)
        opened = ([file] if isinstance(file, Failure) else open_inputs(file) for file in files)
        return self._read_inputs(chain.from_iterable(opened), single)

    def number_reader(self) -> NumberReader:
        return NumberReader(self)

    def _read_inputs(
        self, inputs: Iterable[Input | Failure], single: bool
    ) -> Iterator[Reading | Failure]:
        for batch in glyph_batches(inputs, self.probabilities, single=single):
            found = [item for item in batch if not isinstance(item, Failure)]
            digits = iter(self.classify([glyph for item in found for glyph in item.glyphs]))
            for item in batch:
                if isinstance(item, Failure):
                    yield item
                else:
                    yield Reading(item.source, list(islice(digits, len(item.glyphs))))

    def classify(self, glyphs: Sequence[Glyph], *, normalized: bool = True) -> list[Digit]:
        """Read characters that are already cut out and framed."""
        if not glyphs:
            return []
        frames = np.stack([glyph.frame for glyph in glyphs])
        probabilities = self.probabilities(frames, normalized=normalized)
        verdicts = judge(frames, probabilities, self.model.card.recipe)
        return list(map(Digit.of, probabilities.tolist(), verdicts, glyphs, strict=True))

    def probabilities(self, frames: Frames, *, normalized: bool = True) -> NDArray[np.float32]:
        """The calibrated softmax [n, 10] of frames [n, 28, 28]."""
        with memory_errors():
            logits = [
                self.network(self.inputs(frames[start : start + BATCH], normalized=normalized))
                for start in range(0, max(len(frames), 1), BATCH)
            ]
            return softmax(torch.cat(logits), self.model.card.temperature).cpu().numpy()

    def inputs(self, frames: Frames, *, normalized: bool = True) -> torch.Tensor:
        """What the first layer receives [n, 784]. Only a lesson switches `normalized` off."""
        pixels = to_pixels(torch.tensor(frames, device=self.device))
        return normalize(pixels) if normalized else pixels


class NumberReader:
    """Reads a drawing again and again as it grows, redoing only what changed. One per thread."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._splitter = Splitter(recognizer.probabilities)

    def read(self, strokes: Iterable[Any]) -> Reading:
        """The same as `Recognizer.read(strokes)`."""
        [glyphs] = self._splitter.split([as_strokes(strokes)])
        return Reading("drawing", self._recognizer.classify(glyphs))
