"""The model that reads the ink, and the one that the pad, Explain and Evaluate show."""

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.model.card import Card
from digitpad.recognizer import Recognizer
from digitpad.training.watching import Moment

# Scoring a test set takes a core for a fifth of a second, which a run would miss.
SETTLED_MS, PATIENCE_MS = 90, 3000


class ModelInUse(QObject):
    """`LibraryState` keeps it the same as the library's active model."""

    changed = Signal()

    def __init__(self, model_id: str, recognizer: Recognizer) -> None:
        super().__init__()
        self.id, self.recognizer = model_id, recognizer
        self.device = "auto"  # the user's choice, as core's functions take it
        self.moment: Moment | None = None  # of a run, where that stands in for the active model

    @property
    def card(self) -> Card:
        return self.recognizer.model.card

    def use(self, model_id: str, recognizer: Recognizer) -> None:
        if (model_id, recognizer) != (self.id, self.recognizer):
            self.id, self.recognizer = model_id, recognizer
            self.changed.emit()


class ShownModel(ModelInUse):
    """The active model, or else a moment of a run: the one in training, or one on its timeline.

    Views take this one. Whatever saves, teaches or reads pages takes the active model itself.
    """

    def __init__(self, active: ModelInUse) -> None:
        super().__init__(active.id, active.recognizer)
        self._active = active
        active.changed.connect(self._follow_active)

    def show(self, moment: Moment | None) -> None:
        """None goes back to the active model."""
        if moment is not self.moment:
            self.moment = moment
            # On the CPU whatever the device: the GPU is busy with the run.
            recognizer = Recognizer(moment.model, "cpu") if moment else self._active.recognizer
            self.use(self._active.id, recognizer)

    def _follow_active(self) -> None:
        if not self.moment:
            self.use(self._active.id, self._active.recognizer)


class SettledModel(ModelInUse):
    """The shown model, for views that take long: once it stands still, or every few seconds."""

    def __init__(self, shown: ShownModel) -> None:
        super().__init__(shown.id, shown.recognizer)
        self._shown, self._is_rushing = shown, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._catch_up)
        shown.changed.connect(self._follow)

    def set_rushing(self, is_rushing: bool) -> None:
        """Whether the moments keep coming by themselves."""
        self._is_rushing = is_rushing
        self._timer.stop()
        self._follow()

    def _follow(self) -> None:
        if not self._shown.moment:
            self._catch_up()
        elif not (self._is_rushing and self._timer.isActive()):
            self._timer.start(PATIENCE_MS if self._is_rushing else SETTLED_MS)

    def _catch_up(self) -> None:
        self._timer.stop()
        self.moment = self._shown.moment
        self.use(self._shown.id, self._shown.recognizer)
