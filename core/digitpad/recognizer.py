"""The Python door: ink in, readings out. The window and the commands come through here too."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from digitpad.ink.framing import Frames, frame_strokes
from digitpad.ink.glyph import Glyph
from digitpad.ink.strokes import as_strokes, bounding_box
from digitpad.library import Library
from digitpad.network.device import choose_device, memory_errors
from digitpad.network.losses import softmax
from digitpad.network.mlp import MLP, normalize, to_pixels
from digitpad.network.modelfile import Model
from digitpad.reading import Digit, Reading, Verdict, judge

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
        """Read one drawing: a list of strokes of `[x, y]` points."""
        return self.read_many([source], single=single)[0]

    def read_many(self, sources: Iterable[Any], *, single: bool = False) -> list[Reading]:
        """`read` for many drawings at once, which is far quicker than one by one."""
        drawings = [as_strokes(source) for source in sources]
        inked = [strokes for strokes in drawings if strokes]
        pairs = zip(frame_strokes(inked), inked, strict=True)
        digits = iter(self.classify([Glyph(f, bounding_box(s), s) for f, s in pairs]))
        return [Reading("drawing", [next(digits)] if strokes else []) for strokes in drawings]

    def classify(self, glyphs: Sequence[Glyph], *, normalized: bool = True) -> list[Digit]:
        """Read characters that are already cut out and framed."""
        if not glyphs:
            return []
        frames = np.stack([glyph.frame for glyph in glyphs])
        probabilities = self.probabilities(frames, normalized=normalized)
        tops, verdicts = probabilities.argmax(axis=1).tolist(), judge(frames, probabilities)
        return [
            Digit(top, Verdict.NOT_A_DIGIT if glyph.is_sign else verdict, row, glyph)
            for top, verdict, row, glyph in zip(
                tops, verdicts, probabilities.tolist(), glyphs, strict=True
            )
        ]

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
