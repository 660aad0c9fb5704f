"""The model that reads the ink."""

from PySide6.QtCore import QObject, Signal

from digitpad.model.card import Card
from digitpad.recognizer import Recognizer


class ModelInUse(QObject):
    """`LibraryState` keeps it the same as the library's active model."""

    changed = Signal()

    def __init__(self, model_id: str, recognizer: Recognizer) -> None:
        super().__init__()
        self.id, self.recognizer = model_id, recognizer
        self.device = "auto"  # the user's choice, as core's functions take it

    @property
    def card(self) -> Card:
        return self.recognizer.model.card

    def use(self, model_id: str, recognizer: Recognizer) -> None:
        if (model_id, recognizer) != (self.id, self.recognizer):
            self.id, self.recognizer = model_id, recognizer
            self.changed.emit()
