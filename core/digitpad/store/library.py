"""The user's models, and which of them is active. Nothing here imports torch."""

from dataclasses import dataclass, replace
from pathlib import Path

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import check_writable, home, locked
from digitpad.model.card import Card
from digitpad.model.modelfile import MODEL_SUFFIX, Model, load_model, read_card, save_model
from digitpad.store.settings import DamagedSettingsError, load_settings, update_settings
from digitpad_assets import BUILT_IN_MODEL

BUILT_IN = "built-in"
MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class Entry:
    """A model on the shelf. A file that cannot be read has a `problem` and no `card`."""

    id: str  # "built-in", or the file's name without its suffix: "1", "2", ...
    path: Path
    card: Card | None
    fingerprint: str = ""
    problem: str = ""

    @property
    def name(self) -> str:
        if self.id == BUILT_IN:
            return "Built-in"
        return self.card.name if self.card else f"{self.path.name} (unreadable)"


class Library:
    """A view of the folder, with no state of its own, so several programs can share it."""

    def __init__(self) -> None:
        self.folder = home() / "models"

    def entries(self) -> list[Entry]:
        """The built-in model, then the user's from oldest to newest."""
        return [self.entry(model_id) for model_id in (BUILT_IN, *self._ids())]

    def entry(self, model_id: str) -> Entry:
        path = self._path(model_id)
        try:
            return Entry(model_id, path, *read_card(path))
        except DigitpadError as error:
            return Entry(model_id, path, None, problem=str(error))

    def find(self, id_or_name: str) -> Entry:
        if id_or_name in (BUILT_IN, *self._ids()):
            return self.entry(id_or_name)
        matches = [entry for entry in self.entries() if entry.name == id_or_name]
        if len(matches) > 1:
            ids = ", ".join(entry.id for entry in matches)
            raise DigitpadError(f"several models are called {id_or_name!r}; give one's ID: {ids}")
        if not matches:
            raise DigitpadError(f"there is no model {id_or_name!r}; `digitpad models` lists them")
        return matches[0]

    def load(self, wanted: str | Path) -> Model:
        """A model by its ID, its name or the path of its file."""
        path = Path(wanted)
        with file_errors(path):
            is_path = isinstance(wanted, Path) or path.suffix == MODEL_SUFFIX or path.is_file()
        is_id = wanted in (BUILT_IN, *self._ids())
        return load_model(path if is_path and not is_id else self.find(str(wanted)).path)

    def active_id(self) -> str:
        return load_settings().active_model

    def load_active(self) -> tuple[str, Model, str]:
        """The active model's ID and the model, or else the built-in one and a notice of why."""
        try:
            model_id = self.active_id()
            return model_id, load_model(self._path(model_id)), ""
        except DigitpadError as error:
            notice = f"Using the built-in model, because the active one cannot be opened: {error}"
            return BUILT_IN, load_model(BUILT_IN_MODEL), notice

    def choose(self, id_or_name: str) -> Model:
        """Make a model the active one, if it opens."""
        entry = self.find(id_or_name)
        model = load_model(entry.path)
        update_settings(active_model=entry.id)
        return model

    def check_writable(self) -> None:
        """Fail before a run if its result could not be kept and made active."""
        with locked(self.folder):
            check_writable(self._path("new"))
        update_settings()

    def add(self, model: Model, *, personal: bool = False) -> Entry:
        """Keep a model under a new ID and a name of its own, and make it the active one.

        Teaching replaces a `personal` model, so one from elsewhere must not pass for ours.
        """
        if not personal:
            model = replace(model, card=replace(model.card, parent=None))
        with locked(self.folder):
            entries = self.entries()
            numbers = [int(entry.id) for entry in entries if entry.id.isdecimal()]
            model_id = str(max(numbers, default=0) + 1)
            name = model.card.name
            if any(entry.name == name for entry in entries):
                name = f"{name} ({model_id})"
            save_model(_renamed(model, name), self._path(model_id))
        update_settings(active_model=model_id)
        return self.entry(model_id)

    def overwrite(self, model_id: str, model: Model) -> Entry:
        """Put new weights under an existing entry's ID and name, and make it the active one."""
        with locked(self.folder):
            entry = self._own(model_id, "replaced")
            save_model(_renamed(model, entry.name), entry.path)
        update_settings(active_model=entry.id)
        return self.entry(entry.id)

    def rename(self, id_or_name: str, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME_LENGTH or not _is_plain_text(name):
            raise DigitpadError(f"a name must be 1 to {MAX_NAME_LENGTH} printable characters")
        with locked(self.folder):
            entry = self._own(id_or_name, "renamed")
            if any(name in (other.name, other.id) for other in self.entries() if other != entry):
                raise DigitpadError(f"another model is already called {name!r}")
            save_model(_renamed(load_model(entry.path), name), entry.path)

    def delete(self, id_or_name: str) -> None:
        """Delete a model. If it was the active one, the built-in model takes over."""
        with locked(self.folder):
            entry = self._own(id_or_name, "deleted")
            try:
                was_active = self.active_id() == entry.id
            except DamagedSettingsError:
                was_active = False
            if was_active:
                update_settings(active_model=BUILT_IN)
            entry.path.unlink()

    def _ids(self) -> list[str]:
        ids = (path.stem for path in self.folder.glob(f"[!.]*{MODEL_SUFFIX}"))
        return sorted((i for i in ids if i != BUILT_IN), key=lambda i: (len(i), i))

    def _path(self, model_id: str) -> Path:
        if model_id == BUILT_IN:
            return BUILT_IN_MODEL
        return self.folder / f"{Path(model_id).name}{MODEL_SUFFIX}"

    def _own(self, id_or_name: str, action: str) -> Entry:
        entry = self.find(id_or_name)
        if entry.id == BUILT_IN:
            raise DigitpadError(f"the built-in model cannot be {action}")
        return entry


def _renamed(model: Model, name: str) -> Model:
    return replace(model, card=replace(model.card, name=name))


def _is_plain_text(name: str) -> bool:
    # Persian, Hindi and emoji need the two joiners, which Python counts as unprintable.
    return name.replace("\u200c", "").replace("\u200d", "").isprintable()
