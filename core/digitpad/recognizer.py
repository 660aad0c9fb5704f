"""The Python door: ink in, readings out. The window and the commands come through here too."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from digitpad.base.devices import GPUS, check_device
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr_later
from digitpad.base.progress import run_through
from digitpad.ink.failures import Failure
from digitpad.ink.framing import Frames
from digitpad.ink.glyph import Glyph
from digitpad.ink.inputs import Input, as_input, open_files
from digitpad.ink.lone import lone_glyph
from digitpad.ink.numbers import Splitter
from digitpad.ink.pictures import Page
from digitpad.ink.strokes import as_strokes
from digitpad.ink.symbols import is_one_symbol
from digitpad.model import forward
from digitpad.model.checkpoint_kind import is_checkpoint
from digitpad.model.class_names import Names
from digitpad.model.frames import as_frames
from digitpad.model.modelfile import Model
from digitpad.model.verdicts import judge
from digitpad.paper.batching import Found, batches
from digitpad.paper.reading import Digit, Reading
from digitpad.store.library import BUILT_IN, Library

if TYPE_CHECKING:  # sheets and forms are loaded when they are used, which spares a lone digit
    from digitpad.paper.forms.form import Form
    from digitpad.paper.sheets.export import Exported
    from digitpad.paper.sheets.sheet import Sheet

type Paths = Iterable[str | Path] | str | Path

READ_BY_BUILT_IN = tr_later("the built-in model read this page, since yours has other classes")


class Recognizer:
    """Reads digits with one model. It never changes, so threads may share it.

    `model` is a library ID or name, or the path of a model file or of a PyTorch checkpoint; by
    default, the active model. One of other classes than digits takes each drawing or picture as one
    symbol, and leaves pages to the built-in model.
    It reads in NumPy on the CPU, which for a digit beats any GPU, unless `device` names a GPU.
    """

    def __init__(self, model: Model | str | Path | None = None, device: str = "auto") -> None:
        check_device(device)
        if not isinstance(model, Model):
            model = open_model(model, Library(), partial(warnings.warn, stacklevel=3))
        self.model, self.on_gpu = model, device in GPUS
        self.device, self.device_name = "cpu", "CPU"
        self._logits: Callable[..., forward.Floats] = partial(forward.logits, model)
        if self.on_gpu:
            from digitpad.training.device import choose_device, describe_device
            from digitpad.training.scoring import TorchLogits

            chosen = choose_device(device)
            self.device, self.device_name = device, describe_device(chosen)
            self._logits = TorchLogits(model, chosen)

    @property
    def labels(self) -> Names:
        """The name of each class, in the order of the probabilities."""
        return self.model.card.labels

    def for_pages(self) -> Recognizer:
        """The one that reads pages: this, unless its classes are not the digits."""
        return self if self.model.card.reads_digits else self._built_in

    @cached_property
    def _built_in(self) -> Recognizer:
        return Recognizer(BUILT_IN, self.device)

    def is_page(self, item: object) -> bool:
        """Whether an input is a picture that may hold more than one character."""
        if not isinstance(item, Page):
            return False
        if self.model.card.reads_digits:
            return not lone_glyph(item, self.score)
        return not is_one_symbol(item, self.score)

    def read(self, source: Any, *, single: bool = False) -> Reading:
        """Read one drawing or picture. With `single`, all its ink is taken as one digit.

        `source` is a list of strokes of `[x, y]` points, a picture's path (its first page is read),
        a PIL image, a NumPy image array or a `Page`. Bad input raises `DigitpadError`.
        """
        return self.read_many([source], single=single)[0]

    def read_many(self, sources: Iterable[Any] | Path, *, single: bool = False) -> list[Reading]:
        """`read` for many sources at once, which is far quicker than one by one."""
        readings = []
        for result in self._read_inputs(map(as_input, _several(sources)), single):
            if isinstance(result, Failure):
                raise DigitpadError(str(result))
            readings.append(result)
        return readings

    def read_files(
        self,
        paths: Paths,
        *,
        single: bool = False,
        on_note: Callable[[str], object] = warnings.warn,
    ) -> Iterator[Reading | Failure]:
        """Read pictures, folders and ink files, giving a result for each page or drawing in order.

        A bad input gives a `Failure` and the rest are still read. Memory does not grow with them.
        `on_note` is told, in one line, of the other files that the folders held.
        """
        inputs = open_files(_several(paths), on_note)
        return self._read_inputs(inputs, single)

    def read_sheets(
        self,
        paths: Paths,
        *,
        form: Form | str | Path | None = None,
        on_note: Callable[[str], object] = warnings.warn,
    ) -> Iterator[Sheet | Failure]:
        """`read_files`, giving each page as rows of values, or as the fields of a `form`."""
        from digitpad.paper.sheets.scanning import read_sheets

        return read_sheets(_several(paths), self.for_pages().read, _loaded(form), on_note)

    def export(
        self,
        paths: Paths,
        file: str | Path,
        *,
        form: Form | str | Path | None = None,
        on_note: Callable[[str], object] = warnings.warn,
    ) -> Exported:
        """Read pages into a workbook (.xlsx) or a CSV file. `on_note` hears of failures too."""
        from digitpad.paper.sheets.export import export

        def noted(result: Sheet | Failure) -> Sheet | Failure:
            for text in [result.error] if isinstance(result, Failure) else result.notes:
                on_note(f"{result.source}: {text}")
            return result

        paths, form = list(_several(paths)), _loaded(form)
        sheets = self.read_sheets(paths, form=form, on_note=on_note)
        return export(map(noted, sheets), Path(file), form, paths)

    def make_form(self, paths: Paths) -> Form:
        """With a field for each number that is written on the first page."""
        from digitpad.paper.sheets.scanning import form_of_files

        return form_of_files(_several(paths), self.for_pages().read)

    def number_reader(self) -> NumberReader:
        return NumberReader(self)

    def _read_inputs(
        self, inputs: Iterable[Input | Failure], single: bool
    ) -> Iterator[Reading | Failure]:
        if self.model.card.reads_digits:
            yield from self._read_batches(inputs, single)
            return
        for are_pages, run in groupby(inputs, lambda item: not single and self.is_page(item)):
            if not are_pages:
                yield from self._read_batches(run, single=True)
                continue
            for result in self.for_pages()._read_batches(run, single=False):
                if isinstance(result, Reading):
                    result = replace(result, notes=[*result.notes, READ_BY_BUILT_IN])
                yield result

    def _read_batches(
        self, inputs: Iterable[Input | Failure], single: bool
    ) -> Iterator[Reading | Failure]:
        for batch in batches(inputs, self.score, single=single):
            found = [item for item in batch if isinstance(item, Found)]
            digits = iter(self.classify([glyph for item in found for glyph in item.glyphs]))
            for item in batch:
                if isinstance(item, Found):
                    yield Reading.of(item.source, list(islice(digits, len(item.glyphs))))
                else:
                    yield item

    def classify(self, glyphs: Sequence[Glyph], *, normalized: bool = True) -> list[Digit]:
        """Read characters that are already cut out and framed."""
        if not glyphs:
            return []
        frames = np.stack([glyph.frame for glyph in glyphs])
        probabilities = self.score(frames, normalized=normalized)
        card = self.model.card
        if not card.reads_digits:  # a flat 一 is no minus, and 川 is not three digits
            glyphs = [replace(g, sign="", is_stray=False, is_several=False) for g in glyphs]
        answers = zip(
            probabilities.tolist(), judge(frames, probabilities, card), glyphs, strict=True
        )
        return [Digit.of(*answer, card.class_names) for answer in answers]

    def probabilities(self, frames: Any) -> forward.Floats:
        """The calibrated softmax [n, classes] of frames [n, 28, 28], framed as MNIST's are.

        They may be an array or a tensor of bytes, booleans or floats, light on dark or not.
        """
        return self.score(as_frames(frames))

    def score(self, frames: Frames, *, normalized: bool = True) -> forward.Floats:
        """`probabilities` for frames that need no checking. A lesson switches `normalized` off."""
        logits = self._logits(frames, normalized=normalized)
        return forward.softmax(logits / self.model.card.temperature)


def open_model(
    wanted: str | Path | None, library: Library, notify: Callable[[str], object]
) -> Model:
    """By its ID, its name or its file, or else the active one. `notify` hears of any guess."""
    if wanted is None or not is_checkpoint(Path(wanted)):
        return library.load_or_active(wanted, notify)
    from digitpad.training.checkpoints import open_checkpoint

    return run_through(open_checkpoint(Path(wanted)), notify)


def _several[T](items: Iterable[T] | str | Path) -> Iterable[T | str | Path]:
    return [items] if isinstance(items, str | Path) else items


def _loaded(form: Form | str | Path | None) -> Form | None:
    from digitpad.paper.forms.form import Form

    return Form.load(form) if isinstance(form, str | Path) else form


class NumberReader:
    """Reads a drawing again and again as it grows, redoing only what changed. One per thread."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._splitter = Splitter(recognizer.score)

    def read(self, strokes: Iterable[Any]) -> Reading:
        """For digits, the same as `Recognizer.read(strokes)`. Other symbols are split too."""
        [glyphs] = self._splitter.split([as_strokes(strokes)])
        return Reading.of("drawing", self._recognizer.classify(glyphs))
