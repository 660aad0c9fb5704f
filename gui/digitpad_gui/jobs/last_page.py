"""A page is read to see whether it needs a sheet. If it does, its pile takes that reading."""

import hashlib
from dataclasses import replace

import numpy as np

from digitpad.ink.pictures import Page
from digitpad.paper.reading import Reading
from digitpad.recognizer import Recognizer


class LastPage:
    """For workers. It keeps one reading, and no pixels."""

    def __init__(self) -> None:
        self._kept: tuple[object, bytes, Reading] | None = None

    def keep(self, recognizer: Recognizer, page: Page, reading: Reading) -> None:
        if recognizer.model.card.reads_digits:
            self._kept = _setting(recognizer, page), _digest(page), reading

    def read(self, recognizer: Recognizer, page: Page) -> Reading:
        """With a model of digits, whatever the recognizer's own classes."""
        kept, self._kept = self._kept, None
        if kept and kept[0] == _setting(recognizer, page) and kept[1] == _digest(page):
            return replace(kept[2], source=page.source)
        return recognizer.for_pages().read(page)


def _setting(recognizer: Recognizer, page: Page) -> object:
    return recognizer.model.fingerprint, page.size, page.pixels.shape, page.rotation


def _digest(page: Page) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(page.pixels).data).digest()
